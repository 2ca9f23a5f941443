"""The density of greatest entropy on a box that has the data's moments (Das 2008, section 2.3).

The dual problem, ln ∫ exp(λ·t) − λ·β, is convex, so damped Newton steps reach its one minimum. The
t are orthonormal Legendre products. They span the same space as the monomials and are far better
conditioned. On a tensor Gauss grid every integral is a contraction along one axis at a time.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import log

import numpy as np

from stochflow.errors import ConvergenceError
from stochflow.field.methods.expansion import Expansion, project_rosenblatt
from stochflow.field.methods.recipe import Recipe, check_maxent_modes
from stochflow.numerics.arrays import Array
from stochflow.numerics.basis import Basis
from stochflow.numerics.chaos import Chaos
from stochflow.numerics.grid_density import GridDensity
from stochflow.numerics.polynomials import LEGENDRE, FamilyName

GAUSS_NODES = (32, 48, 64, 96, 144, 216, 324)
MOST_NODES = {1: 324, 2: 324, 3: 144, 4: 64}
TABLE_NODES = {1: 1025, 2: 257, 3: 65, 4: 37}
SOLVER_TOLERANCE = 1e-11
QUADRATURE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class MaxEntropy:
    """p(z) ∝ exp(Σⱼ multipliers[j] tⱼ(z)) on a box, tⱼ having the degrees indices[j]."""

    lower: Array
    upper: Array
    indices: Array
    multipliers: Array
    margin: float | None = None
    nodes: int = GAUSS_NODES[0]

    def features(self, points: Array) -> Array:
        """tⱼ at each point: shape (points, moments)."""
        psi = LEGENDRE.values(self._centred(points), int(self.indices.max()))
        return np.asarray(np.prod(psi[self.indices, np.arange(len(self.lower))], axis=1).T)

    def log_density(self, points: Array) -> Array:
        """Up to a constant."""
        return self._polynomial(self._centred(points).T)[:, 0]

    def moments(self) -> Array:
        """E[t]."""
        return self._integrals(self._masses()[0], products=False)

    def residual(self, scores: Array) -> float:
        """The largest gap between a moment of the density and that of the data."""
        return float(np.abs(self.moments() - self.features(scores).mean(axis=0)).max())

    def information(self) -> Array:
        """Cov[t]: the dual's Hessian, and the Fisher information of one realization (eq. 2.33)."""
        return self._newton_system(self._masses()[0])[1]

    def entropy(self) -> float:
        """With the box scaled to the unit cube."""
        return float(self._masses()[1] - self.multipliers @ self.moments())

    def divergence(self, other: "MaxEntropy") -> float:
        """The symmetric cross-entropy from another density with the same box and indices."""
        return float(
            abs((other.multipliers - self.multipliers) @ (other.moments() - self.moments()))
        )

    def tabulated(self) -> GridDensity:
        exponent = self._exponent(np.linspace(-1, 1, TABLE_NODES[len(self.lower)]))
        return GridDensity(self.lower, self.upper, np.exp(exponent - exponent.max()))

    def expand(self, family: FamilyName, order: int) -> Expansion:
        basis = Basis(family, len(self.lower), order)
        return Expansion.single(basis, project_rosenblatt(self.tabulated(), basis)[None])

    def refit(self, scores: Array, rows: Array) -> "MaxEntropy":
        return fit_maxent(scores, self.indices, self.margin)

    def _centred(self, points: Array) -> Array:
        """On [−1, 1], with a row per variable."""
        lower, upper = self.lower[:, None], self.upper[:, None]
        return np.asarray(2 * (np.ascontiguousarray(points.T) - lower) / (upper - lower) - 1)

    def _tensor(self) -> Array:
        """The multipliers, by degree in each variable."""
        tensor = np.zeros((int(self.indices.max()) + 1,) * len(self.lower))
        tensor[tuple(self.indices.T)] = self.multipliers
        return tensor

    @cached_property
    def _polynomial(self) -> Chaos:
        basis = Basis("legendre", len(self.lower), int(self.indices.max()))
        return Chaos(basis, self._tensor()[tuple(basis.indices.T)][:, None])

    def _exponent(self, axis: Array) -> Array:
        return _along_every_axis(self._tensor(), LEGENDRE.values(axis, int(self.indices.max())))

    def _masses(self) -> tuple[Array, float]:
        """The normalized density on the Gauss grid, and the logarithm of its normalizer."""
        nodes, weights = LEGENDRE.gauss(self.nodes)
        density = self._exponent(nodes)
        peak = density.max()
        density -= peak
        np.exp(density, out=density)
        total = _along_every_axis(density, weights[:, None]).item()
        density *= 1 / total
        return density, peak + log(total)

    def _integrals(self, density: Array, products: bool) -> Array:
        """E[t], or E[t tᵀ] with the constant in front."""
        nodes, weights = LEGENDRE.gauss(self.nodes)
        psi = LEGENDRE.values(nodes, int(self.indices.max()))
        if not products:
            return np.asarray(_along_every_axis(density, (psi * weights).T)[tuple(self.indices.T)])
        first, second = np.triu_indices(len(psi))
        pair = np.empty((len(psi), len(psi)), dtype=int)
        pair[first, second] = pair[second, first] = np.arange(len(first))
        integrals = _along_every_axis(density, (psi[first] * psi[second] * weights).T)
        degrees = np.pad(self.indices, ((1, 0), (0, 0))).T
        return np.asarray(integrals[tuple(pair[degrees[:, :, None], degrees[:, None, :]])])

    def _newton_system(self, density: Array) -> tuple[Array, Array]:
        products = self._integrals(density, products=True)
        means = products[0, 1:]
        return means, products[1:, 1:] - np.outer(means, means)

    def solved(self, targets: Array) -> "MaxEntropy | None":
        """Newton's method from here, on this grid; None if it does not converge."""
        current = self
        density, normalizer = current._masses()
        for _ in range(60):
            means, hessian = current._newton_system(density)
            if np.abs(targets - means).max() < SOLVER_TOLERANCE:
                return current
            step = np.linalg.lstsq(hessian, targets - means, rcond=1e-15)[0]
            for length in 0.5 ** np.arange(40):
                trial = replace(current, multipliers=current.multipliers + length * step)
                density, trial_normalizer = trial._masses()
                decrease = normalizer - trial_normalizer + length * step @ targets
                if decrease >= 0.1 * length * step @ (targets - means) - 1e-11:
                    break
            else:
                return None
            current, normalizer = trial, trial_normalizer
        return None


