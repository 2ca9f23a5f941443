"""Users' models, on one rank."""

import sys
import textwrap
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stochflow.config import validate_config
from stochflow.errors import InputError
from stochflow.runtime.models.journal import Shelf
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.models.output_files import parse_output
from stochflow.runtime.models.outputs import Runs
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.step import Step

POINTS = np.array([[1.0, 10], [2, 20], [3, 30], [4, 40]])
UNIFORM = {"uniform": [0, 1]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (inner := tmp_path / "my models é").mkdir()
    monkeypatch.chdir(inner)
    return inner


def study(**keys):
    return {"kind": "propagation", "parameters": {"a": UNIFORM}} | keys


def opened(**keys):
    settings = validate_config({"studies": {"s": study(**keys)}}).studies["s"]
    return UserModel(Step("s", "run", settings.model_dump(mode="json"), {}, {}))


def written(name, code):
    Path(name).write_text(textwrap.dedent(code), encoding="utf-8")
    return str(Path(name).absolute())


def function(code, **keys):
    return opened(model=written("my model.py", f"import numpy as np\n{code}") + ":f", **keys)


def program(code, *arguments, on_failure="stop", **keys):
    written("my solver.py", f"import sys\n{code}")
    command = [sys.executable, "-S", "my solver.py", *(arguments or ["{{ a }}", "{{ b }}"])]
    return opened(model={"command": command, **keys}, on_failure=on_failure).runner(["a", "b"], {})


@pytest.mark.parametrize("vectorized", [True, False])
def test_arguments_are_filled_by_name(vectorized):
    model = function(
        "def f(rain, x, b, c, a, d=5):\n x += 1\n return {'y': a * x + rain, 'z': b + c + d}",
        vectorized=vectorized,
        rename={"rain": "rainfall[mm]"},
        batch=3,
    )
    table = read_table(Path(written("data.csv", "X;rainfall[mm];note\n0;0,5;dry\n1;7;wet\n")))
    runs = model.runner(["a", "b"], {"c": 100}, model.data(table, ["a", "b", "c"]))(POINTS)
    assert runs.names == ["y@0", "y@1", "z"]
    a, b = POINTS.T
    np.testing.assert_array_equal(runs.values.T, [a + 0.5, 2 * a + 7, b + 105])


def test_another_studys_columns_come_whole_or_by_name():
    model = function("def f(inputs, c22): return inputs.sum(axis=1) - c22[:, 0]")
    runs = model.runner([], {}, inputs=["c11", "c22"])(POINTS)
    assert (runs.names, runs.values.ravel().tolist()) == (["value"], [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            "def f(a, B): return a",
            "nothing fills the argument `B` of my model.py:f; if `b` is meant",
        ),
        ("def f(a, bb=1): return a", "the parameter `b` is not used by"),
        ("def f(a, b, inputs): return a", "name a study under `inputs`"),
        ("def g(a, b): return a", "has no function `f`; it has g"),
        ("def f(a, b) return a", "cannot be loaded; correct it\n.*line 2"),
        ("def f(a, b): pass", "returned nothing"),
        ("def f(a, b): return np.sum(a)", r"shape \(\) for 4 draws"),
        ("def f(a, b): return (a * [1, 2]).T", r"shape \(2, 4\) for 4 draws"),
        ("def f(a, b): return a + b[:, 0]", "grows with them both ways"),
        ("def f(a, b): return a, b, a, b", "is a tuple"),
        ("def f(a, b): return a * 1j", "is complex"),
        ("def f(a, b): return {'y': 'ok'}", "'y' is not an array of numbers"),
        ("def f(a, b): return a if a > b else b", "on none alone; set `vectorized: false`"),
        (
            "def f(a, b): return np.sqrt(2.5 - a)",
            "a = 3.0, b = 30.0 failed: its output 'value' is not",
        ),
        (
            "def f(a, b):\n assert a.max() < 2, 'stiff'\n return a",
            "a = 2.0, b = 20.0 failed(.|\n)*stiff",
        ),
        ("def f(a, b): raise SystemExit(0)", "it raised SystemExit"),
    ],
)
def test_a_faulty_function_is_named(code, words):
    with pytest.raises(InputError, match=words):
        function(code).runner(["a", "b"], {})(POINTS)


