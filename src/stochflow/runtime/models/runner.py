"""Running a model at points: filling its arguments by name, and dealing with failed runs."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.models.outputs import (
    RunError,
    Runs,
    RunTimeoutError,
    as_runs,
    merged,
    same_outputs,
)
from stochflow.runtime.models.trail import Trail

SHOWN_PARAMETERS = 20


class Solver(Protocol):
    label: str
    takes_any: bool

    @property
    def arguments(self) -> Sequence[str]: ...
    @property
    def optional(self) -> Sequence[str]: ...
    def __call__(self, arguments: Mapping[str, Any]) -> Any: ...


@dataclass(frozen=True)
class Runner:
    solver: Solver
    columns: Mapping[str, int | slice]
    """For an argument that varies, its place in a point."""
    constants: Mapping[str, float]
    data: Mapping[str, Array]
    vectorized: bool
    batch: int
    """Runs that go together in one call."""
    on_failure: str | None
    """None in a kind that has no such choice."""
    allows_nonfinite: bool
    trail: Trail | None
    cache: Path
    """A folder that is this model's alone, as it is now."""
    _first_outputs: list[str] = field(default_factory=list, init=False)

    @property
    def skips(self) -> bool:
        return self.on_failure == "skip"

    def __call__(self, points: Array) -> Runs:
        """On this rank. A failed run raises an InputError, unless failures are skipped."""
        if len(points) <= self.batch:
            return self._checked(points)
        batches = np.split(np.arange(len(points)), range(self.batch, len(points), self.batch))
        return merged([(rows, self._checked(points[rows])) for rows in batches], len(points))

    def _checked(self, points: Array) -> Runs:
        runs = self._attempt(points)
        if not self.allows_nonfinite and not np.isfinite(runs.values).all():
            for row in np.flatnonzero(~np.isfinite(runs.values).all(axis=1)).tolist():
                name = runs.names[np.isfinite(runs.values[row]).argmin()]
                runs.failures.setdefault(
                    row, self._failure(points[[row]], f"its output '{name}' is not finite")
                )
        if runs.failures:
            values = runs.values.copy()
            values[list(runs.failures)] = np.nan
            return Runs(runs.names, values, runs.failures)
        return runs

    def _attempt(self, points: Array, is_part: bool = False) -> Runs:
        """Halves a call that fails, down to the runs that cause it."""
        try:
            with self.trail.within(self._which(points)) if self.trail else nullcontext():
                return self._alike(points, self._call(points))
        except RunError as error:
            if len(points) == 1 or (isinstance(error, RunTimeoutError) and not self.skips):
                text = self._failure(points, str(error), *getattr(error, "__notes__", []))
                return Runs([], np.empty((1, 0)), {0: text})
            account = str(error).partition("\n")[2]
        halves = np.array_split(np.arange(len(points)), 2)
        runs = merged([(rows, self._attempt(points[rows], True)) for rows in halves], len(points))
        if not runs.failures and not is_part and account:
            raise InputError(
                f"{self.solver.label} fails on many draws at once, but on none alone; set "
                f"`vectorized: false`, or write it for parameters of shape (draws, 1)\n{account}"
            )
        return runs

    def _call(self, points: Array) -> Runs:
        count = len(points)
        # Copies, because a model may change its arguments in place.
        arguments: dict[str, Any] = {name: column.copy() for name, column in self.data.items()}
        if not self.vectorized:
            for name, place in self.columns.items():
                own = points[0, place]
                arguments[name] = own.copy() if own.ndim else float(own)
            return as_runs(self.solver(arguments | dict(self.constants)), None)
        arguments |= {
            name: points[:, place].reshape(count, -1).copy() for name, place in self.columns.items()
        }
        arguments |= {
            name: np.full((count, 1), value, float) for name, value in self.constants.items()
        }
        return as_runs(self.solver(arguments), count)

    def _alike(self, points: Array, runs: Runs) -> Runs:
        if not self._first_outputs:
            self._refuse_squares(points, runs)
            self._first_outputs.extend(runs.names)
        same_outputs(self._first_outputs, runs.names, lambda: self._which(points))
        return runs

    def _refuse_squares(self, points: Array, runs: Runs) -> None:
        """Shapes (draws,) and (draws, 1) broadcast to a square, with no error."""
        if len(runs.names) >= len(points) > 1 and len(self._call(points[:1]).names) != len(
            runs.names
        ):
            raise InputError(
                f"the output of {self.solver.label} has shape {runs.values.shape} for "
                f"{len(points)} draws, and grows with them both ways; parameters have shape "
                "(draws, 1), so keep that of every term, as in inputs[:, [0]]"
            )

    def _failure(self, points: Array, cause: str, *notes: str) -> str:
        if self.skips:
            return cause
        first, _, output = cause.partition("\n")
        remedy = "; mend the model or narrow the parameters" + ", or set `on_failure: skip`" * bool(
            self.on_failure
        )
        lines = [f"{self._which(points)} failed: {first}{remedy}", output, *notes]
        raise InputError("\n".join(filter(None, lines)))

    def _which(self, points: Array) -> str:
        which = "the run" if len(points) == 1 else f"a call of {len(points)} runs, the first"
        return f"{which} with {self.describe(points[0])}"

    def describe(self, point: Array) -> str:
        values = [
            f"{name} = {point[place].item()!r}"
            if isinstance(place, int)
            else f"{name} = [{', '.join(f'{each:.6g}' for each in point[place][:3])}, …]"
            for name, place in list(self.columns.items())[:SHOWN_PARAMETERS]
        ]
        return ", ".join(values) + ", …" * (len(self.columns) > SHOWN_PARAMETERS)
