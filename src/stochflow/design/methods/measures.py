"""Scalar measures of a covariance, the utilities of Argyris et al.

A *spread* is a covariance matrix for the determinant, and only its diagonal for a trace.
"""

from dataclasses import dataclass
from math import hypot
from typing import Literal

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array, ratio

Name = Literal["trace", "determinant", "weighted"]


def spread_of(factors: Array, is_full: bool) -> Array:
    """Of the covariance FᵀF."""
    if is_full:
        return np.asarray(factors.swapaxes(-1, -2) @ factors)
    return np.asarray(np.einsum("...ij,...ij->...j", factors, factors))


@dataclass(frozen=True)
class Measure:
    """Σ weights × variances, or the geometric mean of the weighted covariance's eigenvalues."""

    weights: Array
    is_full: bool = False
    block: int = 1
    """How many estimates in a row share random numbers. Blocks are independent."""

    def variances(self, spreads: Array) -> Array:
        return spreads.diagonal(axis1=-2, axis2=-1) if self.is_full else spreads

    def __call__(self, spreads: Array) -> Array:
        if not self.is_full:
            return np.asarray(spreads @ self.weights)
        return np.asarray(np.exp(np.linalg.slogdet(self._scaled(spreads))[1] / len(self.weights)))

    def _scaled(self, spreads: Array) -> Array:
        return np.asarray(spreads * np.sqrt(self.weights) * np.sqrt(self.weights)[:, None])

    def _axes(self, spread: Array) -> Array:
        """A such that Aᵀ `spread` A = I."""
        sizes, axes = np.linalg.eigh(self._scaled(spread))
        lengths = np.sqrt(sizes.clip(1e-15 * sizes.max() + 1e-200))
        return np.asarray(np.sqrt(self.weights)[:, None] * axes / lengths)

    def weigh(self, factors: Array) -> Array:
        """Factors of several covariances, scaled so that what is taken off their squares is taken
        off the measure of their mean, but for a constant."""
        if not self.is_full:
            return np.asarray(factors * np.sqrt(self.weights))
        return np.asarray(factors @ self._axes(spread_of(factors, True).mean(axis=0)))

    def _replicates(self, spreads: Array) -> Array:
        """A value per estimate, by the measure's tangent at their mean."""
        if not self.is_full:
            return self(spreads)
        axes = self._axes(whole := spreads.mean(axis=0))
        return np.asarray(self(whole) * (spreads * (axes @ axes.T)).sum(axis=(1, 2)) / len(whole))

    def _error(self, replicates: Array) -> float:
        """From the scatter between blocks. A few may agree by chance, so it is at least that of
        independent estimates."""
        blocks = replicates.reshape(-1, self.block).mean(axis=1)
        return max(standard_error(blocks), standard_error(replicates))

    def error(self, spreads: Array) -> float:
        return self._error(self._replicates(spreads))

    def margin_error(self, spreads: Array, others: Array) -> float:
        """Of the difference between two designs. The random numbers that they share cancel, and
        those that only one has do not."""
        few, many = sorted(map(self._replicates, (spreads, others)), key=len)
        share, (common, rest) = len(few) / len(many), np.split(many, [len(few)])
        return hypot(self._error(few - share * common), (1 - share) * self._error(rest))

    def stated(self, values: Array) -> tuple[Array, Array]:
        """Utilities in the user's terms, the determinant being unweighted, and their slopes."""
        if not self.is_full:
            return values, np.ones(len(values))
        with np.errstate(all="ignore"):
            determinants = np.exp(len(self.weights) * np.log(values) - np.log(self.weights).sum())
        if not np.all(np.isfinite(determinants) & (determinants > 0)):
            raise InputError(
                "the determinant is zero or past the range of floating point; rescale the "
                "prediction, or set `criterion: weighted`"
            )
        return determinants, determinants * len(self.weights) / values


def standard_error(replicates: Array) -> float:
    if len(replicates) <= 1 or not (scale := np.abs(replicates).max()):
        return 0.0
    return float(scale * (replicates / scale).std(ddof=1) / np.sqrt(len(replicates)))


def measure_of(name: Name, prior: Array, weights: Array | None = None) -> Measure:
    """`weighted` without weights counts each variance as a share of the `prior` spread's."""
    variances = prior.diagonal() if name == "determinant" else prior
    if not np.isfinite(variances).all():
        raise InputError(
            "the prediction's variance is past the range of floating point; rescale it, or predict "
            "its logarithm"
        )
    if weights is None:
        ones = np.ones(len(variances))
        weights = ones if name == "trace" else ratio(ones, variances)
    if not weights @ variances > 0:
        raise InputError(
            "the prediction does not vary with the parameters, so no sensor can sharpen it; check "
            "`prediction` and `weights` or, with `method: local`, the point `at`"
        )
    measure = Measure(weights, name == "determinant")
    if measure.is_full and np.linalg.eigvalsh(measure._scaled(prior))[0] < 1e-12:
        raise InputError(
            "some of the prediction's components follow from the others, so the determinant is "
            "zero for any sensors; predict fewer, or set `criterion: weighted`"
        )
    return measure
