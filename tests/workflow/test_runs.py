"""One study with every option, through the command line and real MPI ranks."""

import hashlib
import json
import os
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest

from stochflow.field.methods.simulate import thermistor_chain
from stochflow.field.results import load

NAME = "Lac d'été $HOME <b & co"
SENSORS = ["$T_{1}$ 16", "<script>21", "T'26", "stuck 31"]
FILE = "my [data] $(x).csv"
STUDY = {
    "data": FILE,
    "time": "minute",
    "segment": 4,
    "detrend": "linear",
    "normalize": True,
    "draws": 9000,
    "replicates": 39,
    "ensemble": True,
    "interpolate": {"between": 18.5},
    "units": "$°C",
}


def prepare(project):
    readings = thermistor_chain(600, np.random.default_rng(0))[:, :4]
    readings[:, 3] = 4.1
    pd.DataFrame(readings, columns=SENSORS).to_csv(project.folder / FILE, index_label="minute")
    project.configure(NAME, **STUDY)
    return project


@pytest.fixture(scope="module")
def finished(new_project):
    project = prepare(new_project())
    assert f"Report: results/{NAME}/report.html" in project.run("--cores", 2)
    return project


def rewritten(project, *flags):
    before = project.stamps()
    project.run(*flags)
    return {
        name.removesuffix(".parquet")
        for name, stamp in project.stamps().items()
        if stamp != before.get(name)
    }


def test_the_tables_describe_one_model(finished):
    data, samples, coefficients, terms, moments, components = (
        finished.table(name, NAME)
        for name in ("realizations", "samples", "coefficients", "terms", "moments", "components")
    )
    assert list(data) == list(samples) == [f"{name}@{k}" for name in SENSORS for k in range(4)]
    assert (len(data), len(samples)) == (150, 9000)
    assert list(coefficients) == ["point", "component", "term", "value", "lower", "upper"]
    assert list(moments) == ["point", "statistic", "value", "lower", "upper"]
    assert set(coefficients["term"]) == set(terms["term"])
    assert moments.eval("lower <= value <= upper").all()
    assert coefficients.eval("lower <= value <= upper").all()

    weight = components["weight"][coefficients["component"]].to_numpy()
    square = (weight * coefficients["value"] ** 2).groupby(coefficients["point"], sort=False).sum()
    mean, std = (
        moments.query("statistic == @name")["value"].to_numpy() for name in ("mean", "std")
    )
    np.testing.assert_allclose(square, mean**2 + std**2)
    np.testing.assert_allclose(samples.std(), std, rtol=0.1)
    np.testing.assert_allclose(data.std(), std, rtol=0.03)


def test_restored_interpolated_and_ensemble_samples(finished):
    samples, restored, trends = (
        finished.table(name, NAME) for name in ("samples", "restored", "trends")
    )
    used = restored.iloc[:50, 0] / (1 + samples.iloc[:50, 0])
    assert np.abs(used.to_numpy()[:, None] - trends.iloc[:, 0].to_numpy()).min(axis=1).max() < 1e-12
    between = finished.table("interpolated_samples", NAME)["between@1"]
    np.testing.assert_allclose(between, (samples.iloc[:, 1] + samples.iloc[:, 5]) / 2, atol=1e-15)
    ensemble = finished.table("ensemble", NAME)
    assert (len(ensemble), ensemble["replicate"].nunique()) == (9000, 39)


def test_the_model_loads_and_draws_more(finished):
    field, stored = load(finished.folder / "results" / NAME), finished.table("samples", NAME)
    fresh = field.sample(20_000, seed=1)
    assert list(fresh) == list(stored)
    np.testing.assert_allclose(fresh.std(), stored.std(), rtol=0.1)
    pd.testing.assert_frame_equal(fresh, field.sample(20_000, seed=1))


def test_the_report_is_self_contained_and_text_stays_text(finished):
    folder = finished.folder / "results" / NAME
    page, index = (
        path.read_text(encoding="utf-8")
        for path in (folder / "report.html", folder.parent / "index.html")
    )
    summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    assert "<b " not in page + index
    assert "<script" not in page
    assert (
        page.count("src=")
        == page.count('src="data:image/png')
        == len(list(folder.glob("figures/*.pdf")))
        == 10
    )
    assert f'href="./{quote(NAME)}/report.html"' in index
    assert summary["inputs"] == {
        FILE: hashlib.sha256((finished.folder / FILE).read_bytes()).hexdigest()
    }
    assert (summary["seed"], summary["versions"]["numpy"]) == (1, np.__version__)
    assert not list(folder.rglob("*.partial"))


def test_results_do_not_depend_on_the_ranks(finished, project):
    prepare(project).run("--cores", 1)
    ours, theirs = (each.folder / "results" / NAME for each in (project, finished))
    for step in "choose_density", "estimate_intervals", "sample_field", "sample_ensemble":
        assert "on 1 ranks" in (ours / "logs" / f"{step}.log").read_text()
    files = [path for path in theirs.rglob("*") if path.is_file() and path.suffix != ".log"]
    assert len(files) > 70
    assert [
        path.name
        for path in files
        if path.read_bytes() != (ours / path.relative_to(theirs)).read_bytes()
    ] == []


def test_a_second_run_does_nothing_even_if_the_data_were_touched(again):
    os.utime(again.folder / FILE)
    assert rewritten(again, "--cores", 1) == set()


def test_more_draws_rerun_sampling_and_what_follows(again):
    fewer = again.table("samples", NAME)
    again.configure(NAME, **STUDY | {"draws": 9500})
    sampled = {
        "samples",
        "restored",
        "ensemble",
        "interpolated_samples",
        "interpolated_coefficients",
    }
    assert rewritten(again) == sampled | {"validation", "figures", "summary.json", "report.html"}
    pd.testing.assert_frame_equal(again.table("samples", NAME)[:9000], fewer)


def test_a_table_that_is_no_longer_wanted_goes(again):
    again.configure(NAME, **STUDY | {"ensemble": False})
    assert rewritten(again) == {"summary.json", "report.html"}
    assert "ensemble.parquet" not in again.stamps()


def test_other_data_with_an_older_date_are_noticed(again):
    path = again.folder / FILE
    path.write_text(path.read_text(encoding="utf-8").replace("4.1\n", "4.2\n"), encoding="utf-8")
    os.utime(path, (0, 0))
    assert "preprocess_field" in again.run("--dry-run")


def test_a_mistake_loses_no_earlier_result(again):
    before = again.stamps()
    again.configure(NAME, **STUDY | {"columns": ["nowhere"]})
    for _ in range(2):
        assert again.run(succeeds=False).splitlines()[-1].startswith(f"Error: study '{NAME}': ")
    assert again.stamps() == before


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"density": "maxent"}, "at most 4 modes, not "),
        ({"interpolate": {"deep": 99}}, "'deep' lies outside the sensors"),
    ],
)
def test_an_impossible_request_is_refused_and_keeps_the_model(again, request_, words):
    before = again.stamps()
    again.configure(NAME, **STUDY | request_)
    for _ in range(2):
        assert words in again.run(succeeds=False).splitlines()[-1]
    assert again.stamps()["model.parquet"] == before["model.parquet"]


def test_a_report_is_withdrawn_when_a_failed_run_replaced_its_tables(again):
    again.configure(NAME, **STUDY | {"segment": 5, "density": "maxent"})
    again.run(succeeds=False)
    assert not {"report.html", "summary.json"} & set(again.stamps())
    assert "href" not in (again.folder / "results" / "index.html").read_text(encoding="utf-8")
