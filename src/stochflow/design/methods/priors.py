"""Priors as maps from standard scores to parameters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from scipy import special

from stochflow.design.methods.cells import partition, root_of
from stochflow.numerics.arrays import Array, centre, ratio
from stochflow.numerics.distributions import Independent
from stochflow.numerics.hypercube import latin_hypercube
from stochflow.numerics.polynomials import HERMITE

FURTHEST_SCORE = 4.5


@dataclass(frozen=True)
class Seeds:
    """Scores with zero mean and unit covariance within each cell of a prior."""

    scores: Array
    cells: Array


class Prior(Protocol):
    @property
    def moments(self) -> tuple[Array, Array]:
        """The mean, and R with covariance R Rᵀ."""

    @property
    def support(self) -> Array:
        """A row of lower bounds and one of upper bounds."""

    @property
    def size(self) -> float:
        """How many distinct seeds there are."""

    @property
    def is_normal(self) -> bool: ...

    @property
    def has_tails(self) -> bool:
        """Whether its scores are normal, so that they can be drawn from elsewhere and weighted."""

    @property
    def dispersion(self) -> float:
        """A factor on normal scores that covers the tails. 1 if the scores are not normal."""

    def seeds(self, count: int, rng: np.random.Generator, stratified: bool = True) -> Seeds: ...

    def points(self, scores: Array, cells: Array) -> Array: ...


def draw(prior: Prior, count: int, rng: np.random.Generator) -> Array:
    seeds = prior.seeds(count, rng)
    return prior.points(seeds.scores, seeds.cells)


@dataclass(frozen=True)
class Given:
    """Independent parameters with known distributions."""

    law: Independent
    size: float = np.inf
    has_tails: bool = True

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        nodes, weights = HERMITE.gauss(96)
        values = self.law.from_normal(np.tile(nodes[:, None], len(self.law.marginals)))
        mean = weights @ values
        scale = np.abs(values[40] - values[55])  # squares of the values may overflow
        return mean, np.diag(scale * np.sqrt(weights @ ratio(values - mean, scale) ** 2))

    @property
    def support(self) -> Array:
        return np.array([each.support for each in self.law.marginals.values()]).T

    @property
    def is_normal(self) -> bool:
        return all(each.family == "normal" for each in self.law.marginals.values())

    @property
    def dispersion(self) -> float:
        return 1 + 0.8 / len(self.law.marginals)

    def seeds(self, count: int, rng: np.random.Generator, stratified: bool = True) -> Seeds:
        """A Latin hypercube or, for many more draws than parameters, normal ones with exact means
        and covariance."""
        shape = count, len(self.law.marginals)
        if stratified:
            scores = special.ndtri(latin_hypercube(*shape, rng))
        else:
            _, scores = centre(rng.standard_normal(shape))
            scores = scores @ np.linalg.inv(np.linalg.cholesky(scores.T @ scores / (count - 1))).T
        return Seeds(scores.clip(-6, 6), np.zeros(count, dtype=int))

    def points(self, scores: Array, cells: Array) -> Array:
        return self.law.from_normal(scores)


@dataclass(frozen=True)
class Sampled:
    """Equally weighted samples, such as a posterior's, cut into cells that are each near normal.

    Smoothing a seed's scores keeps its cell's mean and covariance, and so the modes and ridges.
    """

    samples: Array
    known: Seeds
    means: Array
    roots: Array
    is_normal: bool = False
    has_tails: bool = False
    dispersion: float = 1.0

    @classmethod
    def of(cls, samples: Array) -> Self:
        cells = partition(samples)
        members = [cells == cell for cell in range(cells.max() + 1)]
        means = np.array([samples[rows].mean(axis=0) for rows in members])
        roots = np.array([root_of(samples[rows], np.ptp(samples, axis=0)) for rows in members])
        scores = np.empty_like(samples)
        for rows, mean, root in zip(members, means, roots, strict=True):
            scores[rows] = np.linalg.solve(root, (samples[rows] - mean).T).T
        return cls(samples, Seeds(scores, cells), means, roots)

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        return self.samples.mean(axis=0), root_of(self.samples, np.ptp(self.samples, axis=0))

    @cached_property
    def support(self) -> Array:
        return np.array([self.samples.min(axis=0), self.samples.max(axis=0)])

    @property
    def size(self) -> float:
        return len(self.samples)

    def seeds(self, count: int, rng: np.random.Generator, stratified: bool = True) -> Seeds:
        rows = np.resize(rng.permutation(len(self.samples)), count)
        return Seeds(self.known.scores[rows], self.known.cells[rows])

    def points(self, scores: Array, cells: Array) -> Array:
        """A point past the samples' range is drawn in towards its cell's mean, along any ridge."""
        means, offsets = self.means[cells], np.einsum("nij,nj->ni", self.roots[cells], scores)
        room = np.where(offsets > 0, self.support[1], self.support[0]) - means
        share = ratio(room, offsets, otherwise=1.0).min(axis=1, keepdims=True).clip(0, 1)
        return np.asarray((means + share * offsets).clip(*self.support))
