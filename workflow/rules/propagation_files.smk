RUNS = f"{RESULTS}/{{propagation}}"
run_tables = tables_in(RUNS)


def source_summaries(wildcards):
    return [f"{RESULTS}/{need.study}/summary.json" for need in settings(wildcards).needs]


def calls_of_model(study):
    batch = study.batch if study.vectorized and not study.model.command else 1
    return -(-study.own_draws // batch)


OPTIONAL_TABLES["propagation"] = lambda study: {
    "chaos": study.has_chaos,
    "sensitivity": study.has_chaos,
}
