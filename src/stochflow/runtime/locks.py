"""Clearing the lock that a killed Snakemake leaves, once no run is alive in the folder.

Every run holds a shared lock of the operating system's, which ends with the process.
"""

import fcntl
import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def clear_stale_locks(state: Path, study_folders: Sequence[str]) -> None:
    """Only those on these studies, left on this machine: locks may not reach to another."""
    state.mkdir(exist_ok=True)
    alive = os.open(state / "stochflow.alive", os.O_RDWR | os.O_CREAT, 0o666)
    host = socket.gethostname().encode()
    with suppress(OSError):  # another run is alive, or the file system has no locks
        fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.pread(alive, 1000, 0) == host:
            for outputs in state.glob("locks/*.output.lock"):
                files = outputs.read_text("utf-8").splitlines()
                if any(file.startswith(tuple(study_folders)) for file in files):
                    outputs.with_name(outputs.name.replace("output", "input")).unlink(True)
                    outputs.unlink()
        if not any(state.glob("locks/*")):
            os.ftruncate(alive, os.pwrite(alive, host, 0))
    with suppress(OSError):
        fcntl.flock(alive, fcntl.LOCK_SH)
