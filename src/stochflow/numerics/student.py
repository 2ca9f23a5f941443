"""The multivariate Student law."""

from dataclasses import dataclass
from math import lgamma
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class Student:
    mean: Array
    factor: Array
    """Of the scale matrix, lower triangular."""
    freedom: float

    @classmethod
    def of(cls, mean: Array, scale: Array, freedom: float) -> Self:
        return cls(mean, np.linalg.cholesky(scale), float(freedom))

    @property
    def scale(self) -> Array:
        return np.asarray(self.factor @ self.factor.T)

    @property
    def stds(self) -> Array:
        """Of the scale matrix: those of the law are a little larger."""
        return np.asarray(np.linalg.norm(self.factor, axis=1))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        stretch = np.sqrt(self.freedom / rng.chisquare(self.freedom, (count, 1)))
        return self.mean + stretch * rng.standard_normal((count, len(self.mean))) @ self.factor.T

    def log_density(self, points: Array) -> Array:
        size, freedom = len(self.mean), self.freedom
        scores = (points - self.mean) @ np.linalg.inv(self.factor).T
        constant = (
            lgamma((freedom + size) / 2) - lgamma(freedom / 2) - size * np.log(freedom * np.pi) / 2
        )
        constant -= np.log(self.factor.diagonal()).sum()
        distances = np.einsum("...i,...i->...", scores, scores)
        return np.asarray(constant - (freedom + size) / 2 * np.log1p(distances / freedom))
