"""Searching among designs: all of them where they are few, and else greedily with exchanges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any, Protocol

import numpy as np

from stochflow.design.methods.problem import Design
from stochflow.numerics.arrays import Array

ALTERNATIVES = 2  # taken from the first guess, where there are several
STARTS = 8


class Criterion(Protocol):
    @property
    def candidates(self) -> int: ...

    @property
    def exhaustive(self) -> int:
        """The most designs that are worth trying one by one."""

    @property
    def is_exact(self) -> bool:
        """Whether `promising` gives one guess, which is right."""

    @property
    def sweeps(self) -> int: ...

    def utilities(self, designs: Sequence[Design]) -> Array: ...

    def promising(self, design: Design) -> list[Array]:
        """Guesses at every candidate's worth as the next sensor."""


@dataclass(frozen=True)
class OnePerPlace:
    """A criterion that offers only the first free one of candidates that are alike."""

    criterion: Criterion
    kinds: Array
    """A number per candidate, the same for those that are alike."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self.criterion, name)

    def promising(self, design: Design) -> list[Array]:
        free = np.delete(np.arange(len(self.kinds)), list(design))
        is_first = np.zeros(len(self.kinds), dtype=bool)
        is_first[free[np.unique(self.kinds[free], return_index=True)[1]]] = True
        return [np.where(is_first, each, -np.inf) for each in self.criterion.promising(design)]


def distinct(designs: Iterable[Design], kinds: Array) -> list[Design]:
    """The first of each set of designs that differ only in candidates that are alike."""
    firsts: dict[Design, Design] = {}
    numbers = kinds.tolist()
    for design in designs:
        firsts.setdefault(tuple(sorted(numbers[k] for k in design)), design)
    return list(firsts.values())


def is_small(criterion: Criterion, sensors: int) -> bool:
    return comb(criterion.candidates, sensors) <= criterion.exhaustive


def with_sensor(design: Design, sensor: int) -> Design:
    return tuple(sorted((*design, int(sensor))))


def _best_first(worths: Array, barred: Iterable[int], count: int) -> list[int]:
    worths = worths.copy()
    worths[list(barred)] = -np.inf
    best = [worths.argmax()] if count == 1 else list(np.argsort(-worths, kind="stable")[:count])
    return [int(sensor) for sensor in best if worths[sensor] > -np.inf]


def additions(criterion: Criterion, design: Design, barred: Design = ()) -> list[Design]:
    """The designs with one more sensor that may be the best."""
    first, *others = criterion.promising(design)
    sensors = _best_first(first, design + barred, ALTERNATIVES if others else 1)
    sensors += [sensor for each in others for sensor in _best_first(each, design + barred, 1)]
    return [with_sensor(design, sensor) for sensor in dict.fromkeys(sensors)]


def _ranked(criterion: Criterion, designs: Iterable[Design]) -> list[Design]:
    if len(unique := list(dict.fromkeys(designs))) == 1:
        return unique
    return [unique[k] for k in np.argsort(criterion.utilities(unique), kind="stable")]


def _without(design: Design, sensor: int) -> Design:
    return tuple(each for each in design if each != sensor)


def greedy(criterion: Criterion, sensors: int, design: Design = ()) -> Design:
    while len(design) < sensors:
        design = _ranked(criterion, additions(criterion, design))[0]
    return design


def exchange(criterion: Criterion, design: Design) -> list[Design]:
    """Replace one sensor at a time while that helps. Gives the designs that were tried."""
    tried = [design]
    for _ in range(criterion.sweeps):
        for sensor in (before := design):
            tried += (options := additions(criterion, _without(design, sensor)))
            design = _ranked(criterion, options if criterion.is_exact else [design, *options])[0]
        if design == before:
            break
    return tried


def search(
    criterion: Criterion,
    sensors: int,
    hints: Sequence[Design] = (),
    exhaustive: bool = False,
    kinds: Array | None = None,
) -> list[Design]:
    """The designs that were tried, best first. `hints` are tried too. `kinds` numbers the
    candidates so that those which are alike share a number."""
    every = combinations(range(criterion.candidates), sensors)
    if kinds is not None and len(np.unique(kinds)) < len(kinds):
        if exhaustive:
            return _ranked(criterion, distinct(every, kinds))
        return distinct(search(OnePerPlace(criterion, kinds), sensors, hints), kinds)
    if exhaustive:
        return _ranked(criterion, every)
    tried = _ranked(criterion, [*hints, greedy(criterion, sensors)])
    tried += exchange(criterion, tried[0])
    if criterion.is_exact:  # then it is cheap to seek other local optima, and the runners-up
        order = np.array(_best_first(criterion.promising(())[0], (), criterion.candidates))
        for first in np.unique(order[np.arange(1, STARTS) * len(order) // STARTS]):
            tried.append(exchange(criterion, greedy(criterion, sensors, (int(first),)))[-1])
        for sensor in (best := _ranked(criterion, tried)[0]):
            tried += additions(criterion, _without(best, sensor), barred=(sensor,))
    return _ranked(criterion, tried)


def order_of_gain(criterion: Criterion, design: Design) -> list[int]:
    """A design's sensors, each the one that adds most to those before it."""
    order: list[int] = []
    others = tuple(set(range(criterion.candidates)) - set(design))
    while len(order) < len(design):
        options = additions(criterion, tuple(sorted(order)), barred=others)
        order += set(_ranked(criterion, options)[0]) - set(order)
    return order
