"""What a model gives back, as a row of numbers per run under the outputs' names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stochflow.errors import InputError, listed
from stochflow.numerics.arrays import Array

LONE_OUTPUT = "value"


class RunError(Exception):
    """A run failed. The first line says how, and the others are its error output."""


class RunTimeoutError(RunError):
    def __init__(self, seconds: float, output: str = "") -> None:
        super().__init__(
            f"it was still running at its `timeout` of {seconds:g} s\n{output}".strip()
        )


@dataclass(frozen=True)
class Runs:
    names: list[str]
    """`NAME`, or `NAME@k` for entry k of an output with several. Empty if every run failed."""
    values: Array
    """A row per run, NaN for a failed one."""
    failures: dict[int, str] = field(default_factory=dict)
    """By row."""


def as_runs(result: Any, count: int | None) -> Runs:
    """From a model's result for `count` draws at once or, with None, for one plain draw."""
    is_named = isinstance(result, Mapping) or hasattr(result, "columns")  # as a DataFrame is
    named = dict(result.items()) if is_named else {LONE_OUTPUT: result}
    if result is None or not named:
        raise InputError("the model returned nothing; end it with `return` and its outputs")
    blocks = {str(name): _block(str(name), value, count) for name, value in named.items()}
    names = [each for name, block in blocks.items() for each in _names(name, block.shape[1])]
    first, *others = blocks.values()
    return Runs(names, np.hstack([first, *others]) if others else first)


def _names(name: str, width: int) -> list[str]:
    return [name] if width == 1 else [f"{name}@{k}" for k in range(width)]


def base_name(output: str) -> str:
    """Without the `@k` of an output with several entries."""
    name, _, entry = output.rpartition("@")
    return name if name and entry.isdigit() else output


def _block(name: str, value: Any, count: int | None) -> Array:
    place = f"the model's output '{name}'"
    if count and isinstance(value, tuple):
        raise InputError(f"{place} is a tuple; return a dict with a name for each output")
    try:
        array = np.asarray(value)
        if np.iscomplexobj(array):
            raise InputError(f"{place} is complex; return its parts, or its magnitude")
        array = (
            np.ma.filled(value.astype(float), np.nan)
            if np.ma.isMA(value)
            else array.astype(float, copy=False)
        )
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(f"{place} is not an array of numbers: {repr(value)[:60]}") from None
    if not array.size:
        raise InputError(f"{place} is empty; return at least one number")
    if count and array.shape[:1] != (count,):
        raise InputError(
            f"{place} has shape {array.shape} for {count} draws; return (draws, outputs), or set "
            "`vectorized: false`"
        )
    return array.reshape(count or 1, -1)


def merged(parts: list[tuple[Array, Runs]], count: int) -> Runs:
    """Runs that each fill some of `count` rows, given beside them."""
    filled = [(rows, runs) for rows, runs in parts if runs.names]
    first = filled[0][1] if filled else Runs([], np.empty((0, 0)))
    values = np.full((count, first.values.shape[1]), np.nan)
    for rows, runs in filled:
        same_outputs(first.names, runs.names)
        values[rows] = runs.values
    failures = {int(rows[k]): text for rows, runs in parts for k, text in runs.failures.items()}
    return Runs(first.names, values, dict(sorted(failures.items())))


def same_outputs(
    names: list[str], others: list[str], which: Callable[[], str] = lambda: "another"
) -> None:
    if names != others:
        first, second = (f"{len(each)} ({listed(each, 3)})" for each in (names, others))
        raise InputError(
            f"the model gave {first} outputs in one run and {second} in {which()}; make every run "
            "give the same ones, in the same order"
        )
