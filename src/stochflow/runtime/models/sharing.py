"""Running a model on all MPI ranks, and never twice at one point."""

import time
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Protocol

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.runtime import parallel
from stochflow.runtime.models.journal import Shelf
from stochflow.runtime.models.outputs import Runs, merged
from stochflow.runtime.step import Step

Evaluate = Callable[[Array], Runs]


class Runnable(Protocol):
    """A `Runner`, or several that work as one."""

    @property
    def batch(self) -> int: ...
    @property
    def cache(self) -> Path: ...
    def __call__(self, points: Array) -> Runs: ...


def run_and_keep(
    runner: Runnable, shelf: Shelf, rows: Array, points: Array, worth: float = 0
) -> Runs:
    """Runs that took under `worth` seconds each are not kept. Nor are failed ones, whose cause
    may pass."""
    started = time.perf_counter()
    runs = runner(points)
    if time.perf_counter() - started >= worth * len(rows) and len(runs.failures) < len(rows):
        good = [k for k in range(len(rows)) if k not in runs.failures] if runs.failures else ...
        shelf.add(rows[good], points[good], Runs(runs.names, runs.values[good]))
    return runs


def lead_runs(
    step: Step,
    runner: Runnable,
    main: Callable[[Evaluate], None],
    worth_keeping: float = 0.0,
    digest: Callable[[Array, Runs], Array] | None = None,
) -> None:
    """Run `main` on the first rank, with a function that runs the model on all ranks.

    Calls are numbered, so a seeded `main` that starts again finds its finished runs, and resumes.
    Points may end with columns that the model does not see. `digest(points, runs)` gives a row per
    run in place of the outputs, such as a likelihood, and is worked out where the model ran.
    """
    calls = count()

    @lru_cache(1)
    def shelf(call: int, width: int) -> Shelf:
        return Shelf(runner.cache / step.name / f"{call}x{width}")

    def digested(points: Array, runs: Runs) -> Runs:
        if digest and runs.names:
            return Runs(runs.names, digest(points, runs).reshape(len(points), -1), runs.failures)
        return runs

    def work(task: tuple[int, Array, Array]) -> Runs:
        call, rows, points = task
        own = shelf(call, points.shape[1])
        return digested(points, run_and_keep(runner, own, rows, points, worth_keeping))

    def leader(spread: Callable[[list[tuple[int, Array, Array]]], list[Runs]]) -> None:
        def evaluate(points: Array) -> Runs:
            call = next(calls)
            found = shelf(call, points.shape[1]).find(points)
            parts = [(rows, digested(points[rows], runs)) for rows, runs in found]
            left = unfinished(found, len(points))
            batches = [left[k : k + runner.batch] for k in range(0, len(left), runner.batch)]
            results = spread([(call, rows, points[rows]) for rows in batches])
            return merged([*parts, *zip(batches, results, strict=True)], len(points))

        main(evaluate)

    parallel.lead(step, work, leader)


def unfinished(found: list[tuple[Array, Runs]], count: int) -> Array:
    is_left = np.ones(count, dtype=bool)
    for rows, _ in found:
        is_left[rows] = False
    return np.flatnonzero(is_left)
