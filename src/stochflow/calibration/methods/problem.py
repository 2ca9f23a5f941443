"""What every method is given, and what it returns."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stochflow.calibration.methods.likelihood import Likelihood, default_noise
from stochflow.calibration.methods.series import Series
from stochflow.calibration.methods.space import Space
from stochflow.errors import ConvergenceError, InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent

Score = Callable[[Array, Array], Array]
"""From values and outputs to numbers, a row per run."""
ENOUGH_DRAWS = 400
"""Effective draws that put the error of a mean at a twentieth of the standard deviation."""
MOST_BARREN_RUNS, VALUES_PER_CALL = 100_000, 100_000


def least_effective(draws: int) -> int:
    """What equally weighted samples must be worth. The copies among them cost up to half."""
    return min(ENOUGH_DRAWS, draws) // 2


class RunLimitError(ConvergenceError):
    """The model may not be run that often."""


@dataclass(frozen=True)
class Posterior:
    values: Array
    """Equally weighted and in random order, a column per parameter."""
    effective: float
    """How many independent draws they are worth."""
    log_evidence: float | None = None
    diagnostics: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Problem:
    """Counts the model's runs, and never runs it outside the prior."""

    likelihood: Likelihood
    model: Callable[[Array], Array]
    """From a row of values per run to a row of outputs."""
    most_runs: int = 10_000_000
    scored_model: Callable[[Array], Array] | None = None
    """Gives the method's score of each run directly, so that outputs need not be gathered."""
    runs: int = 0
    nonfinite: int = 0

    def __post_init__(self) -> None:
        series = self.likelihood.series
        scales = {each.noise for each in series} | {each.length or "" for each in series}
        self.space = Space.of(self.likelihood.prior, scales)

    @property
    def runs_left(self) -> int:
        return self.most_runs - self.runs

    @contextmanager
    def sparing(self, count: int) -> Iterator[None]:
        """Keeps that many runs for afterwards."""
        self.most_runs -= count
        try:
            yield
        finally:
            self.most_runs += count

    def _spend(self, count: int) -> None:
        if count > self.runs_left:
            raise RunLimitError(
                f"the posterior had not converged after {self.runs:,} model runs, near their "
                "limit; raise `max_runs`, narrow the priors, or calibrate a surrogate"
            )
        self.runs += count

    def outputs(self, values: Array) -> Array:
        self._spend(len(values))
        outputs = self.model(values)
        fitted = outputs[:, ~np.isnan(self.likelihood.readings)]
        self.nonfinite += int((~np.isfinite(fitted).all(axis=1)).sum())
        return outputs

    def scores(self, values: Array, score: Score) -> Array:
        """A row per run, whose first entry is the logarithm of its weight."""
        self._spend(len(values))
        if self.scored_model:
            scores = self.scored_model(values)
        else:
            size = max(VALUES_PER_CALL // len(self.likelihood.readings), 256)
            parts = (values[k : k + size] for k in range(0, len(values), size))
            scores = np.concatenate([score(each, self.model(each)) for each in parts])
        scores = scores.reshape(len(values), -1)
        is_lost = ~np.isfinite(scores[:, -1])
        self.nonfinite += int(is_lost.sum())
        scores[is_lost, 0] = -np.inf
        return scores

    def log_parts(self, points: Array) -> tuple[Array, Array]:
        """The log-prior and the log-likelihood."""
        values = self.space.values(points)
        priors, logs = self.space.log_prior(points, values), np.full(len(points), -np.inf)
        if (inside := np.isfinite(priors)).any():
            logs[inside] = self.scores(values[inside], self.likelihood.log)[:, 0]
        return priors, logs

    def log_density(self, points: Array) -> Array:
        return np.asarray(np.add(*self.log_parts(points)))

    def possible_draws(
        self, count: int, rng: np.random.Generator, like: Array | None = None
    ) -> tuple[Array, Array]:
        """Up to `count` draws of the prior that have a likelihood, and its logarithm.

        With the noise of the point `like`, that ranks them by their fit, not by their own noise.
        """
        points, logs, tried = np.empty((0, self.space.size)), np.empty(0), 0
        most = max(min(MOST_BARREN_RUNS, self.runs_left // 10), count)
        while len(points) < count / 2 and tried < most:
            new = self.space.sample(min(max(count, tried), most - tried), rng)
            if like is not None:
                new = np.where(np.isin(np.arange(len(like)), self.likelihood.free), new, like)
            own, tried = self.log_parts(new)[1], tried + len(new)
            points, logs = np.r_[points, new[own > -np.inf]], np.r_[logs, own[own > -np.inf]]
        if not len(points):
            raise barren(tried)
        return points[:count], logs[:count]


Sampler = Callable[[Problem, int, np.random.Generator], Posterior]


def barren(tried: int) -> InputError:
    return InputError(
        f"the priors rule the data out: at all {tried:,} draws from them, some reading has a model "
        "output that is not finite, or of the wrong sign for multiplicative noise; correct the "
        "priors or the model, and fill any gaps in the columns that it reads"
    )


def regression(
    model: Callable[..., Array],
    parameters: Mapping[str, Any],
    readings: Array,
    noise: Any = None,
    **limits: Any,
) -> Problem:
    """One series with independent, additive noise. The model takes its parameters by name."""
    prior = Independent.of({**parameters, "noise": noise or default_noise(readings)})
    rows = np.arange(len(readings))
    likelihood = Likelihood(prior, [Series(rows, readings, rows)])

    @np.errstate(all="ignore")
    def outputs(values: Array) -> Array:
        named = likelihood.named(values)
        result = model(**{name: named[name] for name in parameters})
        return np.broadcast_to(result, (len(values), len(readings)))

    return Problem(likelihood, outputs, **limits)
