"""A user's model as a function of the parameters, with a count of its runs."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from stochflow.design.methods.problem import Response
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime import world
from stochflow.runtime.models.outputs import Runs
from stochflow.runtime.models.runner import Runner
from stochflow.runtime.models.sharing import Evaluate, lead_runs
from stochflow.runtime.step import Step

T = TypeVar("T")
MOST_COMPONENTS = 5000
WORTH_KEEPING = 1e-3  # seconds per run


@dataclass
class Counted:
    runner: Runner
    is_program: bool
    candidates: int | None = None
    """How many outputs it must give, if it is the sensors' model."""
    names: list[str] = field(default_factory=list)
    runs: int = 0

    def __call__(self, points: Array) -> Array:
        """On this rank."""
        return self._values(self.runner(points))

    def seconds_per_run(self, points: Array) -> float:
        started = time.perf_counter()
        self(points)
        return (time.perf_counter() - started) / len(points)

    def on_all_ranks(self, step: Step, work: Callable[[Response], T]) -> T:
        """Every rank takes some of the runs that `work` asks for, and gets its result."""
        found = []

        def main(evaluate: Evaluate) -> None:
            result = work(lambda points: self._values(evaluate(points)))
            found.append((result, self.names, self.runs))

        lead_runs(step, self.runner, main, WORTH_KEEPING)
        ((result, self.names, self.runs),) = world.broadcast(found)
        return result

    def _values(self, runs: Runs) -> Array:
        count, label = len(runs.names), self.runner.solver.label
        if self.candidates not in (None, count):
            raise InputError(
                f"{label} gives {count} outputs for {self.candidates} candidates; return one "
                "reading per row of `candidates`, with shape (draws, candidates)"
            )
        if not self.candidates and count > MOST_COMPONENTS:
            raise InputError(
                f"{label} gives {count:,} outputs, and a prediction is limited to "
                f"{MOST_COMPONENTS:,}; predict at fewer `targets`"
            )
        self.names, self.runs = runs.names, self.runs + len(runs.values)
        return runs.values
