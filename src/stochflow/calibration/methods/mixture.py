"""Mixtures of Student laws, fitted to weighted points by expectation-maximization."""

from dataclasses import dataclass
from functools import cached_property
from math import lgamma, log, pi
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array

VALUES_AT_ONCE, ROUNDS, WIDENING = 65_536, 6, 1.05


def _freedom(size: int) -> int:
    """Tails heavier than a normal posterior's, at a price that does not grow with the size."""
    return 4 + size


@dataclass(frozen=True)
class Mixture:
    weights: Array
    means: Array
    factors: Array
    """F with F Fᵀ the scale matrix, for each component."""

    @classmethod
    def joined(cls, *parts: tuple[float, Self]) -> Self:
        weights = np.concatenate([share * each.weights for share, each in parts])
        means, factors = zip(*((each.means, each.factors) for _, each in parts), strict=True)
        return cls(weights / weights.sum(), np.concatenate(means), np.concatenate(factors))

    @cached_property
    def _whitening(self) -> tuple[Array, Array, Array]:
        size, inverses = self.means.shape[1], np.linalg.inv(self.factors)
        freedom = _freedom(size)
        constant = lgamma((freedom + size) / 2) - lgamma(freedom / 2) - size * log(freedom * pi) / 2
        heights = constant + np.log(self.weights) - np.linalg.slogdet(self.factors).logabsdet
        inverses /= np.sqrt(freedom)
        return inverses.reshape(-1, size), (inverses @ self.means[..., None]), heights[:, None]

    def log_parts(self, points: Array) -> tuple[Array, Array]:
        """Each component's weighted log-density, and 1 + distance² / freedom, by row."""
        (inverses, shifts, heights), size = self._whitening, points.shape[1]
        scores = (inverses @ points.T).reshape(len(heights), size, -1)
        scores -= shifts
        stretch = np.einsum("kin,kin->kn", scores, scores) + 1
        return heights - (_freedom(size) + size) / 2 * np.log(stretch), stretch

    def log_density(self, points: Array) -> Array:
        count = max(VALUES_AT_ONCE // self.means.size, 256)
        logs = np.empty(len(points))
        for k in range(0, len(points), count):
            logs[k : k + count] = shares(self.log_parts(points[k : k + count])[0])[1]
        return logs

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Component after component, and so not in random order."""
        size = self.means.shape[1]
        points = rng.standard_normal((size, count))
        points *= np.sqrt(_freedom(size) / rng.chisquare(_freedom(size), count))
        parts = np.split(points, np.cumsum(rng.multinomial(count, self.weights))[:-1], axis=1)
        for part, mean, factor in zip(parts, self.means, self.factors, strict=True):
            part[:] = factor @ part + mean[:, None]
        return points.T


def shares(logs: Array) -> tuple[Array, Array]:
    """Each column's exponentials over their sum, and the logarithm of that sum."""
    top = logs.max(axis=0)
    terms = np.exp(np.maximum(logs - top, -200))  # an underflow is slow
    total = terms.sum(axis=0)
    return terms / total, top + np.log(total)


def _from_members(points: Array, members: Array, pulls: Array | float = 1.0) -> Mixture:
    """A component for each row of weights that rests on enough points to have a shape."""
    size, masses = points.shape[1], members.sum(axis=1)
    support = masses**2 / np.maximum((members**2).sum(axis=1), 1e-300)
    is_kept = (support > size + 2) & (masses > 1e-6) | (support == support.max())
    pulled, masses, support = (members * pulls)[is_kept], masses[is_kept], support[is_kept]
    means = pulled @ points / pulled.sum(axis=1)[:, None]
    offsets = np.ascontiguousarray(points.T) - means[..., None]
    scales = (offsets * pulled[:, None]) @ offsets.mT / masses[:, None, None]
    floor = 1e-12 * scales.diagonal(axis1=1, axis2=2) + (1e-14 * means) ** 2 + 1e-200
    factors = np.linalg.cholesky(scales + floor[..., None] * np.eye(size))
    doubt = np.sqrt(1 + (size + 2) / support)
    return Mixture(masses / masses.sum(), means, factors * doubt[:, None, None])


def cells_of(points: Array, weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Which of `count` seeds each point is nearest to, seeded as in k-means++."""
    scores = (points - weights @ points).T
    scores /= np.sqrt(scores**2 @ weights)[:, None] + 1e-100
    nearest, cells = np.full(len(points), 1e200), np.zeros(len(points), dtype=int)
    for cell in range(count):
        chances = np.cumsum(weights * np.sqrt(nearest))
        seed = np.searchsorted(chances, rng.random() * chances[-1])
        distances = ((scores - scores[:, [seed]]) ** 2).sum(axis=0)
        cells[distances < nearest] = cell
        nearest = np.minimum(nearest, distances)
    return cells


def fit_mixture(points: Array, weights: Array, count: int, rng: np.random.Generator) -> Mixture:
    """Of at most `count` components. The weights sum to one."""
    size, cells = points.shape[1], cells_of(points, weights, count, rng)
    mixture = _from_members(points, (cells == np.arange(count)[:, None]) * weights)
    for _ in range(ROUNDS if count > 1 else 1):
        logs, stretch = mixture.log_parts(points)
        pulls = (1 + size / _freedom(size)) / stretch
        mixture = _from_members(points, shares(logs)[0] * weights, pulls)
    return Mixture(mixture.weights, mixture.means, mixture.factors * WIDENING ** (2 / (size + 1)))
