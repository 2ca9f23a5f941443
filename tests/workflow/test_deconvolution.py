"""Deconvolution studies through the command line and real MPI ranks."""

import numpy as np
import pandas as pd
import pytest

from stochflow.deconvolution.example import simulated_table
from stochflow.deconvolution.methods import simulate
from stochflow.deconvolution.results import load

NAMES = {"night 1": "<b>$1$", "night 2": "ann@example.org", "night 3": "3"}
STUDY = {
    "kind": "deconvolution",
    "training": "lab.csv",
    "signals": "my nights.csv",
    "strata": "arm",
    "folds": 2,
    "draws": 300,
}


def prepare(project):
    rng = np.random.default_rng(0)
    training, signals = (pd.DataFrame(simulated_table(n, rng, n == 8)) for n in (8, 3))
    training["arm"] = np.where(training["episode"] < "lab 5", "left", "right")
    training.to_csv(project.folder / "lab.csv", index=False)
    signals.replace(NAMES).eval("time = time + 20").to_csv(
        project.folder / "my nights.csv", index=False
    )
    project.configure(**STUDY)
    return project


@pytest.fixture(scope="module")
def finished(new_project):
    project = prepare(new_project())
    project.run("--cores", 2)
    return project


def test_the_tables_agree_with_each_other(finished):
    estimates, statistics = finished.table("estimates"), finished.table("statistics")
    assert list(estimates)[:5] == ["episode", "time", "mean", "lower", "upper"]
    assert list(statistics)[:5] == ["episode", "statistic", "estimate", "lower", "upper"]
    assert estimates["episode"].unique().tolist() == ["<b>$1$", "wearer 1", "3"]
    assert estimates.eval("0 <= lower <= mean <= upper").all()
    assert statistics.eval("lower <= estimate <= upper").all()
    for name, own in estimates.groupby("episode"):
        values = statistics[statistics["episode"] == name].set_index("statistic")["estimate"]
        assert own["time"].min() == pytest.approx(20)
        assert values["peak_time"] == pytest.approx(own["time"][own["mean"].idxmax()], abs=0.3)
        assert values["area"] == pytest.approx(np.trapezoid(own["mean"], own["time"]), rel=0.1)
    own = finished.table("parameters").query("stratum == 'left'")
    population = load(finished.folder / "results" / "study", "left")
    np.testing.assert_allclose(
        population.parameters.mean, np.log(own[["q1", "q2"]]).mean(), atol=0.05
    )
    assert set(finished.table("validation")["method"]) == {"posterior", "pooled"}
    assert finished.report().count("not a legal or medical measurement") == 1
    assert "<b>" not in finished.report()


def with_addresses(project):
    files = [path for path in (project.folder / "results").rglob("*") if path.is_file()]
    assert len(files) > 20
    return [path for path in files if b"example.org" in path.read_bytes()]


def test_no_address_reaches_the_results(finished):
    assert not with_addresses(finished)


def test_one_rank_gives_the_same_tables(finished, project):
    names = "estimates", "statistics", "validation", "kernel"
    prepare(project).make(*names, cores=1)
    for name in names:
        pd.testing.assert_frame_equal(project.table(name), finished.table(name), check_exact=True)


def test_bad_signals_cost_no_result(again):
    path = again.folder / "my nights.csv"
    path.write_text(path.read_text() + path.read_text().splitlines()[-1])
    before, output = again.stamps(), again.run(succeeds=False)
    assert "my nights.csv, episode 3 has repeated times" in output.splitlines()[-1]
    assert again.stamps() == before


def test_the_thesis_method_runs(again):
    pooled = {"method": "pooled", "depends_on_q": True, "folds": 0, "resolutions": [[4, 2]]}
    again.configure(**STUDY | pooled | {"held_out": "lab 1", "weights": [0.1, 0.05]})
    posterior = again.table("statistics").query("statistic == 'area'")["estimate"]
    again.run()
    np.testing.assert_allclose(
        again.table("statistics").query("statistic == 'area'")["estimate"], posterior, rtol=0.5
    )
    assert again.summary()["pooled"]["family"] == "bivariate-normal"
    assert set(again.summary()["pooled"]["strata"]) == {"left", "right"}
    assert "validation.parquet" not in again.stamps()
    assert set(again.table("pairs").query("held_out")["episode"]) == {"lab 1"}
    for name in "parameters", "convergence_fits":
        assert set(again.table(name)["episode"]) == {f"lab {k}" for k in range(2, 9)}


def export(project, drinks):
    """Two days in the layout of a Skyn export. The sensor is off for the last three hours."""
    rng, day = np.random.default_rng(1), simulate.MINUTE * np.arange(24 * 60)
    inputs = np.concatenate([0 * day, drinks * simulate.breath(day, rng)])
    moments = pd.date_range("2021-05-04 20:00", periods=len(inputs), freq="min")
    columns = {
        "email": "ann@example.org",
        "datetime": moments.strftime("%-m/%-d/%y %H:%M"),
        "TAC ug/L(air)": 3000 * simulate.skin(inputs, simulate.MEDIANS)
        + rng.normal(-4, 2, len(inputs)),
        "Temperature C": np.where(np.arange(len(inputs)) < 45 * 60, 34.0, 20.0),
    }
    pd.DataFrame(columns).to_csv(project.folder / "ann@example.org.csv", index=False)
    project.configure(
        kind="deconvolution", signals="ann@example.org.csv", population="wristas", gain=3000
    )
    return moments[inputs.argmax()], inputs.max()


def test_an_export_is_cut_and_dated_under_a_preset(project):
    moment, height = export(project, drinks=1)
    project.run()
    [start], values = (
        project.table("episodes")["start"],
        project.table("statistics").set_index("statistic"),
    )
    assert abs(start + pd.Timedelta(hours=values["estimate"]["peak_time"]) - moment) < pd.Timedelta(
        minutes=45
    )
    assert values["lower"]["peak"] < height < values["upper"]["peak"]
    assert project.summary()["readings"]["off"] == 180
    assert "unvalidated" in project.report()
    assert not with_addresses(project)


def test_a_sober_export_gives_no_episode(project):
    export(project, drinks=0)
    project.run()
    assert project.table("estimates").empty
    assert project.table("statistics").empty
    assert project.summary()["answer"].startswith("No episode")
