"""`stochflow check`, the limits on requests, and users' names in figures."""

import sys
from pathlib import Path

import pytest
import yaml
from matplotlib.figure import Figure

from stochflow import cli
from stochflow.checking import check
from stochflow.config import KINDS
from stochflow.runtime.style import legend_above, plain
from stochflow.surrogate.layout import Layout

UNDERSTOOD = {
    "field": ["2,200 rows, 9 columns", "2000-01-02 12:39:00, every 60 s", "200 realizations of 88"],
    "homogenization": ["384 × 384 pixels", "(inclusions): 15.0%", "36 specimens of 64 × 64"],
    "deconvolution": ["population: from 12 episodes", "3 episodes to estimate", "time in h"],
    "dynamics": ["rod of 4 elements, 5 dof", "frequencies: 300, from 1 to 300 Hz"],
    "propagation": ["a = 7", "b = its default", "2,048 runs"],
    "surrogate": ["20 × 20 nodes", "points.csv: 10 rows, 2 columns"],
    "calibration": ["cycles = a column, 100 to 2400", "24 fitted", "1 fit of 4 unknowns"],
    "design": ["k6 = lognormal [200, 30]", "2 sensors among 6 candidates (15 ways)"],
}
MODELS = """
def line(a, x): raise SystemExit("a check runs no model")
def of_a(a): raise SystemExit
def of_y(y): raise SystemExit
def of_any(**parameters): raise SystemExit
"""
UNIFORM = {"uniform": [0, 1]}
LINE = {"model": "models.py:line", "parameters": {"a": UNIFORM}}
FIT = LINE | {"kind": "calibration", "data": "t.csv", "observed": "y"}
FIELD = {"kind": "field", "data": "t.csv"}
GRID = {"kind": "surrogate", "model": "models.py:of_a", "parameters": {"a": UNIFORM}, "nodes": 5}
DESIGN = {"kind": "design", "candidates": "t.csv", "sensors": 2, "noise": 0.1}
IMAGES = {"kind": "homogenization", "phases": {0: {"E": 1, "nu": 0.3}, 1: "pore"}}


