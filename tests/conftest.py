import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import yaml
from hypothesis import settings

from stochflow.field.methods.simulate import lognormal_field

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # every step would compile what it imports

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SHARED = Path(os.environ.get("STOCHFLOW_DATA", ROOT.parent / "shared" / "data"))


def pytest_collection_modifyitems(items):
    """The slow files first, so that the workers finish together."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")


@pytest.fixture
def rng():
    return np.random.default_rng(2008)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def measured():
    """The path of a real record. These are not part of the project, so a test may skip."""

    def find(name):
        if not (SHARED / name).is_file():
            pytest.skip(f"{name} is not available")
        return (SHARED / name).resolve()

    return find


@pytest.fixture(scope="session")
def population():
    return lognormal_field(np.random.default_rng(0))


@pytest.fixture(scope="session")
def example(population):
    """The data of Das 2008, section 2.4."""
    return population.sample(1500, np.random.default_rng(1))


@dataclass
class Project:
    """A user's folder."""

    folder: Path
    programs: Path = BIN
    variables: dict = field(default_factory=dict)

    def command(self, program, *arguments):
        return subprocess.run(
            [self.programs / program, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
        )

    def configure(self, name="study", **keys):
        config = {"studies": {name: {"kind": "field", **keys}}}
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")

    def run(self, *flags, succeeds=True):
        result = self.command("stochflow", "run", "config.yaml", *flags)
        assert (result.returncode == 0) == succeeds, result.stdout
        return result.stdout

    def start(self, *flags, until):
        """A run in the background, once it has got so far."""
        command = [self.programs / "stochflow", "run", "config.yaml", *map(str, flags)]
        with (self.folder / "output.txt").open("w") as output:
            job = psutil.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        deadline = time.monotonic() + 300
        while not until():
            assert job.poll() is None, (self.folder / "output.txt").read_text("utf-8")
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return job

    def log(self, step, study="study"):
        return (self.folder / "results" / study / "logs" / f"{step}.log").read_text("utf-8")

    def make(self, *tables, cores=2, study="study"):
        """Without the figures, which take most of a small study's time."""
        return self.run(
            "--cores", cores, "--", *(f"results/{study}/{each}.parquet" for each in tables)
        )

    def table(self, name, study="study"):
        return pd.read_parquet(self.folder / "results" / study / f"{name}.parquet")

    def summary(self, study="study"):
        return json.loads((self.folder / "results" / study / "summary.json").read_text("utf-8"))

    def report(self, study="study"):
        return (self.folder / "results" / study / "report.html").read_text("utf-8")

    def stamps(self):
        """When each result was written."""
        entries = (self.folder / "results").glob("[!.]*/[!.]*")
        kept = (path for path in entries if path.name != "logs")
        return {path.name: path.stat().st_mtime_ns for path in kept}


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    return lambda: Project(tmp_path_factory.mktemp("my project é"))


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture
def again(finished, project):
    """A copy of the module's `finished` project."""
    shutil.copytree(finished.folder, project.folder, dirs_exist_ok=True)
    return project
