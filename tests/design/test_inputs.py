"""Settings, candidates and models, from a config to a ranking or to one sentence."""

import sys
from pathlib import Path

import numpy as np
import pytest

from stochflow.config import validate_config
from stochflow.design.choosing import Chooser
from stochflow.design.settings import Choosing
from stochflow.errors import InputError
from stochflow.runtime.step import Step
from stochflow.runtime.tables import write_table

FILES = {
    "models.py": """
def line(a, b, x): return a + b * x
def end(a, b, x=3.0): return a + b * x
def loaded(b, load): return {"bend": b * load, "load": load}
def lone(a, b): return a + b
def huge(a): return 1e170 * a**2
def stairs(a, b, x):
    __import__("time").sleep(0.004)
    return (a + b * x) // 1
""",
    "program.py": "import sys\na, b = map(float, sys.argv[1:])\nprint(a, a + b, a + 2 * b)",
    "places.csv": "name,x,std,gap,zero,same\nA,0,0.1,1,1,0\nB,1,0.2,,0,0\nC,2,0.4,3,1,1\n",
    "targets.csv": "x\n5\n7\n",
}
LEAST = {
    "kind": "design",
    "model": "models.py:line",
    "parameters": {"a": {"normal": [0, 1]}, "b": {"normal": [1, 1]}},
    "candidates": "places.csv",
    "sensors": 2,
    "noise": "1e-1",
}


@pytest.fixture
def choose(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def make(samples=None, **keys):
        study = validate_config({"studies": {"s": LEAST | keys}}).studies["s"]
        settings, inputs = study.model_dump(mode="json", include=set(Choosing.model_fields)), {}
        if samples:
            write_table(Path("samples.parquet"), samples)
            settings |= {"prior": "fit", "parameters": {}}
            inputs["prior"] = Path("samples.parquet")
        return Chooser(Step("s", "rank", settings, inputs, {}, 1, tmp_path / ".cache"))

    return make


def variance(design, at, errors=0.01, prior=1.0):
    rows, targets = (np.vander(np.array(each, float), 2, True) for each in (design, at))
    errors = errors if np.ndim(errors) else errors * np.eye(len(design))
    precision = np.eye(2) / prior + rows.T @ np.linalg.solve(errors, rows)
    return np.trace(targets @ np.linalg.solve(precision, targets.T))


@pytest.mark.parametrize(
    ("keys", "at"),
    [
        ({"prediction": "models.py:end"}, [3]),
        ({"prediction": "models.py:line"}, [0, 1, 2]),
        ({"prediction": "models.py:end", "targets": "targets.csv"}, [5, 7]),
        ({"prediction": "models.py:end", "vectorized": False}, [3]),
    ],
)
def test_a_linear_study_is_exact_in_few_runs(choose, keys, at):
    chooser = choose(**keys)
    ranked = chooser.rank().ranked
    assert ranked.values == pytest.approx([variance(each, at) for each in ranked.designs], rel=1e-6)
    runs = 512 if keys.get("vectorized", True) else 64
    assert chooser.notes()["models"]["model"] == {"runs": runs, "polynomial_degree": 1}


def test_noise_by_candidate_and_correlated_by_distance(choose):
    keys = {"noise": "STD", "correlation": {"length": 4}, "prediction": "models.py:end"}
    ranked = choose(designs=[[2, 0]], **keys).rank().ranked
    errors = np.array([[1, np.exp(-0.5)], [np.exp(-0.5), 1]]) * np.outer([0.1, 0.4], [0.1, 0.4])
    assert ranked.values == pytest.approx([variance([0, 2], [3], errors)], rel=1e-6)


def test_each_model_may_ignore_the_other_s_parameters(choose):
    parameters = LEAST["parameters"] | {"load": {"normal": [2, 0.5]}}
    keys = {"weights": {"bend": 1}, "method": "local", "at": {"b": 3}}
    ranked = choose(prediction="models.py:loaded", parameters=parameters, **keys).rank().ranked
    slope = np.linalg.inv(np.eye(2) + np.array([[2, 2], [2, 4]]) / 0.01)[1, 1]
    assert ranked.values[0] == pytest.approx(2**2 * slope + 3**2 * 0.5**2, rel=1e-6)


def test_a_program_is_run_twice_per_parameter(choose):
    model = {"command": [sys.executable, "-S", "program.py", "{{ a }}", "{{ b }}"]}
    chooser = choose(model=model, prediction="models.py:end", method="local")
    assert chooser.rank().ranked.values[0] == pytest.approx(variance([0, 2], [3]), rel=1e-6)
    assert chooser.notes()["models"]["model"]["runs"] == 4


def test_a_calibration_gives_the_prior(choose, rng):
    samples = {name: rng.normal(size=5000) for name in ("b", "unused", "a")}
    chooser = choose(samples | {"noise": rng.random(5000)}, prediction="models.py:end", draws=256)
    ranked = chooser.rank().ranked
    assert chooser.notes()["parameters"] == ["b", "a"]
    assert ranked.values[0] == pytest.approx(variance(ranked.designs[0], [3]), rel=0.06)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sensors": 4}, "asks for 4, but places.csv has only 3 candidates"),
        ({"sensors": None}, "`sensors` is missing"),
        ({"noise": 0}, "noise must be above zero"),
        ({"noise": "zero"}, "line 3, column 'zero': '0' is not above zero"),
        ({"noise": None}, "write a standard deviation"),
        ({"rename": {"x": "gap"}}, "line 3, column 'gap': '' is missing"),
        ({"designs": [[0, 3]]}, "rows 0 to 2"),
        ({"designs": [[1, 1]]}, "repeats a row"),
        ({"correlation": 1}, "all errors would be one"),
        ({"correlation": {"length": 1, "along": "same"}}, "line 3: this candidate lies where"),
        ({"parameters": LEAST["parameters"] | {"c": 1}}, "`c` is not used by models.py:line"),
        ({"parameters": {"a": 1, "b": 2}}, "nothing is uncertain"),
        ({"model": "models.py:lone"}, "gives 1 outputs for 3 candidates"),
        ({"prediction": "models.py:huge", "draws": 10}, "past the range of floating point"),
        ({"model": "models.py:stairs", "vectorized": False, "runs": 64}, r"some [\d,]+ hours"),
        ({"weights": [1, 2, 3]}, "one for each of a, b"),
        ({"weights": {"c": 1}}, "`weights` names `c`"),
        ({"method": "local", "at": {"c": 1}}, "`at` names `c`"),
        ({"at": "prior"}, "goes with `method: local`"),
        ({"prior": "fit"}, "no study here"),
    ],
)
def test_mistakes_are_named(choose, keys, message):
    with pytest.raises(InputError, match=message):
        choose(**keys).rank()
