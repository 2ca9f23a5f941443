"""A study's variables on [−1, 1], where the thesis states its densities (eqs. 3.22, 3.28)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import RegularGridInterpolator

from stochflow.field.methods.conditional import Conditional
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.numerics.arrays import Array, ratio, tensor_grid
from stochflow.papers.exhibit import Stored
from stochflow.runtime.tables import read_object

GRID = np.linspace(-1, 1, 200)


@dataclass(frozen=True)
class Scaled:
    """Of the modes' variables in approach 1, and of the points themselves in approach 2."""

    study: Stored

    @cached_property
    def reduction(self) -> KarhunenLoeve:
        return read_object(self.study.path("reduction"), KarhunenLoeve)

    @property
    def bins(self) -> int:
        return int(self.study.settings["bins"])

    @cached_property
    def pairs(self) -> Array:
        blocks = read_object(self.study.path("density"), Conditional).blocks
        return np.asarray(blocks[(blocks >= 0).all(axis=1)])

    def _variables(self, table: str) -> Array:
        values = self.study.matrix(table)
        is_reduced = self.study.settings["density"] != "marginals"
        return self.reduction.scores(values) if is_reduced else values

    @cached_property
    def _box(self) -> tuple[Array, Array]:
        values = self._variables("realizations")
        return values.min(axis=0), np.ptp(values, axis=0)

    def scale(self, values: Array, variables: Array | slice = slice(None)) -> Array:
        low, sides = self._box
        return np.asarray(2 * ratio(values - low[variables], sides[variables]) - 1)

    @cached_property
    def data(self) -> Array:
        return self.scale(self._variables("realizations"))

    @cached_property
    def samples(self) -> Array:
        return self.scale(self._variables("samples"))


def histogram(values: Array, bins: int) -> Array:
    """The density in equal bins of [−1, 1] along each column."""
    counts = np.histogramdd(values, bins, [(-1, 1)] * values.shape[1])[0]
    return np.asarray(counts / len(values) * (bins / 2) ** values.shape[1])


def interpolated(values: Array, bins: int) -> Array:
    """The histogram on GRID: linear between the bins' centres, and zero half a bin outside."""
    size, centres = values.shape[1], (2 * np.arange(-1, bins + 1) + 1) / bins - 1
    density = RegularGridInterpolator([centres] * size, np.pad(histogram(values, bins), 1))
    return np.asarray(density(tensor_grid(*[GRID] * size)).reshape([len(GRID)] * size))
