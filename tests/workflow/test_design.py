"""Design studies through the command line and real MPI ranks."""

import pandas as pd
import pytest
import yaml


@pytest.fixture(scope="module")
def finished(new_project):
    """The starter, with fewer draws, and with the second study by the local approach."""
    project = new_project()
    project.command("stochflow", "init", "design")
    config = yaml.safe_load((project.folder / "design.yaml").read_text())
    config["studies"]["drift"] |= {"draws": 256, "emulate": False}
    config["studies"]["stiffness"] |= {"method": "local"}
    (project.folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    project.run("--cores", 2)
    return project


def test_designing_for_the_prediction_and_for_the_parameters_disagree(finished):
    drift, stiffness = (finished.table("designs", study) for study in ("drift", "stiffness"))
    assert list(drift)[:3] == ["sensors", "utility", "error"]
    assert len(drift) == len(stiffness) == 15
    assert drift["utility"].is_monotonic_increasing
    assert list(drift["sensors"][0]) == [0, 1]
    assert max(stiffness["sensors"][0]) > 3


def test_the_tables_and_the_report_agree(finished):
    summary, gains = finished.summary("drift"), finished.table("gains", "drift")
    components = finished.table("components", "drift")
    assert summary["passed"]
    assert summary["models"]["model"]["runs"] > 10_000
    assert gains["utility"].iloc[-1] == summary["best"]["utility"]
    assert (components["posterior_std"] ** 2).sum() == pytest.approx(summary["best"]["utility"])
    assert finished.report("drift").count("<img") == 4


def test_one_rank_gives_the_same_and_a_mistake_loses_nothing(finished, again):
    config = yaml.safe_load((again.folder / "config.yaml").read_text())
    config["studies"]["stiffness"]["sensors"] = 7
    (again.folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    targets = [f"results/{study}/designs.parquet" for study in config["studies"]]
    output = again.run(*targets, "--cores", 1, "--forcerun", "rank_designs", succeeds=False)
    assert "has only 6 candidates" in output.splitlines()[-1]
    assert "Leading 1 ranks" in (again.folder / "results/drift/logs/rank_designs.log").read_text()
    for study in config["studies"]:
        pd.testing.assert_frame_equal(
            again.table("designs", study), finished.table("designs", study)
        )
