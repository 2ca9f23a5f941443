"""Homogenization studies through the command line and real MPI ranks."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from stochflow.homogenization.methods.elasticity import in_plane, isotropic
from stochflow.homogenization.methods.inclusions import random_inclusions
from stochflow.homogenization.results import entry_columns, load
from stochflow.numerics.symmetric import entry_names, unpack

ENTRIES = entry_names(3)
FILE = "my $(slice) é.png"
STUDY = {
    "kind": "homogenization",
    "images": [FILE],
    "phases": {0: {"E": 70, "nu": 0.33, "name": "<b>$matrix$"}, 255: "pore"},
    "window": 128,
    "bounds": "huet",
    "draws": 51_000,
    "cantilever": {"draws": 1000},
}


def prepare(project):
    labels = random_inclusions((400, 400), 0.1, 4, np.random.default_rng(0))
    Image.fromarray(255 * labels).save(project.folder / FILE)
    project.configure(**STUDY)
    return project


@pytest.fixture(scope="module")
def finished(new_project):
    project = prepare(new_project())
    project.run("--cores", 2)
    return project


def matrices(project, name):
    return unpack(project.table(name)[ENTRIES].to_numpy())


def test_the_tables_describe_one_law(finished):
    specimens, samples, (lower, upper) = (
        matrices(finished, name) for name in ("specimens", "samples", "bounds")
    )
    assert (len(specimens), len(samples)) == (9, 51_000)
    assert list(finished.table("samples")) == ENTRIES
    assert finished.table("specimens")["specimen"][1] == f"{FILE} at x 128, y 0"
    assert np.linalg.eigvalsh([samples - lower, upper - samples]).min() > 0
    np.testing.assert_allclose(samples.std(axis=0), specimens.std(axis=0, ddof=1), rtol=0.15)
    moments = finished.table("moments")
    np.testing.assert_allclose(moments["sample_std"], finished.table("samples").std(ddof=0))
    more = load(finished.folder / "results" / "study").sample(20_000, np.random.default_rng(1))
    np.testing.assert_allclose(more.std(axis=0), samples.std(axis=0), rtol=0.05)
    beams = finished.table("cantilever")
    np.testing.assert_allclose(beams["trace"], np.trace(samples[:1000], axis1=1, axis2=2))
    assert "<b>" not in finished.report()


def test_one_rank_gives_the_same_tables(finished, project):
    names = "specimens", "bounds", "scatter", "comparison", "samples", "moments", "cantilever"
    prepare(project).make(*names, cores=1)
    for name in names:
        pd.testing.assert_frame_equal(project.table(name), finished.table(name), check_exact=True)


def test_another_law_solves_nothing_again(again):
    again.configure(**STUDY | {"law": "kummer-beta", "draws": 5000, "cantilever": False})
    before = again.stamps()
    again.run()
    after = again.stamps()
    kept = {name.removesuffix(".parquet") for name in after if after[name] == before.get(name)}
    assert kept == {"specimens", "bounds", "moduli", "scatter"}
    assert "cantilever.parquet" not in after
    assert again.summary()["law"]["slice_score"] < 5


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"phases": {0: {"E": 1, "nu": 0}}}, f"{FILE}: `phases` has no material for the label 255"),
        ({"iterations": 2}, "y 0: the solve did not converge in 2 iterations"),
        ({"window": 500}, f"{FILE} has a side of 400 pixels"),
        ({"bounds": {"upper": np.eye(3).tolist()}}, f"{FILE} at x 0, y 0 lies above the upper"),
    ],
)
def test_bad_input_is_named_and_costs_no_result(again, keys, words):
    again.configure(**STUDY | keys)
    before, output = again.stamps(), again.run(succeeds=False)
    assert output.splitlines()[-1].startswith("Error: study 'study'")
    assert output.count("Error") == 1
    assert words in output
    assert again.stamps() == before


def test_one_specimen_gives_its_stiffness_and_no_law(project):
    np.save(
        project.folder / "layers.npy", np.repeat([[[0]], [[1]], [[1]], [[1]]], 5, 1).repeat(6, 2)
    )
    phases = {0: {"E": 1, "nu": 0}, 1: {"E": 9, "nu": 0}}
    project.configure(kind="homogenization", images="layers.npy", phases=phases, cantilever=True)
    project.run()
    [row] = project.table("specimens").itertuples()
    assert (row.c11, row.c33, row.c44, row.c66) == pytest.approx((7, 3, 1.5, 3.5))
    assert not {"samples.parquet", "law.parquet"} & set(project.stamps())
    assert project.table("cantilever")["tip"].item() == pytest.approx(-(256 + 9.6) / 7, rel=0.02)


def test_specimens_that_are_all_the_same_give_no_law(project):
    matrix = np.array([[2.0, 1], [1, 3]])
    pd.DataFrame(entry_columns(np.array([matrix] * 3))).to_csv(project.folder / "c.csv")
    project.configure(kind="homogenization", matrices="c.csv", bounds={"upper": [[9, 0], [0, 9]]})
    project.run()
    assert project.table("samples").shape == (0, 3)
    assert "all the same" in project.summary()["answer"]


def test_the_report_names_what_one_load_case_leaves_open(project, rng):
    rows = [
        [name, *in_plane(isotropic(young, 0.32))[0] * 1e-3, 1e-3, 0, 0]
        for name, young in enumerate(rng.uniform(76, 80, 10))
    ]
    columns = ["specimen", "sxx", "syy", "sxy", "exx", "eyy", "exy"]
    pd.DataFrame(rows, columns=columns).to_excel(project.folder / "tests.xlsx", index=False)
    phases = {"Al": {"E": 73, "nu": 0.33}, "SiC": {"E": 730, "nu": 0.15}}
    bounds = {"fractions": {"SiC": [0.01, 0.05]}}
    project.configure(
        kind="homogenization", pairs="tests.xlsx", phases=phases, bounds=bounds, draws=500
    )
    project.run()
    assert "leave c22, c23, c33 undetermined" in project.report()
    assert not project.summary()["passed"]


def test_a_law_from_its_moments_needs_no_specimens(project):
    moments = {"mean": [[4, 1], [1, 3]], "dispersion": 0.2}
    project.configure(kind="homogenization", moments=moments)
    project.run()
    samples = project.table("samples")
    assert np.all(np.abs(samples.mean() - [4, 1, 3]) < 4.5 * samples.sem())
    assert samples["c11"].std() == pytest.approx(4 * 0.2 * np.sqrt(2 / 3), rel=0.04)
