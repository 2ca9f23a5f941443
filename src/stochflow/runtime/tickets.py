"""A counter that processes share through a file.

MPI's own one-sided counter answers only while its owner is inside MPI, so every rank would wait
for the first one's solver. Where a file system's locks do not reach across nodes, a number may be
given out twice, but none is passed over.
"""

import fcntl
import os
from pathlib import Path


class Tickets:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.file = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)

    def take(self, leaving: int | None = None) -> int:
        """The number that is up. The next one is one more, or `leaving`."""
        fcntl.lockf(self.file, fcntl.LOCK_EX)
        try:
            number = int.from_bytes(os.pread(self.file, 8, 0))
            os.pwrite(self.file, (number + 1 if leaving is None else leaving).to_bytes(8), 0)
        finally:
            fcntl.lockf(self.file, fcntl.LOCK_UN)
        return number
