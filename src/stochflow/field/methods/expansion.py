"""The chaos form that every density takes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg

from stochflow.field.methods.recipe import quadrature_nodes
from stochflow.numerics.arrays import Array
from stochflow.numerics.basis import Basis
from stochflow.numerics.chaos import Chaos, project
from stochflow.numerics.grid_density import GridDensity
from stochflow.numerics.polynomials import HERMITE


@dataclass(frozen=True)
class Expansion:
    """A random vector Z as a mixture of components, each a chaos in blocks of germ variables."""

    basis: Basis
    coefficients: Array
    """Shape (components, blocks, terms, variables in a block)."""
    weights: Array
    slots: Array
    """Each variable's place in the flattened blocks. The last block may end in unused places."""
    copula: Array | None = None
    """Cholesky factor of the germ's normal copula; without one the germ is independent."""

    @classmethod
    def single(cls, basis: Basis, blocks: Array, copula: Array | None = None) -> "Expansion":
        """One component whose blocks, shape (blocks, terms, variables), keep Z's order."""
        return cls(basis, blocks[None], np.ones(1), np.arange(blocks[:, 0].size), copula)

    @cached_property
    def mean(self) -> Array:
        return np.asarray(np.tensordot(self.weights, self.coefficients[:, :, 0], 1))

    @cached_property
    def block_covariance(self) -> Array:
        centred = self.coefficients.copy()
        centred[:, :, 0] -= self.mean
        return np.asarray(np.tensordot(self.weights, centred.swapaxes(-1, -2) @ centred, 1))

    def covariance(self) -> Array:
        """Exact for an independent germ; under a copula, Mehler's series Σ aₖ bₖ ρᵏ."""
        if self.copula is None:
            blocks = linalg.block_diag(*self.block_covariance)
            return np.asarray(blocks[np.ix_(self.slots, self.slots)])
        nodes, weights = HERMITE.gauss(200)
        values = self.coefficients[0, :, :, 0] @ self.basis(
            self.basis.family.from_normal(nodes)[None]
        )
        order = self.basis.order if self.basis.family is HERMITE else 80
        rho = self.copula @ self.copula.T
        series = np.zeros_like(rho)
        for hermite in (HERMITE.values(nodes, order) * weights @ values.T)[:0:-1]:
            series = rho * (series + np.outer(hermite, hermite))
        return np.asarray(series)

    def standardized(self) -> "Expansion":
        """With zero mean and unit covariance, as KL variables have by construction.

        Smoothing a density adds variance and truncating an expansion removes some. The correction
        is triangular, so a variable still depends on earlier germ variables only.
        """
        size = self.basis.dimension
        factors = np.linalg.cholesky(self.block_covariance + 1e-12 * np.eye(size))
        centred = self.coefficients.copy()
        centred[:, :, 0] -= self.mean
        return replace(self, coefficients=centred @ np.linalg.inv(factors).swapaxes(-1, -2))

    def sample(self, draws: int, rng: np.random.Generator) -> Array:
        """Draw Z. Components get their shares of the draws to within one, in random order."""
        _, blocks, _, size = self.coefficients.shape
        if self.copula is None:
            germ = self.basis.family.draw(rng, (draws, blocks * size))
        else:
            germ = self.basis.family.from_normal(HERMITE.draw(rng, (draws, blocks)) @ self.copula.T)
        germ = germ.reshape(draws, blocks, size)
        if len(self.weights) == 1:
            values = Chaos(self.basis, self.coefficients[0])(germ)
        else:
            strata = (rng.permutation(draws) + rng.random()) / draws
            components = np.searchsorted(np.cumsum(self.weights)[:-1], strata)
            values = np.empty_like(germ)
            for component, coefficients in enumerate(self.coefficients):
                rows = components == component
                values[rows] = Chaos(self.basis, coefficients)(germ[rows])
        return values.reshape(draws, blocks * size).take(self.slots, axis=1)


def project_rosenblatt(density: GridDensity, basis: Basis) -> Array:
    """Coefficients of ξ ↦ Z, the inverse Rosenblatt map, by Gauss quadrature (Das 2008, 2.2.3)."""
    germ, weights = basis.quadrature(quadrature_nodes(basis.dimension, basis.order))
    return project(basis, germ, weights, density.from_uniform(basis.family.cdf(germ))).coefficients
