"""What the workflow asks SLURM itself. Snakemake's plugin submits and watches the jobs."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path

from stochflow.cluster import Limits, Node
from stochflow.errors import InputError

# Plain `srun` would start separate one-rank programs with the MPICH that is installed by default.
LAUNCHER = "srun --mpi=pmi2 --kill-on-bad-exit"
OUT_OF_SERVICE = "down", "drain", "drng", "fail", "futr", "inval", "maint", "unk"
PATIENCE_SECONDS = 120


@cache
def is_present() -> bool:
    return shutil.which("sinfo") is not None


def _rows(*command: str) -> list[list[str]]:
    answer = subprocess.run([*command, "--noheader"], capture_output=True, text=True)
    if answer.returncode:
        said = " ".join(answer.stderr.splitlines()[-1:])
        raise InputError(f"SLURM does not answer ({said}); run again when it does")
    return [line.split("\t") for line in answer.stdout.splitlines()]


def minutes(limit: str) -> float:
    """
    >>> minutes("30:00"), minutes("2-12:00:00"), minutes("infinite")
    (30, 3600, inf)
    """
    if not (found := re.fullmatch(r"(?:(\d+)-)?(?:(\d+):)?(\d+):\d+", limit)):
        return inf
    days, hours, rest = map(int, found.groups("0"))
    return (days * 24 + hours) * 60 + rest


@cache
def limits(partitions: str | None) -> Limits:
    """Of the first of the named partitions, or of the default one."""
    wanted = (partitions or "").partition(",")[0]
    with suppress(InputError):  # sbatch will say what is wrong
        rows = [
            row
            for name, state, *row in _rows("sinfo", "--Node", "--format=%P\t%t\t%c\t%m\t%l")
            if (name.rstrip("*") == wanted if wanted else name.endswith("*"))
            if not state.startswith(OUT_OF_SERVICE)
        ]
        # A node has 1 MB where the site does not count memory.
        if nodes := [Node(int(cores), inf if mb == "1" else int(mb)) for cores, mb, _ in rows]:
            return Limits(nodes, minutes(rows[0][2]))
    return Limits()


@cache
def granted_ranks() -> int | None:
    """Within a job. The plugin drops the variable that would tell."""
    job = os.environ.get("SLURM_JOB_ID")
    return int(_rows("squeue", f"--jobs={job}", "--Format=NumTasks")[0][0]) if job else None


def refuse_unsafe_names(studies: Iterable[str]) -> None:
    """Snakemake puts a study's name into a shell command's list, and SLURM into a pattern."""
    for name in studies:
        if found := re.search("[\"$`%,]|^'|'$", name):
            raise InputError(
                f"study '{name}': a cluster's job cannot have {found[0]} in its name; rename it"
            )


def cancel_jobs(studies: Collection[str]) -> None:
    """End this user's jobs for these studies in this folder, and wait until they are gone."""
    for _ in range(PATIENCE_SECONDS):
        jobs = [
            job
            for job, folder, comment in _rows("squeue", "--me", "--format=%i\t%Z\t%k")
            if Path(folder) == Path.cwd() and comment.partition("_wildcards_")[2] in studies
        ]
        if not jobs:
            return
        subprocess.run(["scancel", *jobs], capture_output=True)
        time.sleep(1)
    raise InputError(f"job {jobs[0]} of a killed run does not end; run again once it has")
