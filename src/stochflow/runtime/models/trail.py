"""Which run a process is in, on disk: compiled code may end the process without a word."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

TRAILS = "running"


class Trail:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.file = os.open(folder / uuid4().hex, os.O_WRONLY | os.O_CREAT, 0o666)

    @contextmanager
    def within(self, run: str) -> Iterator[None]:
        os.pwrite(self.file, f"{run}\n".encode(), 0)
        try:
            yield
        finally:
            os.pwrite(self.file, b"\n", 0)


def unended_runs(cache: Path, since: float) -> list[str]:
    """Read once the jobs are over. The trails are removed."""
    runs = []
    for file in sorted((cache / TRAILS).glob("*")):
        if file.stat().st_mtime >= since:
            runs.append(file.read_text("utf-8", "replace").partition("\n")[0])
        file.unlink()
    return list(filter(None, runs))
