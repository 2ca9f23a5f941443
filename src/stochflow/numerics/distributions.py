"""Distributions of single variables, and sets of independent ones.

Each is a map from a probability, or from a standard normal score, to a value. They use
scipy.special alone, because scipy.stats takes a second to import.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, lgamma, log, log1p, pi, sqrt
from typing import Any, Self

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array

Map = Callable[[Array], Array]
ALMOST_ONE = 1 - 2.0**-53


@dataclass(frozen=True)
class Marginal:
    family: str
    support: tuple[float, float]
    quantile: Map
    cdf: Map
    log_density_inside: Map
    from_score: Map | None = None
    """Where a closed form reaches further into the tails than the quantile."""

    @property
    def mean(self) -> float:
        scores = np.linspace(-12, 12, 4801)
        return float(np.average(self.from_normal(scores), weights=np.exp(-(scores**2) / 2)))

    def from_normal(self, scores: Array) -> Array:
        if self.from_score:
            return self.from_score(scores)
        return self.quantile(special.ndtr(scores).clip(1e-300, ALMOST_ONE))

    def log_density(self, values: Array) -> Array:
        inside = (values >= self.support[0]) & (values <= self.support[1])
        with np.errstate(all="ignore"):
            logs = self.log_density_inside(values)
        return np.where(inside & ~np.isnan(logs), logs, -inf)


def uniform(low: float, high: float) -> Marginal:
    return Marginal(
        "uniform",
        (low, high),
        lambda p: np.minimum(low + (high - low) * p, high),
        lambda x: (x - low) / (high - low),
        lambda x: np.full(x.shape, -log(high - low)),
    )


def normal(mean: float, std: float) -> Marginal:
    return Marginal(
        "normal",
        (-inf, inf),
        lambda p: mean + std * special.ndtri(p),
        lambda x: special.ndtr((x - mean) / std),
        lambda x: -(((x - mean) / std) ** 2) / 2 - log(std * sqrt(2 * pi)),
        lambda z: mean + std * z,
    )


def _exponential_of(logarithm: Marginal, support: tuple[float, float]) -> Marginal:
    return Marginal(
        f"log{logarithm.family}",
        support,
        lambda p: np.exp(logarithm.quantile(p)).clip(*support),
        lambda x: logarithm.cdf(np.log(x)),
        lambda x: logarithm.log_density_inside(np.log(x)) - np.log(x),
        lambda z: np.exp(logarithm.from_normal(z)).clip(*support),
    )


def loguniform(low: float, high: float) -> Marginal:
    return _exponential_of(uniform(log(low), log(high)), (low, high))


def lognormal(mean: float, std: float) -> Marginal:
    """The mean and standard deviation are those of the variable itself."""
    variance = log1p((std / mean) ** 2)
    return _exponential_of(normal(log(mean) - variance / 2, sqrt(variance)), (0, inf))


def truncnormal(mean: float, std: float, low: float, high: float) -> Marginal:
    side = -1 if low > mean else 1  # mirrored, an upper tail keeps its digits
    start, end = special.ndtr(side * (np.array([low, high]) - mean) / std)
    whole = normal(mean, std)
    return Marginal(
        "truncnormal",
        (low, high),
        lambda p: (mean + side * std * special.ndtri(start + p * (end - start))).clip(low, high),
        lambda x: (special.ndtr(side * (x - mean) / std) - start) / (end - start),
        lambda x: whole.log_density_inside(x) - log(abs(end - start)),
    )


def halfnormal(scale: float) -> Marginal:
    return truncnormal(0, scale, 0, inf)


def triangular(low: float, mode: float, high: float) -> Marginal:
    rise, fall = (
        (high - low) * max(side, 1e-100 * (high - low)) for side in (mode - low, high - mode)
    )
    split = (mode - low) / (high - low)
    return Marginal(
        "triangular",
        (low, high),
        lambda p: np.where(p < split, low + np.sqrt(p * rise), high - np.sqrt((1 - p) * fall)),
        lambda x: np.where(x < mode, (x - low) ** 2 / rise, 1 - (high - x) ** 2 / fall),
        lambda x: np.log(2 * np.minimum((x - low) / rise, (high - x) / fall)),
    )


def beta(a: float, b: float, low: float = 0, high: float = 1) -> Marginal:
    width = high - low
    return Marginal(
        "beta",
        (low, high),
        lambda p: low + width * special.betaincinv(a, b, p),
        lambda x: special.betainc(a, b, (x - low) / width),
        lambda x: (
            special.xlogy(a - 1, (x - low) / width)
            + special.xlogy(b - 1, (high - x) / width)
            - special.betaln(a, b)
            - log(width)
        ),
    )


def gamma(shape: float, scale: float) -> Marginal:
    return Marginal(
        "gamma",
        (0, inf),
        lambda p: scale * special.gammaincinv(shape, p),
        lambda x: special.gammainc(shape, x / scale),
        lambda x: special.xlogy(shape - 1, x / scale) - x / scale - lgamma(shape) - log(scale),
    )


def weibull(shape: float, scale: float) -> Marginal:
    return Marginal(
        "weibull",
        (0, inf),
        lambda p: scale * (-np.log1p(-p)) ** (1 / shape),
        lambda x: -np.expm1(-((x / scale) ** shape)),
        lambda x: special.xlogy(shape - 1, x / scale) - (x / scale) ** shape + log(shape / scale),
    )


def exponential(mean: float) -> Marginal:
    return weibull(1, mean)


def gumbel(mode: float, scale: float) -> Marginal:
    """Of the largest value."""
    return Marginal(
        "gumbel",
        (-inf, inf),
        lambda p: mode - scale * np.log(-np.log(p)),
        lambda x: np.exp(-np.exp((mode - x) / scale)),
        lambda x: (mode - x) / scale - np.exp((mode - x) / scale) - log(scale),
    )


_MAKERS: list[Callable[..., Marginal]] = [uniform, normal, loguniform, lognormal, truncnormal]
_MAKERS += [halfnormal, triangular, beta, gamma, weibull, exponential, gumbel]
FAMILIES = {make.__name__: make for make in _MAKERS}


def marginal(written: Mapping[str, Sequence[float]]) -> Marginal:
    """From the config's form.

    >>> marginal({"uniform": [0, 4]}).quantile(np.array([0.25]))
    array([1.])
    """
    ((family, arguments),) = written.items()
    return FAMILIES[family](*arguments)


@dataclass(frozen=True)
class Independent:
    """Variables by name. Points have a row per draw, and a column per marginal."""

    marginals: Mapping[str, Marginal]
    constants: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> Self:
        """From the config's form, in which a bare number is a constant."""
        laws = {name: each for name, each in parameters.items() if isinstance(each, Mapping)}
        constants = {name: each for name, each in parameters.items() if name not in laws}
        return cls({name: marginal(each) for name, each in laws.items()}, constants)

    @property
    def names(self) -> list[str]:
        return list(self.marginals)

    @cached_property
    def means(self) -> dict[str, float]:
        """Of the constants too."""
        return dict(self.constants) | {name: each.mean for name, each in self.marginals.items()}

    def _by_column(self, method: str, points: Array) -> Array:
        values = np.empty(points.shape, order="F")
        for column, each in enumerate(self.marginals.values()):
            values[:, column] = getattr(each, method)(points[:, column])
        return values

    def quantile(self, probabilities: Array) -> Array:
        return self._by_column("quantile", probabilities.clip(2.0**-54, ALMOST_ONE))

    def cdf(self, points: Array) -> Array:
        return self._by_column("cdf", points)

    def from_normal(self, scores: Array) -> Array:
        return self._by_column("from_normal", scores)

    def log_density(self, points: Array) -> Array:
        return np.asarray(self._by_column("log_density", points).sum(axis=1))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.quantile(rng.random((count, len(self.marginals))))
