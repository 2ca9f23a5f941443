RUNS = f"{RESULTS}/{{propagation}}"
run_tables = tables_in(RUNS)


OPTIONAL_TABLES["propagation"] = lambda study: {
    "chaos": study.has_chaos,
    "sensitivity": study.has_chaos,
}
