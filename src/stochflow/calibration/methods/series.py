"""One observed quantity of one specimen, and how its readings depart from the model.

    reading = model + bias + e,  or if multiplicative,  reading = (model + bias) exp(e)

The noise e is normal. Along a position, it is independent, or correlated by exp(−gap / length),
or a random walk whose variance grows by noise² per unit. All three are Markov processes, so the
likelihood takes time in proportion to the readings.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from stochflow.numerics.arrays import Array

Named = Mapping[str, Any]
"""Each parameter as a column of draws, or as a constant."""


@dataclass(frozen=True)
class Series:
    places: Array
    """Of its rows among a run's outputs, in the order of their positions."""
    readings: Array
    """NaN where there is none to fit."""
    positions: Array
    noise: str = "noise"
    """The name of a parameter, like `bias` and `length`."""
    bias: str | None = None
    length: str | None = None
    multiplicative: bool = False
    correlation: str = "independent"

    @cached_property
    def fitted(self) -> Array:
        return np.flatnonzero(~np.isnan(self.readings))

    @cached_property
    def _columns(self) -> Array | slice:
        places = self.places[self.fitted]
        is_range = len(places) and (np.diff(places) == 1).all()
        return slice(places[0], places[-1] + 1) if is_range else places

    @cached_property
    def _origin(self) -> float:
        """A walk leaves zero one usual step before the first row."""
        gaps = np.diff(self.positions)
        return float(self.positions[0] - (np.median(gaps) if len(gaps) else 1))

    @cached_property
    def log_jacobian(self) -> float:
        return float(np.log(np.abs(self.readings[self.fitted])).sum()) if self.multiplicative else 0

    def expected(self, outputs: Array, named: Named) -> Array:
        return np.asarray(outputs + named[self.bias]) if self.bias else outputs

    def errors(self, outputs: Array, named: Named) -> Array:
        """e at the fitted rows, a row per run."""
        expected = self.expected(outputs[:, self._columns], named)
        readings = self.readings[self.fitted]
        return np.asarray(
            np.log(readings / expected) if self.multiplicative else readings - expected
        )

    def _transition(self, start: Array, end: Array, named: Named) -> tuple[Any, Any]:
        """e(end) given e(start): the share of it that is kept, and the variance over noise².

        A start of −∞ stands for no earlier reading.
        """
        if self.length:
            decay = (start - end) / named[self.length]
            return np.exp(decay), -np.expm1(2 * decay)
        if self.correlation == "random-walk":
            return np.isfinite(start) * 1.0, end - np.maximum(start, self._origin)
        return np.zeros(len(end)), np.ones(len(end))

    def innovations(self, outputs: Array, named: Named) -> tuple[Array, Any]:
        """Independent errors that have the noise's size, and the log-determinant of that map."""
        errors = self.errors(outputs, named)
        if self.correlation == "independent" or not len(self.fitted):
            return errors, 0.0
        positions = self.positions[self.fitted]
        kept, variance = self._transition(np.r_[-np.inf, positions[:-1]], positions, named)
        errors[:, 1:] -= kept[..., 1:] * errors[:, :-1]
        return errors / np.sqrt(variance), np.log(variance).sum(axis=-1) / 2

    def replicate(self, outputs: Array, named: Named, rng: np.random.Generator) -> Array:
        """New readings of every row. One that was not fitted follows its fitted neighbours."""
        rows, count = np.arange(len(self.places)), len(self.fitted)
        errors = np.pad(self.errors(outputs, named), [(0, 0), (1, 1)])
        known = np.r_[-np.inf, self.positions[self.fitted], np.inf]
        before = np.where(np.isnan(self.readings), np.searchsorted(self.fitted, rows), 0)
        after = np.where(np.isnan(self.readings), before + 1, count + 1)
        kept, variance = self._transition(known[before], self.positions, named)
        passed, further = self._transition(self.positions, known[after], named)
        precision = 1 / variance + passed**2 / further
        mean = kept * errors[:, before] / variance + passed * errors[:, after] / further
        scatter = named[self.noise] * rng.standard_normal(mean.shape) * np.sqrt(precision)
        noise = (mean + scatter) / precision
        expected = self.expected(outputs[:, self.places], named)
        return np.asarray(expected * np.exp(noise) if self.multiplicative else expected + noise)
