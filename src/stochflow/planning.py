"""What the rules need to know: each job's command, and what must change for it to run again.

Snakemake imports this at every start, so it imports no numerical library.
"""

import hashlib
import json
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, Self

from stochflow import warm
from stochflow.config import Config
from stochflow.runtime.signs import RANKS_VARIABLE, STUDY_VARIABLE, VARIABLES

PACKAGE = Path(__file__).parent
IMPORT = re.compile(r"^\s*from stochflow([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def workflow_root() -> Path:
    """The folder that holds workflow/ and scripts/: the checkout, or the copy in a wheel."""
    checkout = PACKAGE.parents[1]
    return checkout if (checkout / "workflow" / "Snakefile").is_file() else PACKAGE / "bundle"


SNAKEFILE = workflow_root() / "workflow" / "Snakefile"


@cache
def _files_of(module: str) -> list[Path]:
    base = PACKAGE.joinpath(*module.split("."))
    return [file for file in map(base.with_suffix, (".py", ".html")) if file.is_file()]


@cache
def _imported(source: Path) -> list[Path]:
    return [
        file
        for module, names in IMPORT.findall(_content(source).decode())
        for name in ([""] if _files_of(module) else re.findall(r"\w+", names))
        for file in _files_of(f"{module}.{name}" if name else module)
    ]


def sources(script: Path) -> list[Path]:
    """A script and all that it imports from this package, which Snakemake cannot see."""
    files, seen = [script], {script}
    for file in files:
        files += [other for other in dict.fromkeys(_imported(file)) if other not in seen]
        seen.update(_imported(file))
    return files


@cache
def _content(source: Path) -> bytes:
    return source.read_bytes()


@cache
def code_fingerprint(script: Path) -> str:
    return hashlib.sha256(b"".join(map(_content, sources(script)))).hexdigest()


def job_text(config: Config, study: str, script: Path, keys: set[str], seeded: bool) -> str:
    """A job as its script receives it, with the given settings only."""
    settings = config.studies[study].model_dump(mode="json", include=keys) if keys else {}
    return json.dumps(
        {
            "study": study,
            "name": script.stem,
            "code": code_fingerprint(script),
            "settings": settings,
            "seed": config.seed if seeded else None,
        }
    )


def files_text(inputs: Mapping[str, Any], outputs: Mapping[str, Any], folder: Path) -> str:
    files = {"inputs": dict(inputs.items()), "outputs": dict(outputs.items())}
    return json.dumps(files | {"cache": str(folder / ".cache")})


@dataclass(frozen=True)
class Programs:
    """Those that start a step."""

    python: list[str]
    mpiexec: str
    variables: str = ""

    @classmethod
    def installed(cls, is_warm: bool) -> Self:
        mpiexec = shutil.which("mpiexec", path=Path(sys.executable).parent) or "mpiexec"
        return cls(warm.CLIENT if is_warm else [sys.executable, "-P"], shlex.quote(mpiexec))

    @classmethod
    def in_conda(cls, state: Path) -> Self:
        """The environment's own, with this package and nothing that is installed beside it."""
        folder = state.resolve() / "stochflow" / hashlib.sha256(bytes(PACKAGE)).hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        record = next(each for each in metadata.files("stochflow") or [] if each.name == "METADATA")
        for path in PACKAGE, Path(record.locate()).parent:
            with suppress(FileExistsError):
                (folder / path.name).symlink_to(path)
        return cls(["python", "-P"], "mpiexec", f"PYTHONPATH={shlex.quote(str(folder))}")

    def command(self, script: Path, folder: Path, ranks: int, cores: int, launcher: str) -> str:
        """The start of a job's command."""
        mark = f"{STUDY_VARIABLE}={shlex.quote(str(folder.resolve()))}"
        settings = VARIABLES | {RANKS_VARIABLE: ranks}
        variables = " ".join(
            [*(f"{key}={value}" for key, value in settings.items()), self.variables]
        )
        # Not every launcher passes the environment on, and srun does not inherit the job's cores.
        start = f"SRUN_CPUS_PER_TASK={cores} {launcher} -n {ranks} env" if ranks > 1 else ""
        return f"{mark} {start} {variables} {shlex.join([*self.python, str(script)])}"
