"""A dynamics study through the command line and real MPI ranks."""

import numpy as np
import pandas as pd

from stochflow.dynamics.results import load

PART = "<b>$k$"
STUDY = {
    "kind": "dynamics",
    "substructures": {
        PART: {"stiffness": "my k.npy", "mass": [2, 0], "damping": 0.02, "dispersion": 0.1},
        "load": {"mass": 1, "mass_scale": {"uniform": [0.9, 1.1]}},
    },
    "joints": [[{"part": PART, "dof": 2}, {"part": "load", "dof": 1}]],
    "loads": [{"part": "load", "dof": 1, "value": 2}],
    "outputs": [{"part": PART, "dof": 1}],
    "frequencies": {"start": 0, "stop": 30, "step": 0.5},
    "draws": 2600,
}


def test_tables_ranks_and_a_mistake_that_costs_no_result(project):
    np.save(project.folder / "my k.npy", 1e4 * np.array([[3, -1], [-1, 1]]))
    project.configure(**STUDY)
    project.run("--cores", 2)
    response = project.table("response")
    assert list(response)[:7] == ["output", "frequency", "nominal", "mean", "std", "lower", "upper"]
    assert response.eval("min <= lower <= median <= upper <= max").all()
    np.testing.assert_allclose(response["nominal"][0], 1e-4, rtol=1e-6)
    np.testing.assert_allclose(
        2 * np.pi * project.table("modes")["frequency"], [5e3**0.5, 2e4**0.5]
    )
    assert project.summary()["passed"]
    assert "<b>" not in project.report()

    before = project.stamps()
    project.configure(**STUDY | {"outputs": [{"part": PART, "dof": 3}]})
    assert "it has no dof 3" in project.run(succeeds=False).splitlines()[-1]
    assert project.stamps() == before
    project.configure(**STUDY)
    project.make("response", cores=1)
    assert "on 1 ranks" in (project.folder / "results/study/logs/sample_response.log").read_text()
    pd.testing.assert_frame_equal(project.table("response"), response, check_exact=True)
    (project.folder / "my k.npy").unlink()
    np.testing.assert_allclose(
        abs(load(project.folder / "results/study").nominal()[0]), response["nominal"]
    )
