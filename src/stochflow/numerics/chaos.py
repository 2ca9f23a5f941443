"""Polynomial chaos: expansions in orthonormal polynomials of independent variables, the germ."""

from dataclasses import dataclass
from functools import cached_property, reduce
from math import comb, prod

import numpy as np
from scipy import linalg

from stochflow.errors import InputError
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


@dataclass(frozen=True)
class Chaos:
    """y = Σₜ coefficients[t] Ψₜ(ξ).

    `coefficients` has shape (terms, outputs), or (blocks, terms, outputs) for several expansions,
    each in its own germ.
    """

    basis: Basis
    coefficients: Array

    def __call__(self, germ: Array) -> Array:
        """Evaluate: shape (points, [blocks,] dimension) gives (points, [blocks,] outputs)."""
        result = np.empty((*germ.shape[:-1], self.coefficients.shape[-1]))
        by_output = np.swapaxes(self.coefficients, -1, -2)
        for chunk in self.basis.chunks(len(germ), prod(germ.shape[1:-1])):
            values = self.basis(germ[chunk].T).swapaxes(0, -2)
            result[chunk] = (by_output @ values).swapaxes(0, -2).T
        return result


def project(basis: Basis, germ: Array, weights: Array, outputs: Array) -> Chaos:
    """cₜ = Σ w y Ψₜ(ξ): projection by a quadrature rule, or by a sample with weights 1/n."""
    weighted = weights[:, None] * outputs
    parts = [basis(germ[chunk].T) @ weighted[chunk] for chunk in basis.chunks(len(germ))]
    return Chaos(basis, np.sum(parts, axis=0))


def regress(basis: Basis, germ: Array, outputs: Array) -> Chaos:
    """Least squares, by the normal equations while they keep eight digits and by SVD beyond."""
    design = basis(germ.T)
    gram = design @ design.T
    factor, failed = linalg.lapack.dpotrf(gram)
    if not failed and linalg.lapack.dpocon(factor, np.abs(gram).sum(axis=0).max())[0] > 1e-8:
        return Chaos(basis, linalg.lapack.dpotrs(factor, design @ outputs)[0])
    coefficients, _, rank, _ = np.linalg.lstsq(design.T, outputs)
    if rank < basis.size:
        raise InputError(
            f"{len(germ)} points determine only {rank} of {basis.size} chaos terms; "
            "lower the order or add points"
        )
    return Chaos(basis, coefficients)
