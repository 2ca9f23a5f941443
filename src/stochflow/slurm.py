"""What the workflow asks SLURM itself. Snakemake's plugin submits and watches the jobs."""

import re
import shutil
import subprocess
import time
from collections.abc import Collection, Iterable
from functools import cache
from math import inf
from pathlib import Path

from stochflow.cluster import Limits
from stochflow.errors import InputError

# Plain `srun` would start separate one-rank programs with the MPICH that is installed by default.
LAUNCHER = "srun --mpi=pmi2 --kill-on-bad-exit"


@cache
def is_present() -> bool:
    return shutil.which("sinfo") is not None


def _rows(*command: str) -> list[list[str]]:
    lines = subprocess.run([*command, "--noheader"], capture_output=True, text=True).stdout
    return [line.split("\t") for line in lines.splitlines()]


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
def limits(partition: str | None) -> Limits:
    """Of the named partition, or of the default one."""
    for name, cores, nodes, limit, mb in _rows("sinfo", "--format=%P\t%C\t%D\t%l\t%m"):
        if name.rstrip("*") == partition if partition else name.endswith("*"):
            node_mb = int(mb.rstrip("+"))  # 1 where the site does not count memory
            total = int(cores.rpartition("/")[2])
            return Limits(total, int(nodes), minutes(limit), node_mb if node_mb > 1 else inf)
    return Limits()


def refuse_unsafe_names(studies: Iterable[str]) -> None:
    """Snakemake puts a study's name into a shell command's list, and SLURM into a pattern."""
    for name in studies:
        if found := re.search("[\"$`%,]|^'|'$", name):
            raise InputError(
                f"study '{name}': a cluster's job cannot have {found[0]} in its name; rename it"
            )


def cancel_jobs(studies: Collection[str]) -> None:
    """End this user's jobs for these studies in this folder, and wait until they are gone."""
    while jobs := [
        job
        for job, folder, comment in _rows("squeue", "--me", "--format=%i\t%Z\t%k")
        if Path(folder) == Path.cwd() and comment.partition("_wildcards_")[2] in studies
    ]:
        subprocess.run(["scancel", *jobs], capture_output=True)
        time.sleep(1)
