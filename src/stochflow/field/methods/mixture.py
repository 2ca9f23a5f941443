"""A mixture of normal laws, one for each group of realizations that are active in the same places.

Calm realizations decide the rank correlation and active ones the covariance. Giving each group its
own covariance reproduces both, and the differences in scale make the tails heavy. Groups at
different levels instead suit data with several peaks.
"""

from dataclasses import dataclass

import numpy as np

from stochflow.errors import ConvergenceError
from stochflow.field.methods.expansion import Expansion
from stochflow.field.methods.recipe import Regimes
from stochflow.numerics.arrays import Array, centre, spread, standardize
from stochflow.numerics.basis import Basis
from stochflow.numerics.polynomials import FamilyName
from stochflow.numerics.scores import distances

FEWEST_MEMBERS = 5
SMALLEST_SHARE = 1 / 64  # rarer components would make moments of the samples noisy
SHRINKAGE = 0.02  # towards the diagonal: a small group must not confine its draws to its own span


@dataclass(frozen=True)
class Mixture:
    groups: Array
    """Each realization's component, those nearest to the mean being 0."""
    weights: Array
    means: Array
    covariances: Array

    def expand(self, family: FamilyName, order: int) -> Expansion:
        """A normal law's Rosenblatt map is its Cholesky factor: a Hermite chaos of order one."""
        factors = np.linalg.cholesky(self.covariances).swapaxes(1, 2)
        coefficients = np.concatenate([self.means[:, None], factors], axis=1)[:, None]
        variables = self.means.shape[1]
        basis = Basis("hermite", variables, 1)
        return Expansion(basis, coefficients, self.weights, np.arange(variables))

    def refit(self, scores: Array, rows: Array) -> "Mixture":
        return fit_mixture(scores, self.groups[rows], len(self.weights))


def fit_mixture(scores: Array, groups: Array, components: int) -> Mixture:
    variables = scores.shape[1]
    counts = np.bincount(groups, minlength=components)
    means = np.zeros((components, variables))
    covariances = np.zeros((components, variables, variables))
    for component in np.flatnonzero(counts):
        means[component], deviations = centre(scores[groups == component])
        covariances[component] = deviations.T @ deviations / counts[component]
    diagonal = np.arange(variables)
    variances = covariances[:, diagonal, diagonal]
    covariances *= 1 - SHRINKAGE
    covariances[:, diagonal, diagonal] = variances + 1e-10
    return Mixture(groups, counts / len(scores), means, covariances)


def most_components(realizations: int) -> int:
    return max(realizations // (2 * FEWEST_MEMBERS), 1)


def group(realizations: Array, components: int, regimes: Regimes) -> Array:
    """k-means on the standardized deviations or their sizes, from a start that needs no seed."""
    rows = len(realizations)
    if components > max(rows // 4, 1):
        raise ConvergenceError(
            f"{rows} realizations are too few for a mixture of {components}; lower `components`"
        )
    if components == 1:
        return np.zeros(rows, dtype=int)
    smallest = min(max(FEWEST_MEMBERS, int(SMALLEST_SHARE * rows)), rows // (2 * components))
    features = standardize(realizations)
    if regimes == "activity":
        np.abs(features, out=features)
    groups = _split(features, components, smallest)
    for _ in range(20):
        members = groups == np.arange(components)[:, None]
        centres = members @ features / members.sum(axis=1, keepdims=True)
        previous, groups = groups, _nearest(distances(features, centres), smallest)
        if np.array_equal(previous, groups):
            break
    return np.asarray(np.argsort(np.argsort(np.sum(centres**2, axis=1)))[groups])


def _split(features: Array, components: int, smallest: int) -> Array:
    """Halve the most scattered group along its main direction until there are enough."""
    groups = np.zeros(len(features), dtype=int)
    squares = np.einsum("ij,ij->i", features, features)

    def scatter(group: int) -> float:
        rows = groups == group
        size, total = rows.sum(), rows @ features
        return (
            float(squares[rows].sum() - total @ total / size) if size >= 2 * smallest else -np.inf
        )

    for new in range(1, components):
        rows = np.flatnonzero(groups == max(range(new), key=scatter))
        _, deviations = centre(features[rows])
        position = deviations[:, np.argmax(spread(deviations))]
        for _ in range(10):
            position = deviations @ (position @ deviations)
            position /= np.abs(position).max() or 1
        cut = np.clip(np.count_nonzero(position <= 0), smallest, len(rows) - smallest)
        groups[rows[np.argsort(position, kind="stable")[cut:]]] = new
    return groups


def _nearest(distance: Array, smallest: int) -> Array:
    """The nearest centre for each row; then groups that are too small take the cheapest rows."""
    groups = distance.argmin(axis=1)
    counts = np.bincount(groups, minlength=distance.shape[1])
    for group in np.flatnonzero(counts < smallest):
        for row in np.argsort(distance[:, group] - distance.min(axis=1), kind="stable"):
            if counts[group] >= smallest:
                break
            if counts[groups[row]] > smallest:
                counts[groups[row]] -= 1
                counts[group] += 1
                groups[row] = group
    return np.asarray(groups)
