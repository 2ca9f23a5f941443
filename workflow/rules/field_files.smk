FIELD = f"{RESULTS}/{{field}}"
field_tables = tables_in(FIELD)


def field_data(wildcards):
    study = settings(wildcards)
    return user_files(study.user_files) or [
        f"{RESULTS}/{wildcards.field}/{study.data.table}.parquet"
    ]


def optional_field_tables(study):
    simulated = None if study.user_files else study.data.table
    return {
        "simulated": simulated == "simulated",
        "simulated_records": simulated == "simulated_records",
        "restored": study.detrend != "none",
        "cross_checks": study.density == "maxent",
        "routes": study.density == "maxent",
        "ensemble": study.ensemble,
        "interpolated_coefficients": study.interpolate,
        "interpolated_samples": study.interpolate,
    }


OPTIONAL_TABLES["field"] = optional_field_tables
