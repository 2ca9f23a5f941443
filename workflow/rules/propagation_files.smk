RUNS = f"{RESULTS}/{{propagation}}"
run_tables = tables_in(RUNS)


def source_summaries(wildcards):
    return [f"{RESULTS}/{need.study}/summary.json" for need in settings(wildcards).needs]


OPTIONAL_TABLES["propagation"] = lambda study: {
    "chaos": study.has_chaos,
    "sensitivity": study.has_chaos,
}
