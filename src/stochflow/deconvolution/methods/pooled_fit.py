"""A truncated population whose mean output fits the training outputs (Sirlanci 2018, 2.17).

The mean output is linear in q₂, so it does not determine q₂'s spread: that stays near its start.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import optimize

from stochflow.deconvolution.methods import truncated
from stochflow.deconvolution.methods.calibration import Experiment
from stochflow.deconvolution.methods.choices import CELLS, ELEMENTS, Family
from stochflow.deconvolution.methods.kernels import Model, taps_of
from stochflow.deconvolution.methods.modes import galerkin_modes
from stochflow.deconvolution.methods.population import Population
from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array

COMPLEX_STEP = 1e-30
FARTHEST = 6  # from the start, in the unconstrained parameters


@dataclass(frozen=True)
class Scheme:
    family: Family = "bivariate-normal"
    elements: int = ELEMENTS
    cells: int = CELLS
    held: bool = False
    """Whether the model is the one-parameter one."""
    depends_on_q: bool = False
    """Whether the input is u(t, q)."""

    @classmethod
    def of(cls, model: Model, family: Family | None = None, **sizes: Any) -> Self:
        held = model.name == "one-parameter"
        return cls(family or ("normal" if held else "bivariate-normal"), held=held, **sizes)

    @property
    def names(self) -> list[str]:
        has_gain = not self.held and self.family != "bivariate-normal"
        return truncated.NAMES[self.family] + ["q2"] * has_gain

    def cut(self, values: Array) -> truncated.Cells:
        """For the skin model, a family of q₁ alone has a common q₂."""
        gain = dict(zip(self.names, values, strict=True)).get("q2", 1.0)
        return truncated.cells(self.family, values, self.cells, gain)

    def above_baseline(self, outputs: Array, baseline: float) -> Array:
        """The one-parameter model has none."""
        return outputs - baseline * (not self.held)

    def taps(self, diffusivities: Array, step: float, count: int) -> Array:
        return taps_of(galerkin_modes(diffusivities, self.elements, self.held).ramp, step, count)


def fit_pooled(experiments: Sequence[Experiment], population: Population, scheme: Scheme) -> Array:
    """The family's named parameters. `population` gives the start and the baseline."""
    means, count = np.exp(population.parameters.mean), max(each.grid.size for each in experiments)
    start = truncated.unconstrained_start(
        scheme.family, means, means * population.parameters.stds.clip(0.1, 0.4)
    )
    size, step = len(start), experiments[0].grid.step
    if "q2" in scheme.names:
        start = np.append(start, np.log(means[1]))
    readings = np.concatenate([each.outputs.values for each in experiments])
    observed = scheme.above_baseline(readings, population.baseline)
    scale = np.linalg.norm(observed)

    def values(free: Array) -> Array:
        return np.append(truncated.natural(scheme.family, free[:size]), np.exp(free[size:]))

    def outputs(taps: Array) -> Array:
        return np.asarray(np.hstack([each.response(taps) for each in experiments]) / scale)

    def residuals(free: Array) -> Array:
        cut = scheme.cut(values(free))
        taps = np.ravel(cut.shares * cut.q2) @ scheme.taps(cut.q1.ravel(), step, count)
        return np.asarray(outputs(taps) - observed / scale)

    def jacobian(free: Array) -> Array:
        """The chain rule through the cells' weights and diffusivities."""
        cut = scheme.cut(values(free))
        taps = scheme.taps(cut.q1.ravel() + 1j * COMPLEX_STEP, step, count)
        moved = [scheme.cut(values(each)) for each in free + 1j * COMPLEX_STEP * np.eye(len(free))]
        by_weight = np.array([np.ravel(each.shares * each.q2).imag for each in moved])
        by_q1 = np.array([np.ravel(cut.shares * cut.q2 * each.q1.imag) for each in moved])
        return outputs((by_weight @ taps.real + by_q1 @ taps.imag / COMPLEX_STEP) / COMPLEX_STEP).T

    solver: Any = optimize.least_squares
    bounds = start - FARTHEST, start + FARTHEST
    # Without a relative limit on the gain, the fit would wander along the undetermined directions.
    fit = solver(
        residuals, start, jacobian, bounds, ftol=1e-3, xtol=1e-10, gtol=1e-15, max_nfev=2000
    )
    if not fit.success:
        raise ConvergenceError("the pooled population did not converge; choose another `family`")
    return values(fit.x)
