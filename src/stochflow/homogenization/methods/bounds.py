"""Bounds on a matrix in the positive-definite sense, and the scale U that they give it (5.17)."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import (
    from_spectrum,
    is_positive_definite,
    matrix_function,
    pack,
    power,
    symmetrize,
)

TOUCHING = 1e-6  # nearer to a bound than this share of the gap is within a solve's error
CLEARANCE = 1e-9  # kept by draws, so that rounding cannot put one outside


@dataclass(frozen=True)
class Bounds:
    lower: Array
    upper: Array

    @classmethod
    def around(cls, lowers: Array, uppers: Array) -> Self:
        """Below every one of `lowers` and above every one of `uppers`.

        Matrices are only partly ordered, so the extremes are widened wherever another pokes out.
        """
        root = power(uppers.mean(axis=0), 0.5)
        inverse = np.linalg.inv(root)
        lower, upper = (
            sign * symmetrize(root @ _envelope(sign * inverse @ side @ inverse) @ root)
            for sign, side in ((-1, lowers), (1, uppers))
        )
        return cls(np.where(np.abs(lower) > 1e-13 * upper.max(), lower, 0), upper)

    @cached_property
    def root(self) -> Array:
        """(upper − lower)^½. Where the bounds meet, as for equal bulk moduli, it stays regular."""
        gap = self.upper - self.lower
        if not is_positive_definite(gap):
            gap = gap + 1e-12 * np.diag(np.diag(self.upper))
        return matrix_function(lambda values: np.sqrt(np.abs(values)), gap)

    @property
    def entry_ranges(self) -> Array:
        """The range that the bounds leave to each entry of the upper triangle."""
        lengths = np.linalg.norm(self.root, axis=0)
        return pack(np.outer(lengths, lengths))

    def to_unit(self, matrices: Array) -> Array:
        inverse = np.linalg.inv(self.root)
        return symmetrize(inverse @ (matrices - self.lower) @ inverse)

    def from_unit(self, unit: Array) -> Array:
        size = len(self.root)
        scaled = unit.reshape(-1, size**2) @ ((1 - 2 * CLEARANCE) * np.kron(self.root, self.root))
        scaled += np.ravel(self.lower + CLEARANCE * (self.upper - self.lower))
        return np.asarray(scaled.reshape(unit.shape))

    def excess(self, matrices: Array) -> Array:
        """How far each matrix is below the lower bound and above the upper one, as a share of the
        upper one. Negative is inside."""
        scale = power(self.upper, -0.5)
        sides = matrices - self.lower, self.upper - matrices
        return -np.stack([np.linalg.eigvalsh(scale @ side @ scale)[..., 0] for side in sides], -1)

    def touches(self, matrices: Array) -> Array:
        return np.asarray(
            _clearances(np.linalg.eigvalsh(self.to_unit(matrices))).min(-1) < TOUCHING
        )

    def interior(self, matrices: Array) -> Array:
        """U of each matrix. No density has mass on a bound, so an eigenvalue there, as of a window
        of one phase or one that pores cut through, moves in by half the least clearance seen."""
        values, vectors = np.linalg.eigh(self.to_unit(matrices))
        clearances = _clearances(values)
        is_clear = clearances >= TOUCHING
        margin = clearances[is_clear].min(initial=0.02) / 2
        margins = np.where(is_clear.any(axis=0), margin, TOUCHING / 10)  # else it would be a bias
        return from_spectrum(values.clip(margins, 1 - margins), vectors)


def _clearances(eigenvalues: Array) -> Array:
    return np.asarray(np.minimum(eigenvalues, 1 - eigenvalues))


def _envelope(matrices: Array) -> Array:
    def widen(bound: Array, other: Array) -> Array:
        return np.asarray(bound + matrix_function(lambda values: values.clip(0), other - bound))

    largest_first = np.argsort(-np.trace(matrices, axis1=1, axis2=2), kind="stable")
    return np.asarray(reduce(widen, matrices[largest_first]))
