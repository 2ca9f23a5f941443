"""What the rules need to know: each job's command, and what must change for it to run again.

Snakemake imports this at every start, so it imports no numerical library.
"""

import hashlib
import json
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from stochflow.config import Config
from stochflow.errors import ERROR_MARK, QUOTE_MARK
from stochflow.runtime.models.trail import unended_runs

PACKAGE = Path(__file__).parent
IMPORT = re.compile(r"^\s*from stochflow([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
RECORDED_ERROR = re.compile(rf"(?<!\w){ERROR_MARK}study '.*(\n{re.escape(QUOTE_MARK)}.*)*")
# What faulthandler writes when compiled code in a user's model cannot be stopped, or crashes.
# Several ranks' words may be interleaved.
SIGNALS = "Segmentation fault|Aborted|Bus error|Floating.point exception|Illegal instruction"
FATAL_ERROR = re.compile(rf"(Timeout \([\d:.]+\)!)|Fatal Python error: .*?({SIGNALS})", re.DOTALL)
# Ranks get a core each, and sums must not depend on how a library splits them among threads.
ONE_THREAD = "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1"
# glibc would hand freed arrays back to the system, and ranks then lose a quarter to page faults.
KEEP_MEMORY = "MALLOC_MMAP_THRESHOLD_=33554432 MALLOC_TRIM_THRESHOLD_=134217728"


def workflow_root() -> Path:
    """The folder that holds workflow/ and scripts/: the checkout, or the copy in a wheel."""
    checkout = PACKAGE.parents[1]
    return checkout if (checkout / "workflow" / "Snakefile").is_file() else PACKAGE / "bundle"


@cache
def _imported(source: Path) -> list[Path]:
    files = []
    for module, names in IMPORT.findall(_content(source).decode()):
        base = PACKAGE.joinpath(*module.split("."))
        files += [base.with_suffix(".py"), base.with_suffix(".html")]
        files += [base / f"{name}.py" for name in re.findall(r"\w+", names)]
    return [file for file in files if file.is_file()]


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


def job_text(config: Config, study: str, name: str, keys: set[str], seeded: bool) -> str:
    """A job as its script receives it, with the given settings only."""
    settings = config.studies[study].model_dump(mode="json", include=keys) if keys else {}
    return json.dumps(
        {
            "study": study,
            "name": name,
            "settings": settings,
            "seed": config.seed if seeded else None,
        }
    )


def files_text(inputs: Mapping[str, Any], outputs: Mapping[str, Any], folder: str) -> str:
    files = {"inputs": dict(inputs.items()), "outputs": dict(outputs.items())}
    return json.dumps(files | {"cache": f"{folder}/.cache"})


def launcher(script: Path, ranks: int | None) -> str:
    """The start of a job's command; `ranks` is None for a step that does not use MPI."""
    words = [sys.executable, "-P", str(script)]
    if ranks is not None:
        mpiexec = shutil.which("mpiexec", path=Path(sys.executable).parent) or "mpiexec"
        words = [mpiexec, "-n", str(ranks), sys.executable, "-P", "-m", "mpi4py", str(script)]
    return f"{ONE_THREAD} {KEEP_MEMORY} {shlex.join(words)}"


def recorded_errors(results: Path, since: float) -> dict[str, str]:
    """By study, the first error that its failed jobs left in their logs."""
    sentences: dict[str, str] = {}
    for written, log in sorted((log.stat().st_mtime, log) for log in results.glob("*/logs/*.log")):
        text, study = log.read_text("utf-8", "replace") if written >= since else "", log.parts[-3]
        if error := RECORDED_ERROR.search(text):
            sentences.setdefault(study, error[0])
        elif fatal := FATAL_ERROR.search(text):
            cause = "hung past its `timeout`" if fatal[1] else f"crashed ({fatal[2]})"
            sentences.setdefault(
                study, f"{ERROR_MARK}study '{study}': the model {cause}; {log} shows where."
            )
    return sentences


def last_words(results: Path, studies: Iterable[str], since: float) -> list[str]:
    """Once all jobs are over: their errors, and the runs during which a process ended."""
    sentences = recorded_errors(results, since)
    for study in studies:
        if runs := unended_runs(results / study / ".cache", since):
            ended = (
                f"{ERROR_MARK}study '{study}': the process ended within the model; see its logs."
            )
            if not (sentence := sentences.get(study, ended)).endswith(("shows where.", "logs.")):
                continue
            sentences[study] = "".join(
                [sentence, *(f"\n{QUOTE_MARK}Under way: {run}" for run in runs[:8])]
            )
    return list(sentences.values())
