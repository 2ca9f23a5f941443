"""How accurate and how smooth each candidate is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.surrogate.methods.band import LineBand, band, limited_band
from stochflow.surrogate.methods.grid import Cdfs, along_axes, masses
from stochflow.surrogate.methods.pade import Candidates, Pade
from stochflow.surrogate.methods.spectrum import sizes_by_degree, smoothness_indicator, tail

VALUES_AT_ONCE = 60_000
EXACT = 1e-12
PEAK_WEIGHT = 4.0  # a peak counts as two gaps between nodes, and half that per further variable


@dataclass(frozen=True)
class Probe:
    """A grid finer than the data's, and the band in which the response can plausibly lie there."""

    bases: list[Array]
    weights: Array
    lower: Array
    upper: Array
    peak_weight: float

    @classmethod
    def of(
        cls, pade: Pade, axes: Sequence[Array], on_line: LineBand = limited_band, cdfs: Cdfs = None
    ) -> Self:
        edges = band(pade.grid.axes, pade.values, axes, on_line)
        variables = sum(len(x) > count for x, count in zip(axes, pade.grid.shape, strict=True))
        peak_weight = PEAK_WEIGHT / 2**variables / max(pade.grid.shape)
        return cls(pade.grid.bases_at(axes), masses(axes, cdfs), *edges, peak_weight)

    def excursion(self, values: Array, limits: Array) -> Array:
        """How far each row of values leaves the band: the mean, and a share of the peak."""
        values = values.clip(*limits)
        beyond = np.maximum(self.lower - values, values - self.upper).reshape(len(values), -1)
        np.maximum(beyond, 0, out=beyond)
        return np.asarray(beyond @ self.weights.ravel() + self.peak_weight * beyond.max(axis=1))

    def error(self, values: Array) -> tuple[float, float]:
        """The mean error if the response is at either edge, and the largest."""
        gaps = np.abs([values - self.lower, values - self.upper])
        return float(np.sum(gaps.mean(axis=0) * self.weights)), float(gaps.max())


@dataclass(frozen=True)
class Measures:
    residual: Array
    """Root mean square at the nodes."""
    misfit: Array
    """Mean absolute residual, over the share of the data that the coefficients leave free."""
    indicator: Array
    excursion: Array
    poles: Array
    """1 if there may be one, 0 if it is proved that there is none, and NaN if not examined."""
    is_exact: Array
    """Whether it fits with so much to spare that the response itself must be rational."""


def _divided(above: Array, below: Array) -> Array:
    return np.asarray(above / (below + 1e-100))  # huge, but finite, on a pole


def quotient(bases: list[Array], numerators: Array, denominators: Array) -> Array:
    return _divided(along_axes(bases, numerators), along_axes(bases, denominators))


def measure(pade: Pade, candidates: Candidates, probe: Probe, limits: Array) -> Measures:
    count, grid = len(candidates.orders), pade.grid
    residual, mean, indicator, excursion = np.empty((4, count))
    crosses = np.empty(count, dtype=bool)
    step = max(VALUES_AT_ONCE // probe.weights.size, 1)
    for rows in np.split(np.arange(count), range(step, count, step)):
        numerators, denominators = pade.series(candidates, rows)
        errors = quotient(grid.bases, numerators, denominators) - pade.values
        errors = np.abs(errors).reshape(len(rows), -1)
        residual[rows] = np.sqrt(errors**2 @ grid.weights.ravel())
        mean[rows] = errors @ grid.weights.ravel()
        below = along_axes(probe.bases, denominators)
        crosses[rows] = below.reshape(len(rows), -1).min(axis=1) <= 0
        fine = _divided(along_axes(probe.bases, numerators), below)
        indicator[rows] = smoothness_indicator(fine, pade.values)
        excursion[rows] = probe.excursion(fine, limits)
    used = pade.kept_count(candidates.orders[:, 0]) + pade.term_count(candidates.orders[:, 2]) - 1
    free = np.maximum(pade.values.size - used, 1) / pade.values.size
    misfit = mean / free
    # Collocation leaves no residual, so its top degrees stand for one.
    tails = sum(map(tail, sizes_by_degree(grid, pade.values)))
    misfit[pade.is_collocation(candidates.orders)] = tails * np.sqrt(max(grid.shape) / 2)
    is_ample = pade.spare_on_lines(candidates.orders) > 1 / 3
    is_exact = (misfit < EXACT) & is_ample & (candidates.orders[:, 2] > 0)
    return Measures(residual, misfit, indicator, excursion, np.where(crosses, 1, np.nan), is_exact)


def pareto_front(first: Array, second: Array, allowed: Array) -> Array:
    """The rows that no other beats in both measures, by rising `first`.

    >>> pareto_front(np.array([3, 1, 2]), np.array([1, 2, 4]), np.full(3, True))
    array([1, 0])
    """
    rows = np.flatnonzero(allowed)
    rows = rows[np.lexsort((second[rows], first[rows]))]
    return rows[second[rows] < np.minimum.accumulate(np.append(np.inf, second[rows]))[:-1]]
