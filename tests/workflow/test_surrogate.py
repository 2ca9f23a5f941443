"""Surrogate studies through the command line and real MPI ranks."""

import numpy as np
import pandas as pd
import pytest
import yaml

from stochflow.surrogate.methods.spectrum import roughness
from stochflow.surrogate.results import load

MODEL = """
import numpy as np
def front(speed, x, height):
    return np.where(speed == 0, np.nan, height * (x < speed))
"""
FRONT = {
    "kind": "surrogate",
    "model": "my model.py:front",
    "parameters": {"speed": {"uniform": [0, 1]}, "height": 3},
    "data": "gauges.csv",
    "nodes": 30,
    "batch": 8,
    "on_failure": "skip",
    "validation": 400,
    "predict": "points.csv",
    "convergence": 10,
}
AWAY = {
    "kind": "surrogate",
    "parameters": {"a": {"uniform": [1, 2]}, "b": {"uniform": [0, 1]}, "c": 2},
    "nodes": 5,
}
PLACES = np.array([0.2, 0.45, 0.7, 2])


def configure(project, **studies):
    (project.folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}))


@pytest.fixture(scope="module")
def finished(new_project):
    project = new_project()
    (project.folder / "my model.py").write_text(MODEL)
    pd.DataFrame({"x": PLACES}).to_csv(project.folder / "gauges.csv", index=False)
    (project.folder / "points.csv").write_text("Speed\n0.1\n0.33\n0.6\n1\n")
    configure(project, study=FRONT, away=AWAY)
    project.run("--cores", 2)
    return project


def test_each_output_jumps_in_its_own_place(finished):
    predictions = finished.table("predictions")
    assert list(predictions) == ["speed", *(f"value@{k}" for k in range(4))]
    points = predictions[["speed"]].to_numpy()
    np.testing.assert_allclose(predictions.iloc[:, 1:], 3 * (points > PLACES), atol=0.01)
    np.testing.assert_array_equal(
        load(finished.folder / "results/study")(points), predictions.iloc[:, 1:]
    )
    fits, candidates = finished.table("fits"), finished.table("candidates")
    assert (fits["L"] > 0).tolist() == [True, True, True, False]
    assert candidates.query("chosen")["M"].tolist() == fits["M"].tolist()
    assert candidates.query("front > 0")["pole"].tolist() == [False] * fits["front_size"].sum()
    assert (fits["mean_error"] / fits["measured_mean_error"])[:3].between(0.5, 8).all()


def test_another_grid_is_run_and_fitted(finished):
    table = finished.table("convergence").query("output == 'value@1'").set_index("nodes")
    assert table.loc[10, "roughness"] == pytest.approx(roughness(np.repeat([0.0, 1.0], 5)))
    assert table.loc[30, "mean_error"] == finished.table("fits")["mean_error"][1]
    assert table["measured_mean_error"].is_monotonic_decreasing


def test_the_failed_node_is_counted_and_shown(finished):
    assert finished.summary()["failed"] == 1
    assert "speed = 0<" in finished.report()
    assert finished.table("runs")["value@0"].isna().sum() == 1


def test_a_grid_that_ran_elsewhere_serves_another_study(finished, again):
    assert "results/away/grid.csv" in finished.summary("away")["answer"]
    grid = pd.read_csv(again.folder / "results/away/grid.csv")
    grid.eval("lift = a ** 2 * b").round(6)[::-1].to_csv(again.folder / "back.csv", index=False)
    inner = AWAY | {
        "model": {"study": "away"},
        "parameters": {"a": {"uniform": [1.2, 1.8]}, "b": 0.5, "c": 2},
    }
    configure(again, away=AWAY | {"results": "back.csv"}, inner=inner)
    again.run("--cores", 1, "--", "results/inner/runs.parquet")
    runs = again.table("runs", "inner")
    np.testing.assert_allclose(runs["lift"], runs["a"] ** 2 / 2, atol=1e-5)


def test_mistakes_are_named_and_lose_no_result(again):
    before = again.stamps()
    (again.folder / "points.csv").write_text("speed\n0.5\n1.25\n")
    configure(again, study=FRONT, strict=FRONT | {"on_failure": "stop"})
    targets = "results/study/predictions.parquet", "results/strict/model.parquet"
    output = again.run("--cores", 1, "--", *targets, succeeds=False)
    assert "points.csv, line 3: speed = 1.25 is outside the surrogate's range, 0 to 1" in output
    assert "the run with speed = 0.0 failed: its output 'value@0' is not finite" in output
    assert again.stamps() == before
