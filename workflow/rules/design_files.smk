DESIGN = f"{RESULTS}/{{design}}"
DESIGN_RESULTS = "designs", "gains", "components", "candidates"
design_tables = tables_in(DESIGN)


def prior_samples(wildcards):
    study = settings(wildcards).prior
    return {"prior": f"{RESULTS}/{study}/samples.parquet"} if study else {}


OPTIONAL_TABLES["design"] = lambda study: {}
