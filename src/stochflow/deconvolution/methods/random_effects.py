"""A normal population of parameters, by the marginal likelihood of its members' own fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize

from stochflow.numerics.arrays import Array
from stochflow.numerics.student import Student

PRIOR_MEMBERS = 1.0  # the weight of the usual spreads, which keeps the scale regular on few members


@dataclass(frozen=True)
class Evidence:
    """One member's log-likelihood, −½ θᵀ precision θ + pullᵀθ, around its best fit."""

    best: Array
    precision: Array
    pull: Array

    def weakened(self, factor: float) -> "Evidence":
        return Evidence(self.best, self.precision / factor, self.pull / factor)

    def given(self, mean: Array, covariance: Array) -> tuple[Array, Array]:
        """The member's posterior mean and covariance in a population."""
        prior = np.linalg.inv(covariance)
        own = np.linalg.inv(self.precision + prior)
        return own @ (self.pull + prior @ mean), own


def fit_member(
    residuals: Callable[[Array], Array], mean: Array, covariance: Array, start: Array, floor: float
) -> Evidence:
    """Least squares under a normal prior. The noise is estimated too, and is at least `floor`."""
    whitening, best = np.linalg.inv(np.linalg.cholesky(covariance)), start

    def noise_at(point: Array) -> float:
        misses = residuals(point)
        return max(float(np.sqrt(misses @ misses / max(len(misses) - len(point), 2))), floor)

    def weighted(point: Array, noise: float) -> Array:
        return np.append(residuals(point) / noise, whitening @ (point - mean))

    for _ in range(2):
        solver: Callable[..., optimize.OptimizeResult] = optimize.least_squares  # type: ignore
        scales, noise = np.sqrt(covariance.diagonal()), noise_at(best)
        fit = solver(weighted, best, method="lm", x_scale=scales, ftol=1e-4, args=(noise,))
        best = fit.x
    rows = len(fit.fun) - len(best)
    slopes, misses = (each[:rows] * noise / noise_at(best) for each in (fit.jac, fit.fun))
    return Evidence(best, slopes.T @ slopes, slopes.T @ (slopes @ best - misses))


def fit_effects(members: Sequence[Evidence], centre: Array, spreads: Array) -> Student:
    """The law of a new member, which carries the uncertainty of the population itself.

    `spreads` are the usual standard deviations, and `centre` is where the mean falls back to in
    directions that no member determines.
    """
    count, size = len(members), len(centre)
    precisions, pulls = (
        np.array([m.precision for m in members]),
        np.array([m.pull for m in members]),
    )
    vague = np.diag(1 / (5 * spreads) ** 2)
    covariance = np.diag(spreads**2)
    for _ in range(60):  # expectation-maximization, with the mean integrated out
        prior = np.linalg.inv(covariance)
        own = np.linalg.inv(precisions + prior)
        kept = own @ prior
        mean_covariance = np.linalg.inv(vague + np.sum(prior - prior @ kept, axis=0))
        free = (own @ pulls[..., None])[..., 0]
        mean = mean_covariance @ (vague @ centre + prior @ free.sum(axis=0))
        deviations, shrunk = free + kept @ mean - mean, np.eye(size) - kept
        scatter = deviations.T @ deviations + np.sum(
            own + shrunk @ mean_covariance @ shrunk.mT, axis=0
        )
        covariance = (scatter + PRIOR_MEMBERS * np.diag(spreads**2)) / (count + PRIOR_MEMBERS)
    return Student.of(mean, covariance + mean_covariance, max(count + PRIOR_MEMBERS - 1, 4))
