"""The matrix Kummer-beta law, on 0 < U < I (Das 2008, section 5.3.2)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from stochflow.errors import ConvergenceError
from stochflow.homogenization.methods.beta import Beta
from stochflow.homogenization.methods.rotations import Rotations, normals_for
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import from_spectrum

BATCH, PILOT_DRAWS = 2048, 65_536
AIMED_DISTANCE, MOST_DISTANCE, LEAST_ACCEPTANCE = 3e-4, 3e-3, 2e-4


@dataclass(frozen=True)
class KummerBeta:
    """Density ∝ etr(−ΛU) det(U)^(a − (N + 1)/2) det(I − U)^(b − (N + 1)/2).

    Draws are independent, by rejection. The ceiling on the weights comes from a pilot run, so the
    law drawn from differs from the true one by `distance` in total variation.
    """

    proposal: Rotations
    log_hypergeometric: float
    """ln ₁F₁(a; a + b; −Λ), by importance sampling: its series fails at these parameters."""
    ceiling: float
    distance: float

    @classmethod
    def from_parameters(cls, a: float, b: float, tilt: Array, rng: np.random.Generator) -> Self:
        proposal = Rotations.adapted(a, b, tilt, normals_for(len(tilt), BATCH, rng))

        def log_weights(count: int) -> Array:
            batches = (normals_for(len(tilt), BATCH, rng) for _ in range(count // BATCH))
            return np.ravel([proposal.draw(normals).log_weights for normals in batches])

        logs = log_weights(PILOT_DRAWS)
        for _ in range(4):  # a long tail shows in fresh draws, and calls for more
            logs = np.append(logs, log_weights(len(logs)))
            log_mean = special.logsumexp(logs) - np.log(len(logs))
            pilot, fresh = np.exp(logs - log_mean).reshape(2, -1)
            largest = np.sort(pilot)[::-1]
            excess = (np.cumsum(largest) - largest * np.arange(1, len(pilot) + 1)) / len(pilot)
            ceiling = largest[np.searchsorted(excess, AIMED_DISTANCE, "right") - 1]
            if (distance := np.maximum(fresh - ceiling, 0).mean()) < 2 * AIMED_DISTANCE:
                break
        return cls(proposal, float(log_mean), float(ceiling), float(distance))

    @property
    def tilt(self) -> Array:
        return from_spectrum(self.proposal.rates, self.proposal.axes)

    @property
    def beta(self) -> Beta:
        return Beta(self.proposal.a, self.proposal.b, len(self.proposal.rates))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        if self.distance > MOST_DISTANCE or self.ceiling * LEAST_ACCEPTANCE > 1:
            raise ConvergenceError(
                f"this Kummer-beta law cannot be drawn from: {1 / self.ceiling:.2%} of proposals "
                f"would be kept, with an error of {self.distance:.2%}; use `law: logit-normal`"
            )
        threshold = self.log_hypergeometric + np.log(self.ceiling)
        draws, done = np.empty((count + BATCH, *self.proposal.axes.shape)), 0
        while done < count:
            drawn = self.proposal.draw(normals_for(len(self.proposal.rates), BATCH, rng))
            kept = rng.standard_exponential(BATCH) > threshold - drawn.log_weights
            accepted = self.proposal.matrices(drawn.factors.compress(kept, axis=-1))
            draws[done : done + len(accepted)] = accepted
            done += len(accepted)
        return draws[:count]

    def log_density(self, unit: Array) -> Array:
        tilts = np.sum(self.tilt * unit, axis=(-2, -1))
        return np.asarray(self.beta.log_density(unit) - tilts - self.log_hypergeometric)
