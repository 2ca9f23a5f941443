"""stochflow away from its checkout: from a wheel, from a git URL, and as a Snakemake module."""

import subprocess
import sys
import tarfile

import pytest
import yaml

MODULE = """
from stochflow.planning import SNAKEFILE

configfile: "config.yaml"

module uq:
    snakefile: str(SNAKEFILE)
    config: config["uncertainty"]

use rule * from uq as uq_*

rule count:
    default_target: True
    input: "out/study/samples.parquet"
    output: "{field}.txt".replace("{field}", "rows")
    run: Path(output[0]).write_text(str(len(__import__("pandas").read_parquet(input[0]))))

rule own:
    output: "{field}.own"
    shell: "false"

onerror:
    uq.explain_failure()
"""


def call(*command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def uv(root):
    return root / ".uv" / "bin" / "uv"


@pytest.fixture(scope="module")
def home(uv, root, tmp_path_factory):
    """A new environment with the wheel, built through the source archive, and what it asks for."""
    home = tmp_path_factory.mktemp("home")
    call(uv, "build", "--python", sys.executable, "--out-dir", home, folder=root)
    pins = call(uv, "export", "--frozen", "--no-hashes", "--no-emit-project", folder=root)
    (home / "pins.txt").write_text(pins)
    call(uv, "venv", "--python", sys.executable, folder=home)
    wheel = next(home.glob("*.whl"))
    call(uv, "pip", "install", "--python", ".venv", "-c", "pins.txt", wheel, folder=home)
    return home


@pytest.fixture
def project(project, home):
    project.programs = home / ".venv" / "bin"
    return project


@pytest.mark.parametrize(
    ("kind", "study", "table", "rows"),
    [
        ("field", "chain", "realizations", 200),
        ("homogenization", "alloy", "specimens", 36),
        ("deconvolution", "nights", "episodes", 3),
        ("dynamics", "frame_by_frfs", "response", 300),
        ("propagation", "ishigami", "samples", 2048),
        ("surrogate", "queue", "predictions", 10),
        ("calibration", "crack", "samples", 10_000),
        ("design", "drift", "designs", 15),
    ],
)
def test_init_writes_a_config_that_runs_and_never_overwrites(project, kind, study, table, rows):
    assert project.command("stochflow", "init", kind).returncode == 0
    assert f"{kind}.yaml exists already" in project.command("stochflow", "init", kind).stdout
    (project.folder / f"{kind}.yaml").rename(project.folder / "config.yaml")
    project.make(table, study=study)
    assert len(project.table(table, study)) == rows


def test_a_git_url_installs_the_same_files_and_they_run(uv, home, project):
    def installed():
        package = next(home.glob(".venv/lib/*/site-packages/stochflow"))
        files = (path for path in package.rglob("*.*") if path.suffix != ".pyc" and path.is_file())
        return {path: path.read_bytes() for path in files}

    with tarfile.open(next(home.glob("*.tar.gz"))) as archive:
        archive.extractall(home / "source", filter="data")
    source, from_wheel = next((home / "source").iterdir()), installed()
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in ["init"], ["add", "."], [*author, "commit", "--message", "All"]:
        call("git", *words, folder=source)
    call(uv, "pip", "uninstall", "--python", ".venv", "stochflow", folder=home)
    call(uv, "pip", "install", "--python", ".venv", f"git+{source.as_uri()}", folder=home)
    assert installed() == from_wheel
    project.command("stochflow", "init", "surrogate")
    assert project.command("stochflow", "run", "surrogate.yaml").returncode == 0
    assert project.summary("queue")["passed"]


def test_the_workflow_is_a_module_of_another(project):
    def run(*flags, **keys):
        study = {"kind": "field", "data": {"simulate": "lognormal_field", "rows": 200}, **keys}
        config = {"theirs": 1, "uncertainty": {"results_dir": "out", "studies": {"study": study}}}
        (project.folder / "config.yaml").write_text(yaml.safe_dump(config))
        return project.command("snakemake", "--cores", 2, *flags)

    (project.folder / "Snakefile").write_text(MODULE)
    result = run(density="marginals", draws=3000)
    assert result.returncode == 0, result.stdout
    assert (project.folder / "rows.txt").read_text() == "3000"
    planned = run("--dry-run", "uq_all").stdout
    assert "uq_report_field" in planned
    assert "study.own" not in planned
    assert "Error: study 'study': " in run(columns="nowhere").stdout
