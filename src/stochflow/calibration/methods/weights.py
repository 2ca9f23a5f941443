"""Weighted draws, and equally weighted ones from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array, ratio


@dataclass(frozen=True)
class Weighted:
    points: Array
    logs: Array
    """Of the weights, all finite."""
    tried: int
    """Draws, with those that had no weight."""

    @classmethod
    def of(cls, points: Array, logs: Array) -> Self:
        has_weight = logs > logs.max() - 40
        return cls(points[has_weight], logs[has_weight], len(logs))

    @classmethod
    def equally(cls, points: Array) -> Self:
        return cls(points, np.zeros(len(points)), len(points))

    def __add__(self, other: Self) -> Self:
        points, logs = np.r_[self.points, other.points], np.r_[self.logs, other.logs]
        return type(self)(points, logs, self.tried + other.tried)

    @cached_property
    def _top(self) -> float:
        return float(self.logs.max(initial=-np.inf))

    @cached_property
    def weights(self) -> Array:
        weights = np.exp(self.logs - self._top)
        return np.asarray(weights / weights.sum())

    @cached_property
    def effective(self) -> float:
        return float(1 / (self.weights @ self.weights)) if len(self.logs) else 0.0

    @property
    def efficiency(self) -> float:
        return self.effective / self.tried

    @property
    def log_mean(self) -> float:
        return float(self._top - np.log(self.weights.max() * self.tried))

    @property
    def diagnostics(self) -> dict[str, float]:
        return {
            "efficiency": self.efficiency,
            "largest_weight": float(self.weights.max()),
            "log_evidence_error": max(1 / self.effective - 1 / self.tried, 0) ** 0.5,
        }

    def capped(self, count: int) -> Self:
        """With the `count` heaviest all as heavy as the least of them."""
        place = max(len(self.logs) - count, len(self.logs) // 2)
        logs = np.minimum(self.logs, np.partition(self.logs, place)[place])
        return type(self)(self.points, logs, self.tried)

    def copies(self, count: int, rng: np.random.Generator) -> Array:
        """Of each point among `count` equally weighted ones, by systematic resampling."""
        ends = np.floor(np.cumsum(self.weights) * count + rng.random()).astype(int).clip(max=count)
        ends[-1] = count
        return np.asarray(np.diff(ends, prepend=0))

    def resample(self, count: int, rng: np.random.Generator) -> tuple[Array, float]:
        """Points in random order, and how many independent ones the worst mean is worth."""
        copies = self.copies(count, rng)
        points, copies = self.points[copies > 0].T.copy(), copies[copies > 0].astype(float)
        offsets = points - (points @ copies / count)[:, None]
        squares = (offsets / (np.abs(offsets).max(axis=1, keepdims=True) + 1e-300)) ** 2
        shares = ratio(squares @ copies, squares @ copies**2, 1.0).min()
        rows = rng.permutation(np.repeat(np.arange(len(copies)), copies.astype(int)))
        return points.T[rows], float(count * min(shares, count / (copies @ copies)))
