"""Interpolated histograms of small independent blocks of KL variables (Das 2008, section 3.2.1).

The thesis expands each conditional quantile function, then its coefficients in the conditioning
variable. Composed, these are the inverse Rosenblatt map, which is projected here in one step so
that the coefficients belong to one orthonormal basis.
"""

from dataclasses import dataclass

import numpy as np

from stochflow.field.methods.expansion import Expansion, project_rosenblatt
from stochflow.field.methods.recipe import Grouping
from stochflow.numerics.arrays import Array
from stochflow.numerics.basis import Basis
from stochflow.numerics.correlation import ranks
from stochflow.numerics.grid_density import GridDensity
from stochflow.numerics.polynomials import LEGENDRE, FamilyName

MOST_BINS = {1: 128, 2: 64, 3: 24}


@dataclass(frozen=True)
class Conditional:
    blocks: Array
    """The variables of each block; −1 pads the last."""
    lower: Array
    upper: Array
    histograms: Array

    def expand(self, family: FamilyName, order: int) -> Expansion:
        basis = Basis(family, self.blocks.shape[1], order)
        densities = map(GridDensity, self.lower, self.upper, self.histograms)
        coefficients = np.array([project_rosenblatt(density, basis) for density in densities])
        places = self.blocks.ravel()
        slots = np.argsort(places, kind="stable")[np.count_nonzero(places < 0) :]
        return Expansion(basis, coefficients[None], np.ones(1), slots)

    def refit(self, scores: Array, rows: Array) -> "Conditional":
        return fit_conditional(scores, self.blocks, self.histograms.shape[1] - 2)


def fit_conditional(scores: Array, blocks: Array, bins: int | None = None) -> Conditional:
    """Padding repeats a variable; it is last in the Rosenblatt order, so it affects none."""
    bins = bins or _bin_count(scores, blocks.shape[1])
    densities = [GridDensity.from_histogram(scores[:, block], bins) for block in blocks]
    return Conditional(
        blocks,
        np.array([density.lower for density in densities]),
        np.array([density.upper for density in densities]),
        np.array([density.values for density in densities]),
    )


def choose_blocks(scores: Array, size: int, grouping: Grouping) -> Array:
    """Neighbours in the spectrum, or each leading variable with those it depends on most."""
    count = scores.shape[1]
    size = min(size, count)
    order = np.arange(count) if grouping == "consecutive" else _by_dependence(scores, size)
    return np.pad(order, (0, -count % size), constant_values=-1).reshape(-1, size)


def _by_dependence(scores: Array, size: int) -> Array:
    """Dependence is Σ corr(ψᵢ(u), ψⱼ(v))² over i, j ≤ 2 of the ranks: it sees bends and bursts."""
    rows, count = scores.shape
    psi = LEGENDRE.values((2 * ranks(scores) + 1) / rows - 1, 2)[1:]
    dependence = np.sum([(first.T @ second) ** 2 for first in psi for second in psi], axis=0)
    order: list[int] = []
    free = np.ones(count, dtype=bool)
    while len(order) < count:
        block = order[len(order) - len(order) % size :]
        order.append(int(np.argmax(np.where(free, dependence[block].sum(axis=0), -1))))
        free[order[-1]] = False
    return np.array(order)


def _bin_count(scores: Array, size: int) -> int:
    """The Freedman-Diaconis width, shrinking as n^(−1/(size + 2)), for the median variable."""
    low, first, third, high = np.quantile(scores, [0, 0.25, 0.75, 1], axis=0)
    width = 2 * np.maximum(third - first, 1e-3) * len(scores) ** (-1 / (size + 2))
    return int(np.clip(np.median((high - low) / width), 4, MOST_BINS[size]))