@pytest.fixture
def faults(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("models.py").write_text(MODELS)
    rows = "".join(f"{k * k / 7:.3f},{k * 37 % 11 + 0.5},site {k}\n" for k in range(130))
    Path("t.csv").write_text("x,y,note\n" + rows)

    def of(**studies):
        Path("c.yaml").write_text(yaml.safe_dump({"studies": studies}, sort_keys=False))
        return check(Path("c.yaml"))

    return of


@pytest.mark.parametrize("kind", KINDS)
def test_a_starter_is_understood_and_nothing_is_written(kind, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cli.init(kind)
    before = set(tmp_path.rglob("*"))
    cli.check(Path(f"{kind}.yaml"))
    printed = capsys.readouterr().out
    assert [each for each in UNDERSTOOD[kind] if each not in printed] == []
    assert set(tmp_path.rglob("*")) == before


def test_the_examples_pass(root, capsys):
    assert check(root / "config" / "config.yaml") == []
    assert "inputs = the samples of 'lognormal'" in capsys.readouterr().out


def test_studies_are_checked_against_those_they_read(faults, capsys):
    assert not faults(
        where=DESIGN | {"model": "models.py:line", "prior": "fit"},
        spread={"kind": "propagation", "model": {"study": "grid"}, "inputs": "fit"},
        further={"kind": "propagation", "model": "models.py:of_y", "inputs": "spread"},
        fit=FIT,
        grid=GRID,
    )
    printed = capsys.readouterr().out
    assert "a = the posterior of 'fit'" in printed
    assert "model: the surrogate 'grid'\n    a = the samples of 'fit'" in printed
    assert "passed over (nothing asks for it): 'note'" in printed
    assert "not checked" in printed


def test_every_study_gets_its_own_sentence(faults, monkeypatch):
    spread = {"kind": "propagation", "model": "models.py:of_y", "inputs": "sound"}
    cases = {
        "sound": (FIELD, None),
        "key": (FIELD | {"segmnt": 2}, "write `segment`"),
        "column": (FIT | {"observed": "notes"}, "write 'note'"),
        "argument": (FIT | {"model": "models.py:of_a", "parameters": {"b": UNIFORM}}, "`a`"),
        "later": (spread | {"inputs": "key"}, "needs the study 'key'"),
        "loop": (spread | {"inputs": "loop"}, "a cycle, loop → loop"),
        "many": (spread | {"draws": 20_000}, "'sound' has 10,000 samples"),
        "unfilled": (spread | {"model": "models.py:of_a"}, "nothing fills the argument `a`"),
        "outside": (
            GRID | {"predict": "t.csv", "rename": {"a": "y"}},
            "line 3: a = 4.5 is outside",
        ),
        "window": (IMAGES | {"inclusions": {"count": 1}, "window": 40}, "lower `window` from 40"),
        "weights": (DESIGN | LINE | {"weights": {"b": 1}}, "`weights` names `b`"),
    }
    found = faults(**{name: keys for name, (keys, _) in cases.items()})
    assert len(found) == len(cases) - 1
    for name, (_, cause) in list(cases.items())[1:]:
        assert any(each.startswith(f"study '{name}'") and cause in each for each in found), name
    monkeypatch.setattr(sys, "argv", ["stochflow", "check", "c.yaml"])
    with pytest.raises(SystemExit, match=r"(?s)^Error: study 'key'.*\nError: study 'unfilled'"):
        cli.main()


def test_two_models_may_import_modules_of_one_name(faults):
    for name in "hot", "cold":
        Path(name).mkdir()
        Path(name, "own_constants.py").write_text(f"{name} = 1")
        Path(name, "m.py").write_text(f"from own_constants import {name}\ndef f(a): return a")
    assert not faults(hot=GRID | {"model": "hot/m.py:f"}, cold=GRID | {"model": "cold/m.py:f"})


MANY = {"model": "models.py:of_any", "parameters": {f"p{k}": UNIFORM for k in range(400)}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (FIELD | {"draws": 1e10}, "the limit is 1,000,000,000"),
        (FIELD | {"segment": 20, "draws": 1e9}, "lower `draws` to 625,000,000"),
        (FIELD | {"segment": 5, "density": "maxent"}, "at most 4 modes"),
        (MANY | {"kind": "propagation", "draws": 1e8}, "lower `draws` to 62,500,000"),
        (FIT | {"specimen": "note", "separate": "All", "draws": 1e6}, "lower `draws` to 384,615"),
        (GRID | {"parameters": dict.fromkeys("abc", UNIFORM), "nodes": "1e2"}, "1,000,000 points"),
        (DESIGN | LINE | {"sensors": 121}, "limited to 120 sensors"),
        (IMAGES | {"inclusions": {"count": 1, "size": 5000}}, "limited to 16,777,216 pixels"),
    ],
)
def test_oversized_requests_are_refused(faults, keys, message):
    (sentence,) = faults(study=keys)
    assert message in sentence


def test_a_name_is_drawn_as_it_is():
    axis = (figure := Figure()).subplots()
    for name in "_depth", "$\\nonsense^$", "two\nlines":
        axis.plot([], label=plain(name))
    legend_above(figure, axis)
    figure.draw_without_rendering()  # fails on broken mathematics
    labels = [each.get_text().strip("\u200b") for each in figure.legends[0].get_texts()]
    assert labels == ["_depth", r"\$\nonsense^\$", "two lines"]


def test_no_name_in_a_grid_is_a_formula():
    layout = Layout.of({"parameters": {"=1+1": UNIFORM, "x": UNIFORM, "-a": 2}, "nodes": 2})
    assert layout.header == [" =1+1", "x", " -a"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"replicates": 100_000}, "`replicates`"),
        ({"interpolate": {f"p{k}": 20 + k / 10 for k in range(300)}}, "`interpolate` to fewer"),
    ],
)
def test_a_wide_fields_oversized_requests_are_refused(tmp_path, keys, words):
    data = {"simulate": "thermistor_chain", "rows": 12_000}
    study = {"kind": "field", "data": data, "time": "time", "segment": 250, **keys}
    (tmp_path / "wide.yaml").write_text(yaml.safe_dump({"studies": {"wide": study}}))
    (fault,) = check(tmp_path / "wide.yaml")
    assert words in fault
