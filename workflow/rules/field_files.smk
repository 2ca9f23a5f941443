FIELD = f"{RESULTS}/{{field}}"
field_tables = tables_in(FIELD)


def field_data(wildcards):
    return user_files(settings(wildcards).user_files) or [
        f"{RESULTS}/{wildcards.field}/simulated.parquet"
    ]


def optional_field_tables(study):
    return {
        "simulated": not study.user_files,
        "restored": study.detrend != "none",
        "cross_checks": study.density == "maxent",
        "ensemble": study.ensemble,
        "interpolated_coefficients": study.interpolate,
        "interpolated_samples": study.interpolate,
    }


OPTIONAL_TABLES["field"] = optional_field_tables