def test_outputs_may_not_change_between_runs():
    with pytest.raises(InputError, match=r"gave 1 \(value\) outputs in one run and 2"):
        function("def f(a, b): return np.ones(int(a))", vectorized=False).runner(["a", "b"], {})(
            POINTS
        )


def test_skipping_loses_only_the_runs_that_fail():
    code = """def f(a, b):
        while (a == 4).any():
            try: np.ones(9).sum()
            except Exception: pass
        assert (a != 1).all()
        return b / (a - 2)"""
    runs = function(code, on_failure="skip", timeout=0.2).runner(["a", "b"], {})(POINTS)
    np.testing.assert_array_equal(runs.values.ravel(), [np.nan, np.nan, 30, np.nan])
    for row, words in {0: "AssertionError", 1: "not finite", 3: "`timeout` of 0.2 s"}.items():
        assert words in runs.failures[row]


def test_a_program_gets_its_deck_and_files_in_a_folder_of_its_own(folder):
    (folder / "deck.in.template").write_bytes(b"* Tr\xe4ger {#1}\r\n{{ a }} {{ '%.1f' % (b / 3) }}")
    code = """
lines = open('deck.in', 'rb').read().splitlines()
assert lines[0] == b'* Tr\\xe4ger {#1}' and sys.argv[1] == '$HOME; x'
open('out put.txt', 'x').write(lines[1].decode())"""
    runs = program(code, "$HOME; x", template="deck.in.template", output="out put.txt")(POINTS)
    assert runs.values.tolist() == [[1, 3.3], [2, 6.7], [3, 10], [4, 13.3]]
    assert not list(folder.glob(".cache/scratch/*/*"))


@pytest.mark.parametrize(
    ("code", "keys", "words"),
    [
        ("sys.exit('mesh is inverted')", {}, "status 1.*skip`\nmesh is inverted\nIts files are in"),
        ("import os; os.abort()", {}, r"ended by a signal \(Aborted\)"),
        ("print('licence lost')", {"output": "r.txt"}, "it wrote no r.txt.*\nlicence lost"),
        ("print('step 1 of 2'); print('y = 2')", {}, "is not a row of numbers"),
        ("print('NaN')", {}, "not finite"),
    ],
)
def test_a_faulty_program_is_named(code, keys, words):
    with pytest.raises(InputError, match=f"the run with a = 1.0, b = 10.0 failed: .*{words}"):
        program(code, **keys)(POINTS)


def test_a_program_that_hangs_is_ended_with_its_children():
    code = """import subprocess
child = subprocess.Popen(['sleep', '60']); print(child.pid, flush=True); child.wait()"""
    failure = program(code, timeout=1.5, on_failure="skip")(POINTS[:1]).failures[0]
    assert "`timeout` of 1.5 s" in failure
    if psutil.pid_exists(child := int(failure.split()[-1])):
        psutil.wait_procs([process := psutil.Process(child)], 0.5)
        assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    "text",
    [
        '{"tip": 0.015, "max stress": [2, 3]}',
        "# results\r\ntip = 1.5D-02\r\n\r\nmax stress: 2.0, 3.\r\n",
        '{"status": "ok", "tip": "0.015", "max stress": [2, 3]}',
        "tip=0.015 m\nmax stress = 2 3 N/mm2",
        "tip=1.5-002 max stress=2.,3",
        "\ufefftip\t.015\nmax stress=2 3",
    ],
)
def test_named_outputs_in_the_usual_forms(text):
    found = parse_output(Path(written("out", text)))
    assert {name: np.ravel(each).tolist() for name, each in found.items()} == {
        "tip": [0.015],
        "max stress": [2, 3],
    }


@pytest.mark.parametrize("separator", [",", ";", "\t", "  "])
def test_a_table_gives_an_output_per_column(separator):
    text = "t|u1\n0|1e-3\n1|-2\n".replace("|", separator)
    assert parse_output(Path(written("out", text))) == {"t": [0, 1], "u1": [0.001, -2]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tip = 0,015", "could be one number"),
        ("1,234.5", "could be one number"),
        ("u,u\n1.0,2.0", "'u' twice"),
        ("t,u\n#DIV/0!,1\n1,2", "'#DIV/0!,1' is not a row"),
        ("tip = 1.5x2", "is not numbers"),
        ("1.5\nerror 7", "'error 7' is not numbers"),
    ],
)
def test_doubtful_output_is_refused(text, words):
    with pytest.raises(ValueError, match=words):
        parse_output(Path(written("out", text)))


