"""A proposal for the Kummer-beta law, from independent rotation angles.

A matrix beta draw is U = F Fᵀ, where [F G] has orthonormal rows. Each row is built by plane
rotations, and the squared sines x of their angles are independent scalar beta variables. In the
eigenvectors of Λ, tr(ΛU) is nearly linear in them. So tilting each by exp(−slope x) leaves an
importance weight that is bounded and nearly constant, even where the density is singular.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from stochflow.homogenization.methods.tilted_beta import logit_quantiles
from stochflow.numerics.arrays import Array, centre, ratio, spread
from stochflow.numerics.wishart import gram

# Where U piles up at a bound, the angles interact and the weights get a long tail. A share of the
# draws therefore has weaker slopes: (share, factor on the diagonal, factor off it).
DEFENCES = np.array([[0.7, 1, 1], [0.1, 1, 0.3], [0.1, 0.7, -0.3], [0.1, 0.3, -0.1]])
REACH, KNOTS = 6.5, 2048
SCORES = np.linspace(-REACH, REACH, KNOTS + 1)
FOLDED_SCORES = -special.ndtri(special.erfc(np.abs(SCORES) / np.sqrt(2)))


@dataclass(frozen=True)
class Proposals:
    """Draws, along the last axis of each array."""

    sines: Array
    cosines: Array
    factors: Array
    tilts: Array
    """tr(ΛU)."""
    log_weights: Array


@dataclass(frozen=True)
class Rotations:
    a: float
    b: float
    rates: Array
    axes: Array
    """Eigenvalues and eigenvectors of Λ."""
    shares: Array
    slopes: Array
    """A row per share of the draws, and a column per angle in the order of a lower triangle."""

    @classmethod
    def adapted(cls, a: float, b: float, tilt: Array, normals: Array) -> Self:
        """Regress tr(ΛU) on the squared sines, under the proposal itself."""
        rates, axes = np.linalg.eigh(tilt)
        order = np.argsort(-np.abs(rates))  # later rows inherit the scatter of earlier ones
        triangle = np.tril_indices(len(tilt))
        slopes = np.diag(rates[order])[triangle]
        proposal = cls(float(a), float(b), rates[order], axes[:, order], np.ones(1), slopes[None])
        for _ in range(3):
            drawn = proposal.draw(normals)
            _, squares = centre(drawn.sines.T**2)
            scales = ratio(np.ones(1), spread(squares))
            slopes = scales * np.linalg.lstsq(squares * scales, centre(drawn.tilts)[1])[0]
            proposal = replace(proposal, slopes=slopes[None])
        factors = np.where(np.equal(*triangle), DEFENCES[:, 1:2], DEFENCES[:, 2:])
        return replace(proposal, shares=DEFENCES[:, 0], slopes=slopes * factors)

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        """Each angle's tangent at the normal scores, and the log of each share's tilts' mean."""
        tangents, log_means = np.empty((*self.slopes.shape, KNOTS + 1)), np.zeros(len(self.shares))
        rows, columns = np.tril_indices(len(self.rates))
        for (share, angle), slope in np.ndenumerate(self.slopes):
            row, column = int(rows[angle]), int(columns[angle])
            if row == column:
                shapes, scores, signs = (self.a - row / 2, self.b - row / 2), SCORES, np.ones(1)
            else:
                shapes = 0.5, self.a + self.b - row + column / 2
                scores, signs = FOLDED_SCORES, np.sign(SCORES)
            logits, log_mean = logit_quantiles(*shapes, slope, scores)
            tangents[share, angle] = signs * np.exp(logits / 2)
            log_means[share] += log_mean
        return tangents, log_means

    def draw(self, normals: Array) -> Proposals:
        """From `normals_for` this size. The weights' mean is ₁F₁(a; a + b; −Λ)."""
        table, log_means = self._tables
        shares = np.searchsorted(special.ndtri(np.cumsum(self.shares[:-1])), normals[0])
        places = ((normals[1:] + REACH) * (KNOTS / (2 * REACH))).clip(0, KNOTS - 1e-6)
        knots = places.astype(np.intp)
        places -= knots
        knots += (KNOTS + 1) * (np.arange(len(knots))[:, None] + len(knots) * shares)
        tangents = table.take(knots)
        tangents += places * (table.take(knots + 1) - tangents)
        cosines = 1 / np.sqrt(1 + tangents**2)
        sines = tangents * cosines
        factors = _rotated(sines, cosines, len(self.rates))
        tilts = self.rates @ np.einsum("ikn,ikn->in", factors, factors)
        logs = -log_means[:, None] - self.slopes @ sines**2
        largest = logs.max(axis=0)
        log_weights = -tilts - largest - np.log(self.shares @ np.exp(logs - largest))
        return Proposals(sines, cosines, factors, tilts, log_weights)

    def matrices(self, factors: Array) -> Array:
        """U of each factor, turned back from the eigenvectors of Λ, with the draws first."""
        products = np.empty_like(factors)
        gram(factors, products)
        turned = products.reshape(self.axes.size, -1).T @ np.kron(self.axes, self.axes).T
        return np.asarray(turned.reshape(-1, *self.axes.shape))

    def log_dets(self, drawn: Proposals) -> Array:
        """ln det U and ln det(I − U), which stay exact next to the bounds."""
        is_diagonal = np.equal(*np.tril_indices(len(self.rates)))
        lower = np.where(is_diagonal[:, None], drawn.sines, drawn.cosines)
        return np.asarray(2 * np.log([lower, drawn.cosines]).sum(axis=1).T)


def normals_for(size: int, count: int, rng: np.random.Generator) -> Array:
    """A row to choose the share, and a row per angle."""
    return rng.standard_normal((1 + size * (size + 1) // 2, count))


def _rotated(sines: Array, cosines: Array, size: int) -> Array:
    """F, a row at a time. `spare` holds the like part of vectors orthogonal to the rows so far."""
    factors, spare = np.zeros((2, size, size, sines.shape[1]))
    for k in range(size):
        first, row = k * (k + 1) // 2, factors[k, : k + 1]
        row[k], spare[k, k] = sines[first + k], cosines[first + k]
        for j in range(k):
            sine, cosine, other = sines[first + j], cosines[first + j], spare[j, : k + 1]
            turned = cosine * row + sine * other
            if k < size - 1:
                other[:] = cosine * other - sine * row
            row[:] = turned
    return np.asarray(factors)
