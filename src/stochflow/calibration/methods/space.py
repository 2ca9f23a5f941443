"""The coordinates that samplers move in: about one unit across the prior, whatever the units.

A bounded prior keeps its walls. Mapping it to the whole line would bend straight ridges.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from math import log, pi
from typing import Self

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import ALMOST_ONE, Independent, Map, Marginal

LOGARITHMIC = "loguniform", "lognormal", "gamma", "weibull"
LEAST_GAIN = 0.2


@dataclass(frozen=True)
class Axis:
    value: Map
    coordinate: Map
    log_density: Callable[[Array, Array], Array]
    """Of the coordinate, from it and its value."""
    walls: Array


def _scale(prior: Marginal, transform: Map) -> float:
    return float(np.ptp(transform(prior.quantile(np.array([0.16, 0.84])))) / 2)


def _log_density(prior: Marginal, scale: float) -> Map:
    """Per `scale` of the value. Flat priors are the usual ones, and take a short cut."""
    if prior.family != "uniform":
        return lambda x: prior.log_density(x) + log(scale)
    low, high = prior.support
    return lambda x: np.where((low <= x) & (x <= high), log(scale / (high - low)), -np.inf)


def _linear(prior: Marginal) -> Axis:
    scale = _scale(prior, np.asarray)
    log_density, walls = _log_density(prior, scale), [wall / scale for wall in prior.support]
    return Axis(
        lambda u: u * scale, lambda x: x / scale, lambda u, x: log_density(x), np.array(walls)
    )


def _logarithmic(prior: Marginal) -> Axis:
    sign = 1 if prior.support[0] >= 0 else -1

    def logarithm(values: Array) -> Array:
        return np.asarray(np.log((sign * values).clip(1e-300, 1e300)))

    log_density = _log_density(prior, scale := _scale(prior, logarithm))
    return Axis(
        lambda u: sign * np.exp((u * scale).clip(-700, 700)),
        lambda x: logarithm(x) / scale,
        lambda u, x: log_density(x) + u * scale,
        np.sort(logarithm(np.array(prior.support))) / scale,
    )


def _scored(prior: Marginal) -> Axis:
    """For a density that may be infinite at both ends."""
    return Axis(
        prior.from_normal,
        lambda x: special.ndtri(prior.cdf(x).clip(1e-300, ALMOST_ONE)),
        lambda u, x: -(u**2 + log(2 * pi)) / 2,
        np.array([-np.inf, np.inf]),
    )


@dataclass(frozen=True)
class Space:
    """Points are in coordinates, and values in the parameters' own units."""

    prior: Independent
    axes: list[Axis]

    @classmethod
    def of(cls, prior: Independent, scales: Collection[str] = ()) -> Self:
        """`scales` are parameters whose logarithm has the simpler posterior."""

        def axis(name: str, own: Marginal) -> Axis:
            if name in scales or own.family in LOGARITHMIC:
                return _logarithmic(own)
            return _scored(own) if own.family == "beta" else _linear(own)

        return cls(prior, [axis(*each) for each in prior.marginals.items()])

    @property
    def size(self) -> int:
        return len(self.axes)

    @cached_property
    def walls(self) -> Array:
        return np.array([axis.walls for axis in self.axes]).T

    def values(self, points: Array) -> Array:
        return np.array([axis.value(u) for axis, u in zip(self.axes, points.T, strict=True)]).T

    def points(self, values: Array) -> Array:
        columns = zip(self.axes, values.T, strict=True)
        return np.array([axis.coordinate(x) for axis, x in columns]).T

    def log_prior(self, points: Array, values: Array | None = None) -> Array:
        values = self.values(points) if values is None else values
        columns = zip(self.axes, points.T, values.T, strict=True)
        return np.asarray(sum(axis.log_density(u, x) for axis, u, x in columns))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.points(self.prior.sample(count, rng))

    def straightened(self, points: Array) -> Self:
        """With logarithms wherever they let a normal law fit the points far more tightly.

        The data often fix only a product of powers, and logarithms make that ridge straight.
        """
        priors, values = self.prior.marginals.values(), self.values(points)
        others = [
            _logarithmic(prior) if prior.support[0] >= 0 or prior.support[1] <= 0 else axis
            for prior, axis in zip(priors, self.axes, strict=True)
        ]
        both = np.c_[points, type(self)(self.prior, others).points(values)]
        columns = zip([*self.axes, *others], both.T, np.tile(values, 2).T, strict=True)
        densities = np.array([axis.log_density(u, x).mean() for axis, u, x in columns])
        covariance = np.cov(both.T) + 1e-30 * np.eye(2 * self.size)

        def entropy(flips: Array) -> float:
            own = np.arange(self.size) + self.size * flips
            spread = np.linalg.slogdet(covariance[own[:, None], own]).logabsdet / 2
            return float(spread + densities[own].sum() + LEAST_GAIN * flips.sum())

        def improved(flips: Array) -> Array:
            for flip in np.eye(self.size, dtype=bool):
                flips = min(flips, flips ^ flip, key=entropy)
            return flips

        best = min((improved(np.full(self.size, each)) for each in (False, True)), key=entropy)
        axes = [pair[int(k)] for k, *pair in zip(best, self.axes, others, strict=True)]
        return type(self)(self.prior, axes) if best.any() else self
