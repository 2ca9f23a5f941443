"""Tidying up after a killed Snakemake.

Every run leaves a record, and holds the operating system's lock on it, which ends with the process.
A record from this machine that nobody holds is therefore that of a run that was killed.
"""

import atexit
import fcntl
import json
import socket
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from stochflow import slurm
from stochflow.errors import InputError
from stochflow.runtime.files import atomic, remove
from stochflow.runtime.signs import STUDY_VARIABLE

PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Run:
    record: Path
    started: float
    folders: list[Path]
    has_queued: bool
    is_here: bool
    is_dead: bool

    @classmethod
    def read(cls, record: Path) -> "Run":
        with record.open("r+", encoding="utf-8") as file:
            host, folders, has_queued = json.load(file)
            is_here, is_dead = host == socket.gethostname(), False
            with suppress(OSError):  # its owner is alive, or the file system has no locks
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_dead = is_here  # a lock may not reach another machine
        started = record.stat().st_mtime
        return cls(record, started, list(map(Path, folders)), has_queued, is_here, is_dead)

    def owns(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.folders))


def recover(state: Path, folders: Collection[Path], may_queue: bool) -> None:
    """Clear what killed runs left in these folders, and leave this run's own record."""
    runs = []
    for record in state.glob("stochflow/runs/*.json"):
        with suppress(OSError, ValueError):  # its run has just ended
            runs.append(Run.read(record))
    for run in runs:
        rivals = [each for each in runs if not each.is_dead and any(map(run.owns, each.folders))]
        is_superseded = any(each.is_here or each.started > run.started for each in rivals)
        if run.is_dead and any(map(run.owns, folders)) and not is_superseded:
            _clear(run, state)
    with suppress(OSError):  # a full disk must not keep a finished run from being looked at
        _leave_record(state / "stochflow" / "runs" / f"{uuid4().hex}.json", folders, may_queue)


def _leave_record(record: Path, folders: Collection[Path], may_queue: bool) -> None:
    with atomic(record) as scratch:
        file = scratch.open("w", encoding="utf-8")
        atexit.register(file.close)
        atexit.register(remove, record)
        json.dump([socket.gethostname(), list(map(str, folders)), may_queue], file)
        file.flush()
        fcntl.flock(file, fcntl.LOCK_EX)


def _clear(run: Run, state: Path) -> None:
    # Jobs outlive a killed Snakemake, and would write to the same files as the new ones.
    _end_processes({str(folder.resolve()) for folder in run.folders})
    if run.has_queued and slurm.is_present():
        slurm.cancel_jobs([folder.name for folder in run.folders])
    for lock in state.glob("locks/*.output.lock"):
        outputs = [Path(line) for line in lock.read_text("utf-8", "replace").splitlines()]
        if lock.stat().st_mtime < run.started or not any(map(run.owns, outputs)):
            continue
        # Snakemake marks a job incomplete only after it has deleted the job's old outputs.
        for path in filter(run.owns, outputs):
            if path.is_dir() and not (path / ".snakemake_timestamp").exists():
                remove(path)
        remove(lock.with_name(lock.name.replace("output", "input")))
        remove(lock)
    remove(run.record)


def _end_processes(folders: Collection[str]) -> None:
    import psutil  # slow to import

    for _ in range(10 * PATIENCE_SECONDS):
        leftovers = [
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get(STUDY_VARIABLE) in folders
        ]
        if not leftovers:
            return
        for process in leftovers:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(leftovers, timeout=0.1)
    raise InputError(
        f"process {leftovers[0].pid} of a killed run does not end; run again once it has"
    )
