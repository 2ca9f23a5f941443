"""Propagation through the command line, real MPI ranks and a real outside program."""

import shutil
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import yaml

from stochflow.propagation.results import load

MODELS = """
import os, signal, time
import numpy as np

def line(slope, offset, x):
    return {"<y> $": offset + slope * x, "root": np.sqrt(2.9 - slope)}

def double(slope):
    return 2 * slope

def uneven(a):
    try:
        open("taken", "x").close()
    except FileExistsError:
        with open("others", "a") as log:
            log.write(".")
    else:  # the first run lasts until the other rank has done all the rest
        while not os.path.exists("others") or os.path.getsize("others") < 19:
            time.sleep(0.01)
    return a

def raises(a):
    raise ValueError("too stiff")

def hangs(a):
    time.sleep(100 * (a > 0.5))
    return a

def crashes(a):
    os.kill(os.getpid(), signal.SIGSEGV)
"""
SOLVER = """
import os, sys, time
log, values = sys.argv[1], open("my deck.in").read()
while os.path.exists(log + ".hold") and len(open(log).readlines()) >= 12:
    open(f"{log}.waiting{os.getpid()}", "w").close()
    time.sleep(0.01)
open(log, "a").write(values + "\\n")
print(sum(map(float, values.split())))
"""
UNIFORM = {"uniform": [0, 1]}


def configure(project, **studies):
    (project.folder / "my models.py").write_text(MODELS)
    studies = {name: {"kind": "propagation"} | keys for name, keys in studies.items()}
    (project.folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}))


def test_statistics_indices_failures_and_a_study_that_feeds_another(project):
    (project.folder / "x.csv").write_text("x\n0\n1\n2\n3\n4\n5\n")
    laws = {"slope": {"uniform": [0, 3]}, "offset": {"normal": [1, 0.5]}}
    line = {"model": "my models.py:line", "parameters": laws, "data": "x.csv", "draws": 9000}
    line |= {"on_failure": "skip", "thresholds": {"root": 1}}
    configure(project, study=line, fed={"model": "my models.py:double", "inputs": "study"})
    targets = "results/study/report.html", "results/fed/samples.parquet"
    assert "report.html (with failed checks)" in project.run("--cores", 2, "--", *targets)

    samples, failures = project.table("samples"), project.table("failures")
    assert list(samples) == ["offset", "slope", *(f"<y> $@{k}" for k in range(6)), "root"]
    assert failures["run"].tolist() == np.flatnonzero(samples["slope"] > 2.9).tolist()
    assert failures["run"].tolist() == np.flatnonzero(samples["root"].isna()).tolist()
    np.testing.assert_array_equal(project.table("samples", "fed")["value"], 2 * samples["slope"])

    found = project.table("statistics").set_index(["output", "statistic"])
    exact = {("<y> $@2", "mean"): 3.9, ("root", "exceedance_1"): 1.9 / 2.9}
    for key, truth in (exact | {("root", "quantile_0.5"): 1.45**0.5}).items():
        assert abs(found.loc[key, "value"] - truth) < 4 * found.loc[key, "error"] < 0.1
    indices = project.table("sensitivity").set_index(["output", "parameter"])
    assert indices.loc[("<y> $@1", "offset"), "total"] == pytest.approx(0.25)
    assert load(project.folder / "results/study")(slope=2, offset=1)["<y> $@3"] == pytest.approx(7)
    assert (project.summary()["failed"], project.summary()["passed"]) == (len(failures), False)
    assert "is not finite" in project.report()
    assert "<y>" not in project.report()


def test_a_killed_study_repeats_no_finished_run_and_gives_the_same_tables(project):
    log, target = project.folder / "runs.log", "results/study/samples.parquet"
    (project.folder / "my solver.py").write_text(SOLVER)
    (project.folder / "my deck.in").write_text("{{ a }} {{ b }}")
    model = {"command": [sys.executable, "-S", "my solver.py", f"{{{{ '{log}' }}}}"]}
    study = {
        "model": model | {"template": "my deck.in"},
        "parameters": {"a": UNIFORM, "b": UNIFORM},
    }
    configure(project, study=study | {"draws": 24})
    for name in "runs.log", "runs.log.hold":
        (project.folder / name).touch()
    # Both ranks are within a run.
    job = project.start("-c2", until=lambda: len(list(project.folder.glob("*.waiting*"))) == 2)
    assert "cannot be locked" in project.run(succeeds=False)
    for process in [job, *job.children(recursive=True)]:
        process.kill()
    job.wait()
    assert not (project.folder / target).exists()

    (project.folder / "runs.log.hold").unlink()
    configure(project, study=study | {"draws": 30})
    project.run("--cores", 2, "--", target)
    resumed = project.table("samples")
    assert list(Counter(log.read_text().splitlines()).values()) == [1] * 30
    np.testing.assert_array_equal(resumed["value"], resumed["a"] + resumed["b"])
    shutil.rmtree(project.folder / "results")
    project.run("--cores", 1, "--", target)
    pd.testing.assert_frame_equal(project.table("samples"), resumed, check_exact=True)


def test_ranks_take_runs_as_they_fall_free_and_each_fault_ends_them_all(project):
    common = {"parameters": {"a": UNIFORM}, "vectorized": False, "draws": 20}
    names = "uneven", "raises", "hangs", "crashes"
    studies = {name: common | {"model": f"my models.py:{name}", "timeout": 30} for name in names}
    studies["hangs"]["timeout"] = 0.3
    configure(project, **studies)
    targets = [f"results/{name}/samples.parquet" for name in names]
    output = project.run("--cores", 2, "--", *targets, succeeds=False)
    assert len(project.table("samples", "uneven")) == 20
    errors = {
        line.split("'")[1]: line for line in output.splitlines() if line.startswith("Error: ")
    }
    assert set(errors) == {"raises", "hangs", "crashes"}
    assert "the run with a = 0." in errors["raises"]
    assert "  | ValueError: too stiff" in output
    assert "`timeout` of 0.3 s" in errors["hangs"]
    assert "  | Under way: the run with a = 0." in output
    assert "the model crashed (Segmentation fault)" in errors["crashes"]
