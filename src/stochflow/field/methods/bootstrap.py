"""Intervals from running the whole chain again on resampled blocks of realizations.

Means and standard deviations get studentized intervals, which stay honest for skewed data and
correct for the variance that truncation removes. There are too many coefficients to keep every
replicate, so theirs are t times the root mean square change.
"""

from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

import numpy as np
from scipy import special

from stochflow.errors import ConvergenceError
from stochflow.field.methods.chain import Fit
from stochflow.field.methods.intervals import (
    SHARES_OF_DATA,
    Intervals,
    record_memory,
    relative_variances,
)
from stochflow.field.methods.model import FieldModel
from stochflow.numerics.arrays import Array, centre, ratio, spread
from stochflow.numerics.limits import check_product
from stochflow.numerics.resampling import Mapper, Streams, block_edges, in_turn, resample_blocks

REPLICATES_PER_TASK = 10
MOST_ATTEMPTS = 20
MOST_PIVOTS = 100_000_000


def check_replicates(replicates: int, points: int) -> None:
    check_product(MOST_PIVOTS, replicates=replicates, points=points)


@dataclass(frozen=True)
class Replicate:
    model: FieldModel
    rows: Array
    edges: Array
    failures: int


@dataclass(frozen=True)
class Bootstrap:
    fit: Fit
    streams: Streams

    @cached_property
    def memory(self) -> float:
        return record_memory(self.fit.realizations, self.fit.reduction)

    @cached_property
    def edges(self) -> Array:
        return block_edges(len(self.fit.realizations), self.memory)

    def replicate(self, number: int, share: float = 1, copula: bool = False) -> Replicate:
        """The model of one resample. One that cannot be fitted is drawn again, and counted."""
        rng = self.streams(number)
        for failures in range(MOST_ATTEMPTS):
            rows, edges = resample_blocks(self.edges, ceil(share * (len(self.edges) - 1)), rng)
            try:
                return Replicate(self.fit.repeated_on(rows, rng, copula), rows, edges, failures)
            except ConvergenceError:
                continue
        raise ConvergenceError(
            f"the model ({self.fit.recipe.label}) cannot be fitted to resamples of so few "
            "realizations; use `density: auto`"
        )

    def intervals(self, level: float, replicates: int, mapper: Mapper = in_turn) -> Intervals:
        check_replicates(replicates, self.fit.realizations.shape[1])
        tasks = np.array_split(np.arange(replicates), ceil(replicates / REPLICATES_PER_TASK))
        total = _Changes()
        for changes in mapper(lambda task: self._changes(tasks[task]), len(tasks)):
            total += changes
        factor = special.stdtrit(len(self.edges) - 2, (1 + level) / 2)
        quantiles = np.quantile(
            total.pivots, [(1 + level) / 2, (1 - level) / 2], 0, method="weibull"
        )
        bounds = self._moments - quantiles * self._data[1]
        # An interval for the truth need not contain a biased estimate, but a reader expects it to.
        bounds = np.array(
            [np.minimum(bounds[0], self._moments), np.maximum(bounds[1], self._moments)]
        )
        bounds[0, 1] = np.maximum(bounds[0, 1], 0)

        shares = [share for share in SHARES_OF_DATA[:-1] if share * (len(self.edges) - 1) >= 4]
        smaller = list(
            mapper(lambda task: self._smaller(replicates, task, shares), 2 * len(shares))
        )
        variances = [*np.reshape(smaller, (-1, 2, 3)).mean(axis=1), self._variances(total)]
        return Intervals(
            coefficient_margins=factor * np.sqrt(total.coefficients / replicates),
            weight_margins=factor * np.sqrt(total.weights / replicates),
            moments=bounds,
            realizations=np.round(np.array([*shares, 1]) * self.edges[-1]),
            shrinkage=factor * np.sqrt(variances),
            memory=self.memory,
            block_length=float(np.diff(self.edges).mean()),
            failures=total.failures,
        )

    @cached_property
    def _moments(self) -> Array:
        return self.fit.model.moments()

    @cached_property
    def _coefficients(self) -> Array:
        return self.fit.model.coefficients()

    @cached_property
    def _data(self) -> tuple[Array, Array]:
        return _sample_moments(self.fit.realizations, self.edges)

    def _changes(self, numbers: Array, share: float = 1) -> "_Changes":
        total, (truth, errors) = _Changes(), self._data
        for number in numbers:
            replicate = self.replicate(int(number), share)
            moments, change = replicate.model.moments(), replicate.model.coefficients()
            change -= self._coefficients
            own_errors = _sample_moments(self.fit.realizations[replicate.rows], replicate.edges)[1]
            total += _Changes(
                coefficients=np.square(change, out=change),
                weights=(replicate.model.expansion.weights - self.fit.model.expansion.weights) ** 2,
                moments=(moments - self._moments) ** 2,
                # A resample that misses a point's rare events has almost no error of its own.
                pivots=(ratio(moments - truth, np.maximum(own_errors, errors / 5)),),
                failures=replicate.failures,
            )
        return total

    def _smaller(self, first_number: int, task: int, shares: list[float]) -> Array:
        """Two tasks for each share of the data."""
        numbers = first_number + task * REPLICATES_PER_TASK + np.arange(REPLICATES_PER_TASK)
        try:
            return self._variances(self._changes(numbers, shares[task // 2]))
        except ConvergenceError:
            return np.full(3, np.nan)

    def _variances(self, total: "_Changes") -> Array:
        weights, count = self.fit.model.expansion.weights, len(total.pivots)
        return relative_variances(
            total.moments / count, total.coefficients / count, weights, self._moments[1]
        )


@dataclass(frozen=True)
class _Changes:
    """Sums of squared changes over replicates, and each one's studentized moments."""

    coefficients: Array = field(default_factory=lambda: np.zeros(1))
    weights: Array = field(default_factory=lambda: np.zeros(1))
    moments: Array = field(default_factory=lambda: np.zeros(1))
    pivots: tuple[Array, ...] = ()
    failures: int = 0

    def __add__(self, other: "_Changes") -> "_Changes":
        return _Changes(
            **{name: value + getattr(other, name) for name, value in vars(self).items()}
        )


def _sample_moments(values: Array, edges: Array) -> tuple[Array, Array]:
    """Means and standard deviations, and their standard errors from the scatter between blocks."""
    mean, deviations = centre(values)
    std, blocks = spread(deviations), len(edges) - 1

    def error(influence: Array) -> Array:
        sums = influence if blocks == len(values) else np.add.reduceat(influence, edges[:-1])
        return np.asarray(spread(sums) * np.sqrt(blocks) / len(values))

    mean_error = error(deviations)
    np.square(deviations, out=deviations)
    deviations -= deviations.mean(axis=0)
    return np.array([mean, std]), np.array([mean_error, ratio(error(deviations), 2 * std)])
