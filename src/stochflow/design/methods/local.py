"""The local approach of Argyris et al.: G (Jᵀ Σₑ⁻¹ J + Σ⁻¹)⁻¹ Gᵀ from the sensitivities J and G.

It is exact for linear models with normal priors. Sensitivities are along the columns of the
prior's root, which makes Σ the identity in any units and at any correlation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stochflow.design.methods.measures import Measure, spread_of
from stochflow.design.methods.noise import Noise
from stochflow.design.methods.priors import Prior
from stochflow.design.methods.problem import VALUES_PER_CALL, Design, Response
from stochflow.design.methods.triangles import triangle
from stochflow.numerics.arrays import Array, in_passes, ratio

STEP = 1e-3  # in the prior's standard deviations
MOST_MATRICES = 200_000


def sensitivities(response: Response, prior: Prior, points: Array, step: float = STEP) -> Array:
    """(points, parameters, outputs), by central differences that stay within the support."""
    directions, (low, high) = prior.moments[1].T, prior.support
    room = np.minimum(points - low, high - points)[:, None]
    steps = (ratio(room, np.abs(directions), np.inf).min(axis=2) / 100).clip(1e-7, step)[..., None]
    shifted = points[:, None] + np.multiply.outer([1, -1], steps * directions)
    values = response(shifted.reshape(-1, len(directions))).reshape(*shifted.shape[:3], -1)
    return np.asarray((values[0] - values[1]) / (2 * steps))


def posterior_roots(whitened: Array) -> Array:
    """F with FᵀF = (I + AᵀA)⁻¹, for A of shape (..., sensors, parameters).

    Forming the sum would lose the prior beside very precise sensors, so this factors A over I.
    """
    *batch, sensors, size = whitened.shape
    stacked = np.empty((*batch, sensors + size, size))
    stacked[..., :sensors, :], stacked[..., sensors:, :] = whitened, np.eye(size)
    return np.linalg.inv(triangle(stacked)).swapaxes(-1, -2)


@dataclass(frozen=True)
class Local:
    """Averaged over the points at which the sensitivities were taken."""

    model: Array
    prediction: Array
    noise: Noise
    measure: Measure
    sweeps: int = 20
    is_exact: bool = True

    @property
    def candidates(self) -> int:
        return int(self.model.shape[2])

    @property
    def exhaustive(self) -> int:
        points, size, outputs = self.prediction.shape
        return int(MOST_MATRICES / points / max(1, size * max(size, outputs / 4) / 100))

    @cached_property
    def _scaled(self) -> Array:
        return np.asarray(self.model / self.noise.std)

    def _roots(self, designs: Array) -> Array:
        """(designs, points, parameters, parameters)"""
        chosen = self._scaled[:, :, designs].transpose(2, 0, 3, 1)
        if self.noise.share:
            chosen = self.noise.unmixing(designs)[:, None] @ chosen
        return posterior_roots(chosen)

    def _spreads(self, designs: Array) -> Array:
        return spread_of(self._roots(designs) @ self.prediction, self.measure.is_full)

    def spreads(self, design: Design) -> Array:
        """One per point."""
        return np.asarray(self._spreads(np.array([design], dtype=int))[0])

    def utilities(self, designs: Sequence[Design]) -> Array:
        """Of designs of one size."""
        rows, (points, size, outputs) = np.array(designs, dtype=int), self.prediction.shape
        each = points * (size + rows.shape[1]) * (size + rows.shape[1] + outputs)
        parts = in_passes(rows, each, VALUES_PER_CALL)
        return np.concatenate([self.measure(self._spreads(part).mean(axis=1)) for part in parts])

    def gains(self, design: Design) -> Array:
        """What adding each candidate takes off the measure, but for a factor.

        A sensor with whitened sensitivities a takes G P a aᵀ P Gᵀ / (1 + aᵀ P a) off the
        covariance (Sherman and Morrison), so one factorization serves all candidates.
        """
        sensors = np.array(design, dtype=int)
        roots = self._roots(sensors[None])[0]
        readings, factors = (
            roots @ self.noise.innovations(self._scaled, sensors),
            roots @ self.prediction,
        )
        factors = self.measure.weigh(factors)
        if factors.shape[2] > factors.shape[1]:
            factors = triangle(factors.swapaxes(1, 2)).swapaxes(1, 2)
        taken = spread_of(factors.swapaxes(1, 2) @ readings, False)
        return np.asarray((taken / (1 + spread_of(readings, False))).sum(axis=0) / len(taken))

    def promising(self, design: Design) -> list[Array]:
        return [self.gains(design)]
