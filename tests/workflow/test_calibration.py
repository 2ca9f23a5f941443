"""Calibration studies through the command line and real MPI ranks."""

import numpy as np
import pandas as pd
import pytest
import yaml

from stochflow.calibration.results import posterior

MODELS = """
import numpy as np

def decay(a, k, t):
    return {"left": a * np.exp(-k * t), "rate": k + 0 * t}

def fragile(a, k, t):
    raise ValueError("the mesh is tangled")
"""
ODD, TRUTH = "<b>$y$", {"a_first": 1, "a_second": 3, "k": 0.7}
STUDY = {
    "kind": "calibration",
    "model": "models.py:decay",
    "parameters": {"a": {"uniform": [0, 10]}, "k": {"lognormal": [1, 1]}},
    "data": "my data.csv",
    "observed": {ODD: "left", "rate": "rate"},
    "specimen": "id",
    "separate": "a",
    "noise": {"rate": 0.2},
    "noise_model": {ODD: "multiplicative"},
    "holdout": 0.2,
    "draws": 1000,
    "batch": 200,
    "folds": 2,
    "truth": TRUTH,
}


def configure(project, **studies):
    (project.folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}))


@pytest.fixture(scope="module")
def finished(new_project):
    project, rng, t = new_project(), np.random.default_rng(0), np.tile(np.linspace(0, 4, 20), 2)
    left = np.repeat([1, 3], 20) * np.exp(-0.7 * t + rng.normal(0, 0.05, 40))
    left[3] = np.nan
    columns = {"id": np.repeat(["first", "second"], 20), "t": t, ODD: left}
    table = pd.DataFrame(columns | {"rate": rng.normal(0.7, 0.2, 40)})
    table.sample(frac=1, random_state=0).to_csv(project.folder / "my data.csv", index=False)
    (project.folder / "models.py").write_text(MODELS)
    configure(project, study=STUDY)
    project.run("--cores", 2)
    return project


def test_the_samples_hold_the_truth(finished):
    samples = finished.table("samples")
    assert set(samples) == {*TRUTH, f"noise_{ODD}", "noise_rate"}
    assert samples.shape[0] == 1000
    assert (samples["noise_rate"] == 0.2).all()
    for name, value in (TRUTH | {f"noise_{ODD}": 0.05}).items():
        assert abs(samples[name].mean() - value) < 3 * samples[name].std() < 0.5 * value
    assert posterior(finished.folder / "results" / "study")["k"].shape == (1, 1000)


def test_every_row_is_predicted(finished):
    table = finished.table("predictions")
    assert table["role"].value_counts().to_dict() == {"fitted": 63, "held out": 16, "missing": 1}
    own = table[table["output"] == ODD]
    truth = own["specimen"].map({"first": 1, "second": 3}) * np.exp(-0.7 * own["position"])
    assert own["median"].to_numpy() == pytest.approx(truth, rel=0.06)
    assert (table["lower"] < table["model_lower"]).all()
    assert table["observed"].between(table["lower"], table["upper"]).mean() > 0.85


def test_the_report_checks_the_fit(finished):
    summary, page = finished.summary(), finished.report()
    assert summary["passed"]
    assert summary["simulated"]
    assert summary["validation"][1]["msep"] == pytest.approx(0.2**2, rel=0.6)
    assert page.count("<img") == 4
    assert ODD not in page


def test_ranks_change_nothing_and_an_exception_stops_its_study(again, finished):
    configure(
        again, study=STUDY | {"max_runs": 9_000_000}, broken=STUDY | {"model": "models.py:fragile"}
    )
    output = again.run(
        *(f"results/{name}/samples.parquet" for name in ("study", "broken")),
        "--cores",
        1,
        succeeds=False,
    )
    assert "the mesh is tangled" in output
    assert again.stamps()["samples.parquet"] != finished.stamps()["samples.parquet"]
    pd.testing.assert_frame_equal(
        again.table("samples"), finished.table("samples"), check_exact=True
    )


def test_another_level_runs_no_model(again, finished):
    configure(again, study=STUDY | {"level": 0.5})
    before = again.stamps()
    again.run("results/study/parameters.parquet", "results/study/validation.parquet", "--cores", 1)
    changed = {name for name, stamp in again.stamps().items() if stamp != before[name]}
    assert changed == {"parameters.parquet", "predictions.parquet"}
    assert (again.table("parameters")["lower"] > finished.table("parameters")["lower"]).all()


def test_fresh_cases_are_predicted_whatever_their_specimens(project, rng):
    """The line is found to a thousandth, so cases that lie 0.5 above it have an MSEP of 0.25."""
    t = np.tile(np.arange(10.0), 2)
    table = pd.DataFrame({"id": np.repeat(["A", "B"], 10), "t": t, "y": rng.normal(2 * t, 1e-3)})
    table.to_csv(project.folder / "data.csv", index=False)
    table.assign(y=2 * t + 0.5).to_csv(project.folder / "fresh.csv", index=False)
    (project.folder / "line.py").write_text("def line(a, t):\n    return a * t\n")
    keys = {"model": "line.py:line", "parameters": {"a": {"uniform": [0, 5]}}, "observed": "y"}
    keys |= {"specimen": "id", "along": "t", "correlation": "exponential", "draws": 500}
    project.configure(kind="calibration", data="data.csv", test="fresh.csv", **keys)
    project.run()
    summary = project.summary()
    assert summary["validation"][1]["msep"] == pytest.approx(0.25, abs=0.005)
    assert "fresh.csv" in summary["inputs"]
