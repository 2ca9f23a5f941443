"""Tidying up after a killed Snakemake, once no run is alive in the folder.

Every run holds a shared lock of the operating system's, which ends with the process.
"""

import fcntl
import os
import socket
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from stochflow import slurm
from stochflow.runtime.files import remove
from stochflow.runtime.signs import STUDY_VARIABLE


def recover(state: Path, folders: Collection[Path]) -> None:
    """Clear locks on these studies that were left on this machine: ours may not reach another."""
    alive = None
    with suppress(OSError):  # another run is alive, or the file system has no locks
        state.mkdir(exist_ok=True)
        alive = os.open(state / "stochflow.alive", os.O_RDWR | os.O_CREAT, 0o666)
        fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
        host = socket.gethostname().encode()
        if os.pread(alive, 1000, 0) == host:
            for lock in state.glob("locks/*.output.lock"):
                _clear(lock, folders)
        if not any(state.glob("locks/*")):
            os.ftruncate(alive, os.pwrite(alive, host, 0))
    if alive is not None:
        with suppress(OSError):
            fcntl.flock(alive, fcntl.LOCK_SH)


def _clear(lock: Path, folders: Collection[Path]) -> None:
    outputs = [Path(line) for line in lock.read_text("utf-8", "replace").splitlines()]
    locked = [each for each in folders if any(path.is_relative_to(each) for path in outputs)]
    if not locked:
        return
    # Jobs outlive a killed Snakemake, and would write to the same files as the new ones.
    _end_processes({str(folder.resolve()) for folder in locked})
    if slurm.is_present():
        slurm.cancel_jobs([folder.name for folder in locked])
    for path in outputs:  # Snakemake marks a job incomplete only after deleting its old outputs
        is_ours = any(map(path.is_relative_to, locked))
        if is_ours and path.is_dir() and not (path / ".snakemake_timestamp").exists():
            remove(path)
    lock.with_name(lock.name.replace("output", "input")).unlink(missing_ok=True)
    lock.unlink()


def _end_processes(folders: Collection[str]) -> None:
    import psutil  # slow to import

    while leftovers := [
        process
        for process in psutil.process_iter(["environ"])
        if (process.info["environ"] or {}).get(STUDY_VARIABLE) in folders
    ]:
        for process in leftovers:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(leftovers, timeout=0.1)
