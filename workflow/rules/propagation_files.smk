RUNS = f"{RESULTS}/{{propagation}}"
run_tables = tables_in(RUNS)


def from_source(file):
    """An input function: a file of the study named under `inputs`."""

    def paths(wildcards):
        source = settings(wildcards).inputs
        return {"source": f"{RESULTS}/{source}/{file}"} if source else {}

    return unpack(paths)


def calls_of_model(study):
    batch = study.batch if study.vectorized and not study.model.command else 1
    return -(-study.own_draws // batch)


OPTIONAL_TABLES["propagation"] = lambda study: {
    "chaos": study.has_chaos,
    "sensitivity": study.has_chaos,
}
