SENSOR = f"{RESULTS}/{{deconvolution}}"
SENSOR_RESULTS = "model", "parameters", "readings", "episodes", "statistics", "validation"
sensor_tables = tables_in(SENSOR)


def training_tables(wildcards):
    if settings(wildcards).simulate:
        return [f"{RESULTS}/{wildcards.deconvolution}/simulated_training.parquet"]
    return user_files(settings(wildcards).training or [])


def training_contents(wildcards):
    return [fingerprint(path) for path in settings(wildcards).training or []]


def signal_tables(wildcards):
    if (study := settings(wildcards)).simulate:
        return [f"{RESULTS}/{wildcards.deconvolution}/simulated_signals.parquet"]
    return user_files(study.signals or study.training)


def optional_sensor_tables(study):
    return {
        "simulated_training": study.simulate,
        "simulated_signals": study.simulate,
        "pooled": study.method == "pooled",
        "convergence": study.resolutions,
        "convergence_fits": study.resolutions,
        "validation": study.is_trained and study.folds,
    }


OPTIONAL_TABLES["deconvolution"] = optional_sensor_tables
