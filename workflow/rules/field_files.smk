FIELD = f"{RESULTS}/{{field}}"


def field_tables(*names, folder=""):
    return {name: f"{FIELD}/{folder}{name}.parquet" for name in names}


def field_data(wildcards):
    return user_files(settings(wildcards).files) or [
        f"{RESULTS}/{wildcards.field}/simulated.parquet"
    ]


def optional_field_tables(study):
    return {
        "simulated": not study.files,
        "restored": study.detrend != "none",
        "cross_checks": study.density == "maxent",
        "ensemble": study.ensemble,
        "interpolated_coefficients": study.interpolate,
        "interpolated_samples": study.interpolate,
    }


def wanted_field_tables(wildcards):
    tables = optional_field_tables(settings(wildcards))
    return {name: f"{RESULTS}/{wildcards.field}/{name}.parquet" for name in tables if tables[name]}


OPTIONAL_TABLES["field"] = optional_field_tables
