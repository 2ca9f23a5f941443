"""The thesis' deconvolution: regularized, non-negative, with a pooled population (5.16–5.20).

u(t) uses the mean kernel, and its band comes from solving again for each cell. In u(t, q), the
cells of one q₁ differ only in the gain, and the least-norm input is in proportion to it. So there
is one unknown curve per q₁, and the band is that of the input over the cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import optimize

from stochflow.deconvolution.methods.calibration import Experiment, Pair
from stochflow.deconvolution.methods.choices import LEVEL
from stochflow.deconvolution.methods.design import Design
from stochflow.deconvolution.methods.estimate import Estimate
from stochflow.deconvolution.methods.kernels import convolve, shortened
from stochflow.deconvolution.methods.pooled_fit import Scheme, fit_pooled
from stochflow.deconvolution.methods.population import MOST_TAPS, Population
from stochflow.deconvolution.methods.series import Grid, Series
from stochflow.numerics.arrays import Array, evenly_chosen
from stochflow.numerics.nonnegative import solve_nonnegative

GROUPS, BAND_DRAWS, MOST_TUNING_EPISODES = 4, 400, 30
FINE_CELLS = 128


@dataclass(frozen=True)
class Pooled:
    scheme: Scheme
    values: Array
    step: float
    weights: Array
    """r₁ and r₂."""

    @cached_property
    def groups(self) -> tuple[Array, Array, Array]:
        """Rows of cells with a kernel in common: the cells' shares and gains, and the kernels."""
        cut = self.scheme.cut(self.values)
        rows = (
            GROUPS
            if self.scheme.depends_on_q and self.scheme.cells % GROUPS == 0
            else self.scheme.cells
        )
        shares, q1, gains = (
            each.reshape(rows, -1) for each in (cut.shares + 1e-12, cut.q1, cut.q2)
        )
        taps = self.scheme.taps(q1.ravel(), self.step, MOST_TAPS).reshape(*q1.shape, -1)
        return (
            shares,
            gains,
            shortened(
                np.einsum("gc,gct->gt", shares * gains, taps)
                / np.sum(shares * gains, axis=1, keepdims=True)
            ),
        )

    def system(self, outputs: Series, group: int | None = None) -> "System":
        """For the whole population, or for one group as if it were certain."""
        shares, gains, taps = self.groups
        share, mean = shares.sum(axis=1), np.average(gains, 1, shares)
        if group is not None:
            return System.of(
                outputs, self.step, mean[group] * taps[[group]], np.ones(1), np.ones(1)
            )
        if not self.scheme.depends_on_q:
            return System.of(
                outputs, self.step, (share * mean @ taps)[None], np.ones(1), np.ones(1)
            )
        norms = share * np.average(gains**2, 1, shares)
        return System.of(outputs, self.step, norms[:, None] * taps, norms, share * mean)

    def deconvolve(self, outputs: Series, level: float = LEVEL) -> Estimate:
        shares, gains, _ = self.groups
        system = self.system(outputs)
        curves = system.solve(self.weights)
        point, output = system.mixing @ curves, convolve(curves, system.taps).sum(axis=0)
        factors = gains
        if not self.scheme.depends_on_q:
            alone = (self.system(outputs, group) for group in range(len(shares)))
            curves = np.vstack([each.solve(self.weights) for each in alone])
            factors = np.average(gains, 1, shares)[:, None] / gains
        cells = np.searchsorted(np.cumsum(shares), (np.arange(BAND_DRAWS) + 0.5) / BAND_DRAWS)
        draws = factors.flat[cells][:, None] * curves[cells // shares.shape[1]]
        estimate = Estimate.from_draws(system.grid.times, draws, output, level, point)
        columns = (
            self.scheme.cut(self.values).q1,
            gains,
            shares,
            factors * curves[:, [point.argmax()]],
        )
        return replace(estimate, by_sensor=np.column_stack([each.ravel() for each in columns]))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Rows of q₁ and q₂, to the width of a fine cell."""
        cut = replace(self.scheme, cells=FINE_CELLS).cut(self.values)
        cells = rng.choice(cut.shares.size, count, p=cut.shares.ravel())
        return np.column_stack([cut.q1.flat[cells], cut.q2.flat[cells]])

    def tuned(self, pairs: Sequence[Pair]) -> "Pooled":
        """With the weights that best give back the training inputs and outputs (5.19)."""
        chosen = evenly_chosen(
            len(pairs), MOST_TUNING_EPISODES // (3 if self.scheme.depends_on_q else 1)
        )
        systems = [(pairs[k], self.system(pairs[k].outputs)) for k in chosen]
        shares, gains, taps = self.groups
        gain = np.sum(shares * gains, axis=1) @ taps.sum(axis=1)

        def error(logs: Array) -> float:
            total = 0.0
            for pair, system in systems:
                curves = system.solve(gain**2 * np.exp(logs), tolerance=1e-6)
                inputs = np.interp(
                    pair.inputs.times, system.grid.times, system.mixing @ curves, 0, 0
                )
                outputs = system.grid.at(
                    pair.outputs.times, convolve(curves, system.taps).sum(axis=0)
                )
                total += np.sum((inputs - pair.inputs.values) ** 2)
                total += np.sum((outputs - pair.outputs.values) ** 2) / gain**2
            return float(np.log(total + 1e-300))

        simplex = np.array([[-2.0, -2], [0, -2], [-2, 0]])
        options: Any = {"initial_simplex": simplex, "xatol": 0.5, "fatol": 0.002}
        found = optimize.minimize(
            error, simplex[0], method="Nelder-Mead", bounds=[(-12, 8)] * 2, options=options
        )
        return replace(self, weights=gain**2 * np.exp(found.x))


@dataclass(frozen=True)
class System:
    grid: Grid
    taps: Array
    norms: Array
    mixing: Array
    """Each unknown curve's kernel, weight in the regularization, and part in the mean input."""
    band: Array
    right: Array

    @classmethod
    def of(cls, outputs: Series, step: float, taps: Array, norms: Array, mixing: Array) -> "System":
        grid, (readings, counts) = Grid.around(outputs.times, step), outputs.binned(step)
        design = Design.build(grid, readings.times, taps)
        return cls(grid, taps, norms, mixing, *design.normal_equations(counts, readings.values))

    def regularized(self, weights: Array) -> Array:
        """The band with r₁ ∫u² + r₂ ∫u̇² added, for inputs that are linear between the nodes."""
        mass, bending = weights[0] * self.grid.step / 6, weights[1] / self.grid.step
        touching = np.r_[1, np.full(self.grid.size - 2, 2), 1]
        band, count = self.band.copy(order="F"), len(self.norms)
        band[0] += np.kron(touching * (2 * mass + bending), self.norms)
        band[count, :-count] += np.tile((mass - bending) * self.norms, self.grid.size - 1)
        return band

    def solve(self, weights: Array, tolerance: float = 1e-8) -> Array:
        return (
            solve_nonnegative(self.regularized(weights), self.right, tolerance)
            .reshape(self.grid.size, -1)
            .T
        )


def fit_and_tune(
    pairs: Sequence[Pair], population: Population, scheme: Scheme, weights: Array | None = None
) -> Pooled:
    experiments = [Experiment.of(pair, population.step) for pair in pairs]
    values = fit_pooled(experiments, population, scheme)
    if weights is not None:
        return Pooled(scheme, values, population.step, weights)
    above = [replace(pair, outputs=pair.outputs.less(population.baseline)) for pair in pairs]
    return Pooled(scheme, values, population.step, np.ones(2)).tuned(above)
