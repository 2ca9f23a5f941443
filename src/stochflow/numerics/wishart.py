"""The Wishart, or matrix gamma, law (Das 2008, sections 5.3.1 and 5.3.4)."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import log_det

VALUES_IN_CACHE = 200_000


@dataclass(frozen=True)
class Wishart:
    """Density ∝ det(S)^(α − (N + 1)/2) etr(−α mean⁻¹ S). It has 2α degrees of freedom."""

    shape: float
    mean: Array

    @classmethod
    def from_log_det(cls, mean: Array, mean_log_det: float) -> Self:
        """Solve ψ_N(α) − N ln α + ln det(mean) = E ln det S. The thesis has a stray −N there."""
        size, gap = len(mean), log_det(mean) - mean_log_det
        low, high = -30.0, 40.0  # ln(α − (N − 1)/2)
        for _ in range(60):
            middle = (low + high) / 2
            shape = (size - 1) / 2 + np.exp(middle)
            too_wide = size * np.log(shape) - multi_digamma(shape, size) > gap
            low, high = (middle, high) if too_wide else (low, middle)
        return cls(float(shape), mean)

    @classmethod
    def from_dispersion(cls, mean: Array, dispersion: float) -> Self:
        """δ² = E‖G − I‖² / N = (N + 1) / 2α, where G is the matrix scaled to mean I (4.3)."""
        return cls((len(mean) + 1) / (2 * dispersion**2), mean)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Bartlett's decomposition (algorithm 5.3.3), with the draws along the fastest axis."""
        size = len(self.mean)
        root = np.linalg.cholesky(self.mean / (2 * self.shape))
        rng = np.random.Generator(np.random.SFC64(rng.integers(2**63, size=4)))  # the fastest
        # A χ² draw is twice a gamma draw.
        corners = [root[k:, k:] * np.r_[2**0.5, np.ones(size - k - 1)] for k in range(size)]
        draws = np.empty((size, size, count))
        passes = max(ceil(count * size**2 / VALUES_IN_CACHE), 1)
        width = max(ceil(count / passes), 1)  # even, as the last pass draws a whole width too
        column, factor = np.empty((size, width)), np.empty((size, size, width))
        for start in range(0, count, width):
            for k in range(size):
                np.sqrt(rng.standard_gamma(self.shape - k / 2, out=column[k]), out=column[k])
                rng.standard_normal(out=column[k + 1 :])
                np.matmul(corners[k], column[k:], out=factor[k:, k])
            gram(factor[..., : count - start], draws[..., start : start + width])
        return draws.transpose(2, 0, 1)

    def log_density(self, matrices: Array) -> Array:
        size, rate = len(self.mean), self.shape * np.linalg.inv(self.mean)
        return np.asarray(
            (self.shape - (size + 1) / 2) * log_det(matrices)
            - np.sum(rate * matrices, axis=(-2, -1))
            + self.shape * log_det(rate)
            - special.multigammaln(self.shape, size)
        )


def gram(factor: Array, out: Array) -> None:
    """F Fᵀ of lower triangles F, stacked along the last axis."""
    for row in range(len(factor)):
        below = out[row:, row]
        np.einsum("ikn,kn->in", factor[row:, : row + 1], factor[row, : row + 1], out=below)
        out[row, row + 1 :] = below[1:]


def multi_digamma(shape: float, size: int, derivative: int = 0) -> float:
    """ψ_N, the derivative of ln Γ_N, or one of its own derivatives."""
    return float(special.polygamma(derivative, shape - np.arange(size) / 2).sum())
