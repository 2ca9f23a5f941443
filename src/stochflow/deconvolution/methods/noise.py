"""The noise of one step's mean reading: a floor, and a part that grows with the signal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.student import Student

LEAST_SPREAD = 0.4  # training residuals also hold the input's errors, which a signal does not


@dataclass(frozen=True)
class Noise:
    floor: float
    relative: float
    memory: float
    """How many consecutive steps' readings are worth one independent one."""
    spread: float
    """Of the logarithm of an episode's own level, as a multiple of this one."""

    def std(self, signal: Array) -> Array:
        return np.asarray(np.hypot(self.floor, self.relative * signal))

    @property
    def levels(self) -> Student:
        """Of the logarithm of an episode's own level. Its long tails allow for a loose sensor."""
        return Student(np.zeros(1), np.array([[self.spread]]), 4)

    def log_normalizer(self, log_levels: Array, count: int) -> Array:
        """Of `count` readings' likelihood. The correlated part of the noise is the model's error.
        An input can mimic it, so readings that fit well are no sign that it is any smaller."""
        least = np.log(max((self.memory - 1) / (self.memory + 1), 1e-9)) / 2
        return np.asarray(
            -count / self.memory * (log_levels + 10 * (least - log_levels).clip(0) ** 2)
        )


def fit_noise(signals: Sequence[Array], residuals: Sequence[Array]) -> Noise:
    """By likelihood, with a level of its own for each episode."""
    height = float(np.median([each.max() for each in signals]))

    def scaled(growth: float) -> tuple[list[Array], Array, float]:
        """The residuals over their pattern, each episode's level, and the negative likelihood."""
        patterns = [np.hypot(1, growth * each / height) for each in signals]
        plain = [own / pattern for own, pattern in zip(residuals, patterns, strict=True)]
        levels = np.array([each.std() for each in plain]).clip(1e-4 * height)
        return plain, levels, sum(np.log(each).sum() for each in map(np.multiply, levels, patterns))

    growth = min([0, *np.geomspace(0.5, 10, 9)], key=lambda each: scaled(each)[2])
    plain, levels, _ = scaled(growth)
    lagged = np.median([r[1:] @ r[:-1] / max(r @ r, 1e-300) for r in plain]).clip(0, 0.95)
    floor, spread = float(np.median(levels)), max(float(np.log(levels).std()), LEAST_SPREAD)
    return Noise(floor, float(floor * growth / height), float((1 + lagged) / (1 - lagged)), spread)
