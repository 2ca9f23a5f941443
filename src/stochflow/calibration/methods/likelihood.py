"""The likelihood of all series, from the parameters' values and the model's outputs."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from math import log, pi
from typing import Self

import numpy as np

from stochflow.calibration.methods.series import Named, Series
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent

NOISE_RANGE = 1e-8, 10.0


def data_scale(readings: Array, multiplicative: bool) -> float:
    """Their spread or, where they have none, their size."""
    known = readings[~np.isnan(readings)]
    if multiplicative:
        return max(float(np.log(np.abs(known)).std()), 0.1)
    size = float(np.abs(known).max()) or 1.0
    spread = float((known / size).std())
    return size * (max(spread, 1e-4) if spread > 1e-14 else 1)


def default_noise(readings: Array, multiplicative: bool = False) -> dict[str, list[float]]:
    """Flat, up to far more than any fit leaves. The floor lets exact data have a posterior."""
    return {"uniform": [data_scale(readings, multiplicative) * each for each in NOISE_RANGE]}


def squares(errors: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", errors, errors))


@dataclass(frozen=True)
class Likelihood:
    """Its methods take a row of values and a row of outputs per run, and pass NaN through."""

    prior: Independent
    series: list[Series]

    @cached_property
    def counts(self) -> Counter[str]:
        """Fitted readings, by the name of their noise."""
        counts = Counter[str]()
        for each in self.series:
            counts[each.noise] += len(each.fitted)
        return +counts

    @cached_property
    def free(self) -> Array:
        """The places of the unknowns that are not a noise, whose best value has a closed form."""
        return np.flatnonzero([name not in self.counts for name in self.prior.names])

    @cached_property
    def readings(self) -> Array:
        readings = np.empty(sum(len(each.places) for each in self.series))
        for each in self.series:
            readings[each.places] = each.readings
        return readings

    def without(self, is_hidden: Array) -> Self:
        readings = np.where(is_hidden, np.nan, self.readings)
        series = [replace(each, readings=readings[each.places]) for each in self.series]
        return replace(self, series=series)

    def named(self, values: Array) -> Named:
        columns = {name: values[:, k, None] for k, name in enumerate(self.prior.names)}
        return {**self.prior.constants, **columns}

    @np.errstate(all="ignore")
    def _parts(self, values: Array, outputs: Array) -> tuple[list[Array], Array]:
        named, parts, penalty = self.named(values), [], np.zeros(len(values))
        for each in self.series:
            errors, log_determinant = each.innovations(outputs, named)
            errors /= named[each.noise]
            penalty += log_determinant + each.log_jacobian
            penalty += len(each.fitted) * (np.log(named[each.noise]).ravel() + log(2 * pi) / 2)
            parts.append(errors)
        return parts, penalty

    def whitened(self, values: Array, outputs: Array) -> tuple[Array, Array]:
        """z and c in: log-likelihood = −|z|²/2 − c."""
        parts, penalty = self._parts(values, outputs)
        return np.hstack(parts), penalty

    @np.errstate(all="ignore")
    def log(self, values: Array, outputs: Array) -> Array:
        parts, penalty = self._parts(values, outputs)
        return np.asarray(-sum(map(squares, parts)) / 2 - penalty)

    @np.errstate(all="ignore")
    def with_best_noise(self, values: Array, outputs: Array) -> Array:
        """The values, with each estimated noise at the size that these outputs leave."""
        named, best = self.named(values), values.copy()
        sums = dict.fromkeys(self.counts, np.zeros(len(values)))
        for each in self.series:
            if len(each.fitted):
                sums[each.noise] = sums[each.noise] + squares(each.innovations(outputs, named)[0])
        for name in sums.keys() & self.prior.marginals.keys():
            low, high = self.prior.marginals[name].quantile(np.array([1e-12, 1 - 1e-9]))
            size = np.nan_to_num(np.sqrt(sums[name] / self.counts[name]), nan=high)
            best[:, self.prior.names.index(name)] = size.clip(low * (1 + 1e-9), high)
        return best

    def expected(self, values: Array, outputs: Array) -> Array:
        """The model's outputs with their bias."""
        named, result = self.named(values), np.empty(outputs.shape)
        for each in self.series:
            result[:, each.places] = each.expected(outputs[:, each.places], named)
        return result

    @np.errstate(all="ignore")
    def replicate(self, values: Array, outputs: Array, rng: np.random.Generator) -> Array:
        named, result = self.named(values), np.empty(outputs.shape)
        for each in self.series:
            result[:, each.places] = each.replicate(outputs, named, rng)
        return result