def test_a_run_uses_its_own_copies_and_whole_numbers_stay_whole(folder):
    for name, text in {"deck.in": "0 0", "deck.in.j2": "{{ n }} {{ a }}", "log": "mine"}.items():
        written(name, text)
    written(
        "s.py",
        "import sys\nopen(sys.argv[2], 'w')\nn, a = "
        "open(sys.argv[1]).read().split()\nprint(int(n) * float(a))",
    )
    model = opened(
        model={
            "command": [sys.executable, "-S", "s.py", "./deck.in", "log"],
            "template": "deck.in.j2",
        },
        parameters={"a": UNIFORM, "n": 20},
    )
    runner = model.runner(["a"], {"n": model.step.settings["parameters"]["n"]})
    assert runner(POINTS[1:2]).values.item() == 40
    assert (folder / "log").read_text() == "mine"


@given(st.integers(0, 150))
def test_a_journal_cut_anywhere_gives_whole_runs_only(tmp_path_factory, length):
    shelf, names = Shelf(tmp_path_factory.mktemp("shelf")), ["y"]
    for row in range(4):
        shelf.add(np.array([row]), POINTS[[row]], Runs(names, np.array([[row / 2]])))
    shelf.own.write_bytes(shelf.own.read_bytes()[:length])
    moved = POINTS + np.array([[0], [1], [0], [0]])
    found = {
        row: value
        for rows, runs in shelf.find(moved)
        for row, value in zip(rows, runs.values[:, 0], strict=True)
    }
    assert found == {row: row / 2 for row in (0, 2, 3) if 6 + 32 * (row + 1) <= length}


def test_kept_runs_belong_to_the_model_and_what_it_imports():
    def cache(helper, constant=1, **keys):
        written("helper.py", helper)
        return (
            function("def f(a, c):\n import helper\n return a", **keys)
            .runner(["a"], {"c": constant})
            .cache
        )

    first = cache("k = 1")
    assert first == cache("k = 1", timeout=9, draws=20, batch=2)
    assert len({first, cache("k = 2"), cache("k = 1", constant=2)}) == 3


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"model": "m.py"}, "names no function; write FILE.py:NAME"),
        ({"model": "absent.py:f"}, "there is no file absent.py"),
        ({"model": {"command": ["no-such-solver"]}}, "there is no program no-such-solver"),
        ({"model": {"command": "cat a > b"}}, "no shell runs the command"),
        ({"model": {"command": ["cat"], "output": "../x"}}, "run's own folder"),
        ({"model": {"comand": ["cat"]}}, "write `command` if that is meant"),
        ({"model": {"study": "s"}}, "a propagation study; name a surrogate one"),
        ({"inputs": "t"}, "names 't', which is no study here"),
        ({"inputs": "s"}, "cycle, s → s"),
        ({"parameters": {"a": 1}}, "nothing is uncertain"),
        ({"parameters": {"a": {"normal": [1, 0]}}}, r"`parameters.a`: .* needs std > 0"),
        ({"parameters": {"a": {"unifrom": [0, 1]}}}, "write `uniform` if that is meant"),
        ({"parameters": {"a": [0, 1]}}, "or a distribution such as"),
        ({"parameters": {"a": {"triangular": [0, 1]}}}, r"\[low, mode, high\]"),
        ({"sampling": "lhs", "draws": "1e8"}, "limited to"),
    ],
)
def test_a_faulty_config_is_named(keys, words):
    written("m.py", "")
    with pytest.raises(InputError, match=words):
        opened(**{"model": "m.py:f"} | keys)


def test_a_command_may_be_one_line():
    model = opened(model={"command": "echo y={{ '%.1f' % (2 * a) }} 'z = {{ a }}'"})
    assert model.runner(["a"], {})(POINTS[1:2]).values.tolist() == [[4, 2]]


def test_distributions_as_people_type_them():
    written("m.py", "")
    laws = {"E": {"Log-Normal": ["73e9", "1e9"]}, "k": "1e-3", "t": {"exponential": 2}}
    config = validate_config({"studies": {"s": study(model="m.py:f", parameters=laws)}})
    assert config.studies["s"].parameters == {
        "E": {"lognormal": [73e9, 1e9]},
        "k": 1e-3,
        "t": {"exponential": [2]},
    }
