"""A stored study in the thesis' terms: variables on the unit cube, and monomials of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Legendre, Polynomial

from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.field.methods.maxent import MaxEntropy
from stochflow.field.methods.routes import Routes
from stochflow.numerics.arrays import Array
from stochflow.papers.exhibit import Stored
from stochflow.runtime.tables import read_object


def difference(values: Array, reference: Array) -> float:
    """100 ‖values − reference‖ / ‖reference‖, not squared."""
    return float(100 * np.linalg.norm(values - reference) / np.linalg.norm(reference))


@dataclass(frozen=True)
class Example:
    study: Stored

    @cached_property
    def data(self) -> Array:
        return self.study.matrix("realizations")

    @cached_property
    def reduction(self) -> KarhunenLoeve:
        return read_object(self.study.path("reduction"), KarhunenLoeve)

    @cached_property
    def density(self) -> MaxEntropy:
        return read_object(self.study.path("density"), MaxEntropy)

    @cached_property
    def routes(self) -> Routes:
        return read_object(self.study.path("routes"), Routes)

    @cached_property
    def scores(self) -> Array:
        return self.reduction.scores(self.data)

    @property
    def first_ends(self) -> Array:
        """Of the chains that estimate the chaos."""
        return self.routes.ends[: len(self.routes.germ)]

    def field(self, scores: Array) -> Array:
        return np.asarray(self.reduction.mean + scores @ self.reduction.modes)

    def on_cube(self, scores: Array) -> Array:
        return np.asarray((scores - self.density.lower) / (self.density.upper - self.density.lower))

    @cached_property
    def powers(self) -> Array:
        """The density's monomials, numbered as in section 2.4.2."""
        indices = self.density.indices
        keys = indices.argmax(axis=1), np.count_nonzero(indices, axis=1), indices.sum(axis=1)
        return np.asarray(indices[np.lexsort([*-indices.T[::-1], *keys])])

    def monomials(self, scores: Array) -> Array:
        """Shape (points, moments)."""
        cube = np.ascontiguousarray(self.on_cube(scores).T)
        return np.array([np.repeat(cube, each, axis=0).prod(axis=0) for each in self.powers]).T

    def moments(self, scores: Array) -> Array:
        return np.asarray(self.monomials(scores).mean(axis=0))

    @cached_property
    def features(self) -> tuple[Array, Array]:
        """(a, B) such that the density's Legendre products are a + B · monomials."""
        size = self.powers.max() + 1
        single = np.zeros((size, size))
        for degree in range(size):
            series = Legendre.basis(degree, domain=[0, 1]).convert(kind=Polynomial)
            single[degree, : degree + 1] = np.sqrt(2 * degree + 1) * series.coef
        indices = self.density.indices
        return single[indices, 0].prod(axis=1), single[indices[:, None], self.powers].prod(axis=2)

    def monomial_moments(self, legendre_moments: Array) -> Array:
        constants, matrix = self.features
        return np.asarray(np.linalg.solve(matrix, (legendre_moments - constants).T).T)
