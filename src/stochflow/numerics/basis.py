"""Orthonormal polynomials of several independent variables, the germ."""

from dataclasses import dataclass
from functools import cached_property, reduce
from math import comb

import numpy as np

from stochflow.numerics.arrays import Array, tensor_grid
from stochflow.numerics.polynomials import FAMILIES, Family, FamilyName

CACHED_VALUES = 90_000  # basis values per chunk: they stay in a 1 MB cache
FEWEST_PER_CHUNK = 1536  # with fewer points, NumPy's call overhead costs more than cache misses


@dataclass(frozen=True)
class Basis:
    """All products of one-variable polynomials up to a total degree, lowest degrees first.

    >>> Basis("hermite", dimension=2, order=2).indices.tolist()
    [[0, 0], [1, 0], [0, 1], [2, 0], [1, 1], [0, 2]]
    """

    name: FamilyName
    dimension: int
    order: int

    @property
    def family(self) -> Family:
        return FAMILIES[self.name]

    @property
    def size(self) -> int:
        return comb(self.dimension + self.order, self.order)

    @cached_property
    def _runs(self) -> list[tuple[slice, slice, int, int]]:
        """(terms, parents, v, d): terms = parents × ψ_d(x_v), the parents using variables before v.

        Among the terms of one total degree, those in the first v variables come first, so both
        sides are contiguous and a run costs one multiplication.
        """
        runs, starts, filled = [], [0], 1
        for total in range(1, self.order + 1):
            starts.append(filled)
            for variable in range(self.dimension):
                for degree in range(1, total + 1):
                    rest = total - degree
                    if count := comb(rest + variable - 1, rest) if rest else 1:
                        parents = slice(starts[rest], starts[rest] + count)
                        runs.append((slice(filled, filled + count), parents, variable, degree))
                        filled += count
        return runs

    @cached_property
    def indices(self) -> Array:
        """Each term's degree in each variable."""
        indices = np.zeros((self.size, self.dimension), dtype=np.int16)
        for terms, parents, variable, degree in self._runs:
            indices[terms] = indices[parents]
            indices[terms, variable] = degree
        return indices

    def __call__(self, germ: Array) -> Array:
        """Values of every term: shape (dimension, ...) gives (size, ...)."""
        psi = self.family.values(np.ascontiguousarray(germ), self.order)
        if self.dimension == 1:
            return psi[:, 0]
        values = np.empty((self.size, *germ.shape[1:]))
        values[0] = 1
        for terms, parents, variable, degree in self._runs:
            np.multiply(values[parents], psi[degree, variable], out=values[terms])
        return values

    def chunks(self, points: int, width: int = 1) -> list[slice]:
        """Slices of `points` whose basis values, `width` sets per point, are worth one pass."""
        step = max(max(CACHED_VALUES // self.size, FEWEST_PER_CHUNK) // width, 32)
        return [slice(start, start + step) for start in range(0, points, step)]

    def quadrature(self, nodes: int) -> tuple[Array, Array]:
        """Points and weights of the tensor Gauss rule with so many nodes per variable."""
        points, weights = self.family.gauss(nodes)
        product = reduce(np.multiply.outer, [weights] * self.dimension)
        return tensor_grid(*[points] * self.dimension), product.ravel()
