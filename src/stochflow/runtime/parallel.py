"""Sharing numbered blocks of work among MPI ranks.

A block's result depends on its number alone, so no table depends on the number of ranks. Scripts
run under `python -m mpi4py`, which ends every rank when one fails.
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from mpi4py import MPI
from mpi4py.util import pkl5

from stochflow.errors import InputError
from stochflow.runtime.files import atomic, partial
from stochflow.runtime.step import Step
from stochflow.runtime.tickets import Tickets

T = TypeVar("T")
WORLD = pkl5.Intracomm(MPI.COMM_WORLD)  # sends large arrays without copies, and past 2 GB
IS_ROOT = WORLD.rank == 0
SPIN_SECONDS, NAP_SECONDS = 0.05, 0.002


def _attempt(work: Callable[[int], T], block: int) -> T | InputError:
    try:
        return work(block)
    except InputError as error:
        return error


def share(step: Step, work: Callable[[int], T], count: int, per_round: int = 1) -> Iterator[T]:
    """work(0) … work(count − 1) on every rank, in order, holding one round of results at a time.

    Ranks wait for each other after `per_round` blocks each: more even out unequal blocks.
    A block's refusal is raised on every rank too, so the first one is the same for any number.
    """

    def results() -> Iterator[T]:
        for first in range(0, count, WORLD.size * per_round):
            blocks = range(first, min(first + WORLD.size * per_round, count))
            own = [_attempt(work, block) for block in blocks[WORLD.rank :: WORLD.size]]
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


def _meet() -> None:
    """A barrier. MPI's own spins, and would take a core from the solver that is waited for."""
    request, started = WORLD.Ibarrier(), time.monotonic()
    while not request.Test():
        if time.monotonic() - started > SPIN_SECONDS:
            time.sleep(NAP_SECONDS)


_tickets = cache(Tickets)


def share_freely(step: Step, work: Callable[[int], T | None], count: int) -> dict[int, T]:
    """Each rank takes the next of work(0) … work(count − 1) as it falls free.

    Every rank gets the results that are not None, in order. After a refusal no more work starts.
    Work starts in order, so the first refusal is the same for any number of ranks.
    """
    tickets, tell = _tickets(step.cache / f"{step.name}.tickets"), step.reporter(count)
    if IS_ROOT:
        tickets.take(leaving=0)
    WORLD.barrier()
    own: dict[int, T | InputError] = {}
    while (task := tickets.take()) < count:
        if (result := _attempt(work, task)) is not None:
            own[task] = result
        if isinstance(result, InputError):
            tickets.take(leaving=count)
        elif IS_ROOT:
            tell(task + 1)
    _meet()
    results = {}
    for task, result in sorted(item for each in WORLD.allgather(own) for item in each.items()):
        if isinstance(result, InputError):
            raise result
        results[task] = result
    return results


def lead(
    step: Step,
    work: Callable[[Any], T],
    main: Callable[[Callable[[Sequence[Any]], list[T]]], None],
) -> None:
    """Run `main` on the first rank alone. It gets a function that maps `work` over all ranks."""

    def follow(tasks: Sequence[Any]) -> list[T]:
        return list(share_freely(step, lambda task: work(tasks[task]), len(tasks)).values())

    def announce(tasks: Sequence[Any] | None) -> Any:
        _meet()
        return WORLD.bcast(tasks)

    if IS_ROOT:
        print(f"Leading {WORLD.size} ranks", file=sys.stderr)
        main(lambda tasks: follow(announce(tasks)))
        announce(None)
    else:
        while (tasks := announce(None)) is not None:
            with suppress(InputError):  # the leader decides what follows from it
                follow(tasks)
