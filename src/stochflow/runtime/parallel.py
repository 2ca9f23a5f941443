"""Sharing numbered blocks of work among MPI ranks.

A block's result depends on its number alone, so no table depends on the number of ranks.
"""

import itertools
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from stochflow.errors import InputError
from stochflow.runtime import packing, world
from stochflow.runtime.checkpoints import Checkpoints
from stochflow.runtime.files import atomic, partial
from stochflow.runtime.step import Step
from stochflow.runtime.tickets import Tickets

T = TypeVar("T")
IS_ROOT = world.RANK == 0
ROUND_SECONDS, ROUND_BYTES = 10, 8e6
_calls = itertools.count()


def _attempt(work: Callable[[int], T], block: int) -> T | InputError:
    try:
        return work(block)
    except InputError as error:
        return error


def _owner(block: int) -> int:
    """The turns rotate, or one rank would get all the long blocks where they alternate."""
    return (block + block // world.SIZE) % world.SIZE


def _next_round(results: list[Any], seconds: float) -> int:
    """Blocks for each rank. Ranks wait for each other after a round, so long ones even out unequal
    blocks, but every rank holds a round's results."""
    by_memory = ROUND_BYTES / world.SIZE / packing.size(results[-1])
    return max(int(min(ROUND_SECONDS / seconds * len(results), by_memory, 8 * len(results))), 1)


def _in_rounds(step: Step, kept: Checkpoints, work: Callable[[int], T], count: int) -> Iterator[T]:
    """A block's refusal is raised on every rank, so the first one is the same for any number."""
    tell, size, first, per_round = step.reporter(count), world.SIZE, 0, 1
    if IS_ROOT:
        print(f"{count} blocks on {size} ranks", file=sys.stderr)
    while blocks := range(first, min(first + size * per_round, count)):
        own, started = [], time.perf_counter()
        for block in (each for each in blocks if _owner(each) == world.RANK):
            own.append(_attempt(work, block))
            if isinstance(own[-1], InputError):
                break
            if IS_ROOT:
                tell(block + 1)
        seconds, ranks = time.perf_counter() - started, world.from_all(own)
        for block in blocks:
            if isinstance(result := ranks[_owner(block)][(block - first) // size], InputError):
                raise result
            yield result
        if (first := blocks.stop) < count and size > 1:
            per_round = world.broadcast(_next_round(own, seconds) if IS_ROOT else 0)
    if (reused := sum(world.from_all(kept.reused))) and IS_ROOT:
        print(f"{reused} of {count} blocks were kept from an earlier job", file=sys.stderr)


def share(
    step: Step,
    work: Callable[[int], T],
    count: int,
    regardless: Collection[str] = (),
) -> Iterator[T]:
    """work(0) … work(count − 1) on every rank, in order, holding one round of results at a time.

    Kept blocks serve again after a change in the settings named in `regardless`.
    """
    kept = Checkpoints(step, next(_calls), count, regardless)
    return _in_rounds(step, kept, lambda block: kept.result(block, work), count)


@contextmanager
def shared_folder(folder: Path) -> Iterator[Path]:
    """A place for all ranks to write in, which becomes the folder when the first rank leaves."""
    with atomic(folder) if IS_ROOT else nullcontext():
        if IS_ROOT:
            partial(folder).mkdir()
        world.meet()
        yield partial(folder)


def write_parts(
    step: Step,
    folder: Path,
    write: Callable[[Path, int], None],
    count: int,
    regardless: Collection[str] = (),
    keep: bool = True,
) -> None:
    """Have each block write its own part of a table, which appears when all have."""
    kept = Checkpoints(step, next(_calls), count, regardless)

    def write_part(block: int) -> None:
        path = partial(folder) / f"part-{block:07d}.parquet"
        if keep:
            kept.part(block, path, write)
        else:
            write(path, block)

    with shared_folder(folder):
        for _ in _in_rounds(step, kept, write_part, count):
            pass
        if IS_ROOT and len(list(partial(folder).glob("part-*"))) != count:
            raise InputError(f"another job is writing {folder}; end it, and run again")


_tickets = cache(Tickets)


def share_freely(step: Step, work: Callable[[int], T | None], count: int) -> dict[int, T]:
    """Each rank takes the next of work(0) … work(count − 1) as it falls free.

    Every rank gets the results that are not None, in order. After a refusal no more work starts.
    Work starts in order, so the first refusal is the same for any number of ranks.
    """
    tickets, tell = _tickets(step.cache / f"{step.name}.tickets"), step.reporter(count)
    if IS_ROOT:
        tickets.take(leaving=0)
    world.meet()
    own: dict[int, T | InputError] = {}
    while (task := tickets.take()) < count:
        if (result := _attempt(work, task)) is not None:
            own[task] = result
        if isinstance(result, InputError):
            tickets.take(leaving=count)
        elif IS_ROOT:
            tell(task + 1)
    world.meet()
    results = {}
    for task, result in sorted(item for each in world.from_all(own) for item in each.items()):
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
        world.meet()
        return world.broadcast(tasks)

    def spread(tasks: Sequence[Any]) -> list[T]:
        """A chain's step is one quick task, and waking the others would take far longer."""
        return follow(announce(tasks)) if len(tasks) > 1 else list(map(work, tasks))

    if IS_ROOT:
        print(f"Leading {world.SIZE} ranks", file=sys.stderr)
        main(spread)
        announce(None)
    else:
        while (tasks := announce(None)) is not None:
            with suppress(InputError):  # the leader decides what follows from it
                follow(tasks)
