import tomllib

import pytest
import yaml

from stochflow import planning
from stochflow.config import read_config, validate_config
from stochflow.errors import InputError
from stochflow.reference import reference, schema


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").touch()

    def from_keys(keys, name="lake", start="kind: field, data: a.csv"):
        path = tmp_path / "config.yaml"
        path.write_text(f"studies:\n  {name}: {{{start}, {keys}}}\n", encoding="utf-8")
        return validate_config(read_config(path))

    return from_keys


def test_a_folder_or_a_pattern_stands_for_its_tables(load, tmp_path):
    (tmp_path / "logs" / "parts.parquet").mkdir(parents=True)
    for name in "10.csv", "2.XLSX", "~$2.XLSX", ".hidden.csv", "notes.txt":
        (tmp_path / "logs" / name).touch()

    def names(data):
        return [
            path.name for path in load(f"data: {data}", start="kind: field").studies["lake"].data
        ]

    assert names("logs") == ["2.XLSX", "10.csv", "parts.parquet"]
    assert names("[logs/*.txt, logs/parts.parquet]") == ["notes.txt", "parts.parquet"]
    with pytest.raises(InputError, match=r"there is no file logs/\*\.dat"):
        names("logs/*.dat")


def test_values_as_people_type_them(load):
    keys = (
        "draws: 1e5, detrend: Linear, order: auto, columns: 0.5, time: t, windows: [2024-01-01, "
        "2024-02-01]"
    )
    study = load(keys, name=2024).studies["2024"]
    assert (study.draws, study.detrend, study.order) == (100_000, "linear", None)
    assert (study.columns, study.windows) == (["0.5"], [("2024-01-01", "2024-02-01")])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("segmnt: 11", "study 'lake': there is no key `segmnt`; write `segment`"),
        ("resources: {rank: 2}", "no key `rank`; write `ranks`"),
        ("density: gauss", "key `density`: 'gauss' will not do; choose from 'auto', "),
        ("level: 95", "key `level`: 95 will not do; it should be less than 1"),
        ("level: 0.999", "needs 1999 `replicates`"),
        ("draws: 1e12", "key `draws`"),
        ("draws: yes", "key `draws`"),
        ("normalize: true", "add `detrend"),
        ("density: maxent, modes: 9", "at most 4 modes, not 9; use `density: auto`"),
        ("intervals: fisher", "needs `density: maxent`"),
        ("draws: 10, draws: 20", "line 2: the key 'draws' is repeated"),
    ],
)
def test_mistakes_get_one_sentence(load, keys, message):
    with pytest.raises(InputError, match=message) as caught:
        load(keys)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("kind: field, data: b.csv", "study 'lake', key `data`: there is no file b.csv"),
        ("kind: field, dta: a.csv", "no key `dta`; write `data`"),
        ("kind: field", "the key `data` is missing"),
        ("kind: fields, images: a.csv", "key `kind`: 'fields' will not do"),
    ],
)
def test_the_first_thing_to_mend_is_named(load, start, message):
    with pytest.raises(InputError, match=message):
        load("draws: 100", start=start)


@pytest.mark.parametrize("name", ["..", "../up", "a/b", "'{x}'", "<b>", "index.html"])
def test_a_study_stays_in_its_folder(load, name):
    with pytest.raises(InputError, match=r"cannot be a folder|placeholders"):
        load("draws: 100", name=name)


def test_an_input_among_the_results_is_refused(load, tmp_path):
    (tmp_path / "results" / "lake").mkdir(parents=True)
    (tmp_path / "results" / "lake" / "simulated.parquet").touch()
    with pytest.raises(InputError, match="may overwrite its input"):
        load("draws: 100", start="kind: field, data: results/lake/simulated.parquet")


def test_the_generated_reference_is_current(root):
    """`make reference` renews it."""
    assert (root / "config" / "README.md").read_text(encoding="utf-8") == reference()
    assert (root / "config" / "schema.json").read_text(encoding="utf-8") == schema()


def test_the_conda_environment_has_the_projects_dependencies(root):
    *conda, pip = yaml.safe_load((root / "envs" / "stochflow.yaml").read_text())["dependencies"]
    listed = {entry.replace("-base", "") for entry in conda + pip["pip"]}
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    assert set(project["dependencies"]) <= listed


def test_code_is_tracked_by_the_steps_that_use_it(root):
    def modules(script):
        return {path.name for path in planning.sources(root / "scripts" / "field" / script)}

    assert {"figures.py", "style.py"} <= modules("draw_field.py")
    assert {"report.html", "findings.py"} <= modules("report_field.py")
    assert {"polynomials.py", "monomials.py", "parallel.py"} <= modules("sample_field.py")
    for script in (root / "scripts" / "field").glob("*.py"):
        assert ("figures.py" in modules(script.name)) == (script.stem == "draw_field")