def _along_every_axis(tensor: Array, matrix: Array) -> Array:
    for _ in range(tensor.ndim):
        tensor = (tensor.reshape(len(tensor), -1).T @ matrix).reshape(*tensor.shape[1:], -1)
    return tensor


def moment_indices(
    variables: int, degree: int = Recipe.moments, mixed_degree: int = Recipe.mixed_moments
) -> Array:
    """Powers of single variables up to `degree` and products up to `mixed_degree`.

    >>> len(moment_indices(3))
    22
    """
    check_maxent_modes(variables)
    indices = Basis("legendre", variables, max(degree, mixed_degree)).indices[1:]
    limit = np.where(np.count_nonzero(indices, axis=1) == 1, degree, min(degree, mixed_degree))
    return np.asarray(indices[indices.sum(axis=1) <= limit], dtype=int)


def support(scores: Array, margin: float | None) -> tuple[Array, Array]:
    """The sample's box, widened by a share of its sides or, by default, by three tail lengths.

    A tail length is the mean excess of the most extreme values. An exponential tail leaves
    e⁻³/n outside, a twentieth of what the sample's own box does.
    """
    ordered = np.sort(scores, axis=0)
    low, high = ordered[0], ordered[-1]
    if margin is not None:
        return low - margin * (high - low), high + margin * (high - low)
    count = min(10, len(scores) // 2)
    below = ordered[count] - ordered[:count].mean(axis=0)
    above = ordered[-count:].mean(axis=0) - ordered[-count - 1]
    return low - 3 * below, high + 3 * above


def fit_maxent(scores: Array, indices: Array, margin: float | None = None) -> MaxEntropy:
    """Match the moments of `scores`, refining the grid until a finer one confirms them."""
    density = MaxEntropy(*support(scores, margin), indices, np.zeros(len(indices)), margin)
    targets = density.features(scores).mean(axis=0)
    grids = [nodes for nodes in GAUSS_NODES if nodes <= MOST_NODES[scores.shape[1]]]
    failures = 0
    for nodes, finer in pairwise(grids) if len(scores) > len(indices) else ():
        if solution := replace(density, nodes=nodes).solved(targets):
            density = replace(solution, nodes=finer)
            if np.abs(density.moments() - targets).max() < QUADRATURE_TOLERANCE:
                return density
        elif (failures := failures + 1) == 2:
            break
    raise ConvergenceError(
        f"no maximum-entropy density was found for {len(indices)} moments of {len(scores)} "
        "realizations; lower `moments` or use `density: auto`"
    )


def fit_moment_by_moment(scores: Array, like: MaxEntropy) -> MaxEntropy:
    """Add the constraints one at a time, each fit starting from the last (Das 2008, Table 2.3)."""
    targets = like.features(scores).mean(axis=0)
    density = replace(like, multipliers=np.zeros(0))
    for count in range(1, len(targets) + 1):
        start = np.append(density.multipliers, 0)
        trial = replace(like, indices=like.indices[:count], multipliers=start)
        density = trial.solved(targets[:count]) or trial
    return density
