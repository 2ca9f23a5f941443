"""Sequential Monte Carlo from the prior to the posterior, with nothing to tune."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array
from stochflow.numerics.student import Student

LogDensity = Callable[[Array], Array]
KEPT_SHARE, MOST_STAGES = 0.4, 200


@dataclass(frozen=True)
class Particles:
    points: Array
    log_evidence: float
    distinct: float
    """The share of the points that have moved since they were last resampled."""


def temper(
    starts: Array,
    log_prior: LogDensity,
    log_likelihood: LogDensity,
    rng: np.random.Generator,
    hopeless: float = -np.inf,
) -> Particles | None:
    """`starts` are draws of the prior. The likelihood's power rises as fast as the weights allow.

    Gives None as soon as the log evidence seems bound to end below `hopeless`.
    """
    count, power, log_evidence = len(starts), 0.0, 0.0
    points, priors, logs = starts, log_prior(starts), log_likelihood(starts)
    for _ in range(MOST_STAGES):
        increment = _increment(logs - logs.max(), 1 - power)
        weights = np.exp(increment * (logs - logs.max()))
        log_evidence += increment * logs.max() + np.log(weights.mean())
        power = min(power + increment, 1)
        chosen = np.searchsorted(
            np.cumsum(weights) / weights.sum(), (np.arange(count) + rng.random()) / count
        )
        points, priors, logs = (each[chosen.clip(max=count - 1)] for each in (points, priors, logs))

        has_moved, reach = np.zeros(count, dtype=bool), 2.4 / np.sqrt(points.shape[1])
        wanted, most = (0.95, 24) if power == 1 else (0.6, 6)
        for sweep in range(most):
            fitted = Student.of(points.mean(axis=0), _covariance(points), 10)
            trials, correction = _propose(points, fitted, reach, sweep % 2 == 0, rng)
            new_priors, new_logs = log_prior(trials), log_likelihood(trials)
            gain = new_priors - priors + power * (new_logs - logs) + correction
            moves = -rng.standard_exponential(count) < gain
            points[moves], priors[moves], logs[moves] = (
                trials[moves],
                new_priors[moves],
                new_logs[moves],
            )
            has_moved |= moves
            if sweep % 2:
                reach *= np.exp(moves.mean() - 0.3)
                if has_moved.mean() >= wanted:
                    break
        if power == 1:
            return Particles(points, log_evidence, float(has_moved.mean()))
        # Near a mode, the log-likelihood can still gain about half the dimension over the power.
        if log_evidence + (1 - power) * (logs.max() + 2 * points.shape[1] / power) < hopeless:
            return None
    raise ConvergenceError(
        f"the posterior was not reached in {MOST_STAGES} stages; check the noise"
    )


def _increment(logs: Array, room: float) -> float:
    """The largest, up to `room`, whose weights are worth a set share of the points."""

    def is_bearable(increment: float) -> bool:
        weights = np.exp(increment * logs)
        return bool(weights.sum() ** 2 >= KEPT_SHARE * len(logs) * (weights @ weights))

    if is_bearable(room):
        return room
    low, high = np.log(room) - 40, np.log(room)
    for _ in range(12):
        middle = (low + high) / 2
        low, high = (middle, high) if is_bearable(np.exp(middle)) else (low, middle)
    return float(np.exp(low))


def _covariance(points: Array) -> Array:
    covariance = np.atleast_2d(np.cov(points.T))
    return np.asarray(covariance + np.diag(1e-9 * covariance.diagonal() + 1e-300))


def _propose(
    points: Array, fitted: Student, reach: float, afresh: bool, rng: np.random.Generator
) -> tuple[Array, Array | float]:
    """A draw of the fitted law, which jumps far where it fits, or else a step along the
    difference of two other points, which follows the shape of a mode."""
    if afresh:
        trials = fitted.sample(len(points), rng)
        return trials, fitted.log_density(points) - fitted.log_density(trials)
    first, second = (points[rng.permutation(len(points))] for _ in range(2))
    return points + reach * rng.lognormal(-0.5, 0.5, (len(points), 1)) * (first - second), 0.0
