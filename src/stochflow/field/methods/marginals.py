"""Each point's own distribution, joined by a normal copula (Das 2008, section 3.2.2)."""

from dataclasses import dataclass, replace

import numpy as np

from stochflow.errors import InputError
from stochflow.field.methods.expansion import Expansion
from stochflow.numerics.arrays import Array, centre, ratio, spread
from stochflow.numerics.basis import Basis
from stochflow.numerics.chaos import project
from stochflow.numerics.correlation import nearest_correlation, normal_correlation, rank_correlation
from stochflow.numerics.grid_density import GridDensity
from stochflow.numerics.polynomials import HERMITE, FamilyName
from stochflow.numerics.scores import squared_error

MOST_POINTS = 5000
# Quantiles are tabulated at these normal scores. The trapezoid rule on them is exact to rounding
# for products of the polynomials in use.
NORMAL_SCORES = np.linspace(-14, 14, 1401)


@dataclass(frozen=True)
class Marginals:
    mean: Array
    std: Array
    quantiles: Array
    """Deviations from the mean: a row per normal score, a column per point."""
    bins: int | None = None
    copula: Array | None = None
    repair: float = 0.0
    """How far the copula's correlation had to move, 100 ‖change‖² / ‖matrix‖²."""

    def expand(self, family: FamilyName, order: int) -> Expansion:
        """Project each quantile function (eq. 3.16), keeping the point's mean and variance."""
        basis = Basis(family, 1, order)
        weights = np.exp(-(NORMAL_SCORES**2) / 2)
        germ = basis.family.from_normal(NORMAL_SCORES)[:, None]
        coefficients = project(basis, germ, weights / weights.sum(), self.quantiles).coefficients
        coefficients[0] = self.mean
        coefficients[1:] *= ratio(self.std, np.linalg.norm(coefficients[1:], axis=0))
        return Expansion.single(basis, coefficients.T[:, :, None], self.copula)

    def joined(self, realizations: Array) -> "Marginals":
        """With the copula that has the realizations' rank correlation, or comes nearest to it."""
        wanted = normal_correlation(rank_correlation(realizations))
        try:
            return replace(self, copula=np.linalg.cholesky(wanted))
        except np.linalg.LinAlgError:
            repaired = nearest_correlation(wanted)
        repair = squared_error(repaired, wanted)
        return replace(self, copula=np.linalg.cholesky(repaired), repair=repair)


def fit_marginals(realizations: Array, bins: int | None = None) -> Marginals:
    """Independent marginals from the sorted values or from histograms with so many `bins`."""
    if realizations.shape[1] > MOST_POINTS:
        raise InputError(
            f"`density: marginals` takes at most {MOST_POINTS:,} points and these data have "
            f"{realizations.shape[1]:,}; use `density: auto`"
        )
    mean, deviations = centre(realizations)
    quantiles = _histogram_quantiles(deviations, bins) if bins else _sample_quantiles(deviations)
    return Marginals(mean, spread(deviations), quantiles, bins)


def _histogram_quantiles(values: Array, bins: int) -> Array:
    probabilities = HERMITE.cdf(NORMAL_SCORES)[:, None]
    densities = (GridDensity.from_histogram(column[:, None], bins) for column in values.T)
    return np.hstack([density.from_uniform(probabilities) for density in densities])


def _sample_quantiles(values: Array) -> Array:
    """The sorted values against their normal scores, going on straight beyond both extremes."""
    count = len(values)
    ordered = np.sort(values, axis=0)
    # A new value is below the k-th of n with probability k / (n + 1).
    scores = HERMITE.quantile(np.arange(1, count + 1) / (count + 1))
    right = np.clip(np.searchsorted(scores, NORMAL_SCORES), 1, count - 1)
    left = right - 1
    tail = max(round(np.sqrt(count) / 2), 1)
    right[scores[0] > NORMAL_SCORES] = tail
    left[scores[-1] < NORMAL_SCORES] = count - 1 - tail
    share = (NORMAL_SCORES - scores[left]) / (scores[right] - scores[left])
    return np.asarray(ordered[left] + share[:, None] * (ordered[right] - ordered[left]))
