"""Moments, quantiles and exceedance probabilities with their Monte Carlo errors, block by block.

Errors come from leaving out one group of runs at a time. The groups of a Latin hypercube or a
Sobol sequence make up for each other, so there the errors are on the safe side.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array, ratio

MOMENTS = "mean", "std", "variance", "skewness", "kurtosis"
KNOTS, POWERS = 2048, 5


@dataclass(frozen=True)
class Estimate:
    statistic: str
    value: float
    error: float
    argument: float = np.nan
    """A quantile's probability, or the threshold of an exceedance."""


@dataclass(frozen=True)
class Tally:
    """Of one output, over some runs."""

    first_group: int
    sums: Array
    """By group: the powers of the scaled output, then the counts above each of the levels."""
    below: Array
    """Runs below each knot, and runs up to it."""
    least: float
    most: float


@dataclass(frozen=True)
class Gauge:
    """How one output is tallied. Its first runs, the pilot, place the knots of its distribution."""

    centre: float
    scale: float
    knots: Array
    probabilities: Sequence[float]
    thresholds: Sequence[float]
    pilot_quantiles: Array
    pilot_runs: int

    @classmethod
    def of(cls, pilot: Array, probabilities: Sequence[float], thresholds: Sequence[float]) -> Self:
        ordered = np.sort(pilot[~np.isnan(pilot)])
        reach = np.log(len(ordered) + 1)
        places = special.expit(np.linspace(-reach, reach, min(KNOTS, 8 * len(ordered))))
        knots = np.unique(ordered[(places * len(ordered)).astype(int)])
        centre, quantiles = ordered[len(ordered) // 2], np.quantile(ordered, probabilities)
        scale = (ordered[-1] - ordered[0]) or 1.0
        return cls(centre, scale, knots, probabilities, thresholds, quantiles, len(ordered))

    def tally(self, values: Array, start: int, edges: Array) -> Tally:
        """`values` are the runs from row `start` on, NaN where one failed."""
        first, last = np.searchsorted(edges, [start, start + len(values) - 1], "right") - 1
        levels = np.concatenate([self.pilot_quantiles, self.thresholds])
        terms = np.empty((POWERS + len(levels), len(values)))
        terms[0] = is_good = ~np.isnan(values)
        scaled = np.where(is_good, (values - self.centre) / self.scale, 0)
        for power in range(1, POWERS):
            np.multiply(terms[power - 1], scaled, out=terms[power])
        terms[POWERS:] = values > levels[:, None]
        sums = np.add.reduceat(terms, (edges[first : last + 1] - start).clip(0), axis=1).T
        good = np.sort(values[is_good])
        below = np.array([good.searchsorted(self.knots), good.searchsorted(self.knots, "right")])
        return Tally(first, sums, below, good.min(initial=np.inf), good.max(initial=-np.inf))


class Total:
    """One output's tallies, added up."""

    def __init__(self, gauge: Gauge, groups: int) -> None:
        self.gauge, self.least, self.most = gauge, np.inf, -np.inf
        self.sums = np.zeros((groups, POWERS + len(gauge.probabilities) + len(gauge.thresholds)))
        self.below = np.zeros((2, len(gauge.knots)))

    def add(self, tally: Tally) -> None:
        self.sums[tally.first_group : tally.first_group + len(tally.sums)] += tally.sums
        self.below += tally.below
        self.least, self.most = min(self.least, tally.least), max(self.most, tally.most)

    @property
    def runs(self) -> int:
        return int(self.sums[:, 0].sum())

    def quantile(self, probabilities: Array) -> Array:
        """Exact at the knots, and linear in rank between them."""
        ranks = np.concatenate([[0], (self.below - [[0], [1]]).T.ravel(), [self.runs - 1]])
        values = np.concatenate([[self.least], self.gauge.knots.repeat(2), [self.most]])
        return np.asarray(np.interp(probabilities * (self.runs - 1), ranks, values))

    def estimates(self) -> list[Estimate]:
        gauge, count = self.gauge, len(self.gauge.probabilities)
        sums = self.sums[self.sums[:, 0] > 0]
        whole = sums.sum(axis=0)
        values, without = self._statistics(whole[None])[0], self._statistics(whole - sums)
        errors = np.sqrt((len(sums) - 1) * (without - values).var(axis=0))
        found = list(map(Estimate, MOMENTS, values.tolist(), errors.tolist()))
        shares, share_errors = values[len(MOMENTS) :], errors[len(MOMENTS) :]
        found += self._quantiles(share_errors[:count])
        for level, share, error in zip(
            gauge.thresholds, shares[count:], share_errors[count:], strict=True
        ):
            # That no run fell on one side does not make it impossible.
            found.append(Estimate(f"exceedance_{level:.12g}", share, error or 1 / self.runs, level))
        return found

    def _statistics(self, sums: Array) -> Array:
        runs, scale = sums[:, 0], self.gauge.scale
        means = ratio(sums, runs[:, None])
        m1, m2, m3, m4 = means[:, 1:POWERS].T
        second = (m2 - m1**2).clip(0)
        third, fourth = m3 - 3 * m1 * m2 + 2 * m1**3, m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4
        std = scale * np.sqrt(second * ratio(runs, runs - 1))
        shape = ratio(third, second**1.5, np.nan), ratio(fourth, second**2, np.nan)
        return np.column_stack(
            [self.gauge.centre + scale * m1, std, std**2, *shape, means[:, POWERS:]]
        )

    def _quantiles(self, share_errors: Array) -> list[Estimate]:
        """The error of the share of runs above a quantile, times the slope of the quantiles."""
        gauge, wanted = self.gauge, np.array(self.gauge.probabilities)
        values = gauge.pilot_quantiles if gauge.pilot_runs == self.runs else self.quantile(wanted)
        errors = np.maximum(share_errors, 0.5 / self.runs)
        low, high = (
            (wanted + side * np.maximum(2 * errors, 2 / self.runs)).clip(0, 1) for side in (-1, 1)
        )
        errors *= (self.quantile(high) - self.quantile(low)) / (high - low)
        return list(
            map(Estimate, [f"quantile_{each:.12g}" for each in wanted], values, errors, wanted)
        )

    @property
    def largest_share(self) -> float:
        """Of the variance, in the one most extreme run."""
        mean, std = self._statistics(self.sums.sum(axis=0)[None])[0, :2]
        farthest = max(self.most - mean, mean - self.least)
        return float((farthest / std) ** 2 / (self.runs - 1)) if std else 0.0


def summarize(
    values: Array,
    probabilities: Sequence[float] = (0.025, 0.5, 0.975),
    thresholds: Sequence[float] = (),
) -> Mapping[str, Estimate]:
    """Of independent runs of one output that fit in memory."""
    edges = np.linspace(0, len(values), min(len(values), 4096) + 1).astype(int)
    total = Total(gauge := Gauge.of(values, probabilities, thresholds), len(edges) - 1)
    total.add(gauge.tally(values, 0, edges))
    return {each.statistic: each for each in total.estimates()}
