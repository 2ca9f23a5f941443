STAND_IN = f"{RESULTS}/{{surrogate}}"
STAND_IN_RUNS = "runs", "validation"
STAND_IN_FITS = "model", "candidates", "fits"
stand_in_tables = tables_in(STAND_IN)


def surrogates_with_model(wanted):
    """A pattern for the names of the studies that run a model, or of the others."""
    names = (name for name, study in STUDIES.items() if study.kind == "surrogate")
    return any_of(name for name in names if bool(STUDIES[name].model) == wanted)


def grid_model_files(wildcards):
    """Without the points to predict, whose change must not run the model."""
    return model_files(wildcards) | {"user_files": user_files(settings(wildcards).model_files)}


def grid_model_contents(wildcards):
    return [fingerprint(path) for path in settings(wildcards).model_files]


def optional_stand_in_tables(study):
    wanted = dict.fromkeys([*STAND_IN_RUNS, *STAND_IN_FITS], study.has_runs)
    wanted["predictions"] = study.has_runs and study.predict
    staged = {f".staged/{name}": is_wanted for name, is_wanted in wanted.items()}
    return wanted | staged | {"convergence": study.convergence}


OPTIONAL_TABLES["surrogate"] = optional_stand_in_tables
