"""Searching among designs: all of them where they are few, and else greedily with exchanges."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb
from typing import Protocol

import numpy as np

from stochflow.design.methods.problem import Design
from stochflow.numerics.arrays import Array

ALTERNATIVES = 2  # tried by each guess, where there are several guesses


class Criterion(Protocol):
    @property
    def candidates(self) -> int: ...

    @property
    def exhaustive(self) -> int:
        """The most designs that are worth trying one by one."""

    @property
    def starts(self) -> int: ...

    @property
    def sweeps(self) -> int: ...

    def utilities(self, designs: Sequence[Design]) -> Array: ...

    def promising(self, design: Design) -> list[Array]:
        """Guesses at every candidate's worth as the next sensor. A lone one is exact."""


def is_small(criterion: Criterion, sensors: int) -> bool:
    return comb(criterion.candidates, sensors) <= criterion.exhaustive


def every_design(candidates: int, sensors: int) -> list[Design]:
    return list(combinations(range(candidates), sensors))


def with_sensor(design: Design, sensor: int) -> Design:
    return tuple(sorted((*design, int(sensor))))


def _best_first(worths: Array, barred: Iterable[int], count: int) -> list[int]:
    worths = worths.copy()
    worths[list(barred)] = -np.inf
    best = [int(worths.argmax())] if count == 1 else np.argsort(-worths, kind="stable")[:count]
    return [int(sensor) for sensor in best if worths[sensor] > -np.inf]


def additions(criterion: Criterion, design: Design, barred: Design = ()) -> list[Design]:
    """The designs with one more sensor that may be the best."""
    first, *others = criterion.promising(design)
    sensors = _best_first(first, design + barred, ALTERNATIVES if others else 1)
    sensors += [sensor for each in others for sensor in _best_first(each, design + barred, 1)]
    return [with_sensor(design, sensor) for sensor in dict.fromkeys(sensors)]


def greedy(criterion: Criterion, sensors: int, design: Design = ()) -> Design:
    while len(design) < sensors:
        options = additions(criterion, design)
        design = options[int(criterion.utilities(options).argmin()) if len(options) > 1 else 0]
    return design


def exchange(criterion: Criterion, design: Design) -> dict[Design, float]:
    """Replace one sensor at a time while that helps. Gives every design tried, with its utility."""
    tried = {design: float(criterion.utilities([design])[0])}
    for _ in range(criterion.sweeps):
        for sensor in (before := design):
            rest = tuple(each for each in design if each != sensor)
            if options := additions(criterion, rest, barred=(sensor,)):
                tried |= zip(options, criterion.utilities(options).tolist(), strict=True)
                best = min(options, key=tried.__getitem__)
                design = best if tried[best] < tried[design] * (1 - 1e-12) else design
        if design == before:
            break
    return tried


def search(
    criterion: Criterion, sensors: int, hints: Sequence[Design] = (), exhaustive: bool = False
) -> list[Design]:
    """The designs that were tried, best first. `hints` are tried too."""
    if exhaustive:
        designs = every_design(criterion.candidates, sensors)
        return [designs[k] for k in np.argsort(criterion.utilities(designs), kind="stable")]
    found = [*hints, greedy(criterion, sensors)]
    tried = dict(zip(found, criterion.utilities(found).tolist(), strict=True))
    tried |= exchange(criterion, min(tried, key=tried.__getitem__))
    if criterion.starts > 1:  # other first sensors lead to other local optima
        order = np.argsort(-criterion.promising(())[0], kind="stable")
        for first in np.unique(
            order[np.arange(1, criterion.starts) * len(order) // criterion.starts]
        ):
            tried |= exchange(criterion, greedy(criterion, sensors, (int(first),)))
    return sorted(tried, key=tried.__getitem__)


def order_of_gain(criterion: Criterion, design: Design) -> list[int]:
    """A design's sensors, each the one that adds most to those before it."""
    order: list[int] = []
    others = tuple(set(range(criterion.candidates)) - set(design))
    while len(order) < len(design):
        options = additions(criterion, tuple(sorted(order)), barred=others)
        order += set(options[int(criterion.utilities(options).argmin())]) - set(order)
    return order
