"""Sharing numbered blocks of work among MPI ranks.

A block's result depends on its number alone, so no table depends on the number of ranks. Scripts
run under `python -m mpi4py`, which ends every rank when one fails.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from mpi4py import MPI
from mpi4py.util import pkl5

from stochflow.errors import InputError
from stochflow.runtime.files import atomic, partial
from stochflow.runtime.step import Step

T = TypeVar("T")
WORLD = pkl5.Intracomm(MPI.COMM_WORLD)  # sends large arrays without copies, and past 2 GB
IS_ROOT = WORLD.rank == 0


def share(step: Step, work: Callable[[int], T], count: int, per_round: int = 1) -> Iterator[T]:
    """work(0) … work(count − 1) on every rank, in order, holding one round of results at a time.

    Ranks wait for each other after `per_round` blocks each: more even out unequal blocks.
    A block's refusal is raised on every rank too, so the first one is the same for any number.
    """

    def attempt(block: int) -> T | InputError:
        try:
            return work(block)
        except InputError as error:
            return error

    def results() -> Iterator[T]:
        for first in range(0, count, WORLD.size * per_round):
            blocks = range(first, min(first + WORLD.size * per_round, count))
            own = list(map(attempt, blocks[WORLD.rank :: WORLD.size]))
            ranks = [WORLD.bcast(own, root=rank) for rank in range(WORLD.size)]
            for place in range(len(blocks)):
                if isinstance(result := ranks[place % WORLD.size][place // WORLD.size], InputError):
                    raise result
                yield result

    if not IS_ROOT:
        return results()
    print(f"{count} blocks on {WORLD.size} ranks", file=sys.stderr)
    return step.progress(results(), count)


def write_parts(step: Step, folder: Path, write: Callable[[Path, int], None], count: int) -> None:
    """Have each block write its own part of a table, which appears when all have."""

    def write_part(block: int) -> None:
        write(partial(folder) / f"part-{block:07d}.parquet", block)

    with atomic(folder) if IS_ROOT else nullcontext():
        WORLD.barrier()
        for _ in share(step, write_part, count):
            pass
