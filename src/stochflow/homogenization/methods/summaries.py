"""Moments of the entries: of specimens, with an interval, and of samples, a block at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from stochflow.homogenization.methods.bounds import Bounds
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import pack


def specimen_moments(entries: Array, level: float) -> dict[str, Array]:
    """Mean, Student's interval for it, and standard deviation; NaN where there are too few rows."""
    count, unknown = len(entries), np.full(entries.shape[1], np.nan)
    mean = entries.mean(axis=0) if count else unknown
    std = entries.std(axis=0, ddof=1) if count > 1 else unknown
    half = special.stdtrit(max(count - 1, 1), (1 + level) / 2) * std / np.sqrt(max(count, 1))
    return {"mean": mean, "lower": mean - half, "upper": mean + half, "std": std}


def correlation_error(samples: Array, specimens: Array) -> float:
    """The largest miss of a correlation between columns, beyond three standard errors."""
    ours, theirs = (np.corrcoef(each.T) for each in (samples, specimens))
    noise = 3 * (1 - theirs**2) / np.sqrt(min(len(samples), len(specimens)))
    return float(np.max(np.abs(ours - theirs) - noise, initial=0))


@dataclass(frozen=True)
class Sums:
    origin: Array
    count: int
    outside: int
    powers: Array
    """Sums of the deviations from `origin`, and of their squares."""

    @classmethod
    def of(cls, matrices: Array, origin: Array, bounds: Bounds | None) -> Self:
        deviations = pack(matrices) - origin
        outside = np.sum(bounds.excess(matrices).max(axis=1) > 1e-11) if bounds else 0
        return cls(origin, len(matrices), int(outside), np.sum([deviations, deviations**2], axis=1))

    def __add__(self, other: "Sums") -> "Sums":
        count, outside = self.count + other.count, self.outside + other.outside
        return Sums(self.origin, count, outside, self.powers + other.powers)

    @property
    def mean(self) -> Array:
        return np.asarray(self.origin + self.powers[0] / (self.count or np.nan))

    @property
    def std(self) -> Array:
        variance = self.powers[1] / (self.count or np.nan) - (self.mean - self.origin) ** 2
        return np.asarray(np.sqrt(variance.clip(0)))
