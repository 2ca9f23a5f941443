"""Solving very many small complex symmetric systems, with the systems along the last axis.

LAPACK spends more time between systems this small than within them. Elimination without pivoting
runs on all at once and keeps the matrix's profile. The few with a small pivot are solved again.
"""

import numpy as np

from stochflow.numerics.arrays import Array

SMALL_PIVOT, REDUNDANT = 1e-7, 1e-14


def size_of(values: Array) -> Array:
    """Within √2 of the magnitude, which takes several times as long."""
    return np.asarray(abs(values.real) + abs(values.imag))


def profile(pattern: Array) -> list[int]:
    """For each row, the end of the columns that are, or become, nonzero."""
    ends = len(pattern) - np.argmax(pattern[:, ::-1], axis=1)
    return list(np.maximum.accumulate(ends).tolist())


def eliminate(upper: Array, sides: Array, ends: list[int], scales: Array) -> tuple[Array, Array]:
    """The solutions, and which systems had a pivot that is small beside its scale.

    `upper` has shape (n, n, systems), and only its upper profile is read.
    It and `sides` are overwritten.
    """
    pivots, multipliers, terms = np.empty((3, *sides.shape), complex)
    for k, end in enumerate(ends):
        pivots[k], inverse = upper[k, k], np.reciprocal(upper[k, k])
        rest = slice(k + 1, end)
        np.multiply(upper[k, rest], inverse, out=multipliers[rest])
        for row in range(k + 1, end):
            own = upper[row, row:end]
            own -= np.multiply(multipliers[row], upper[k, row:end], out=terms[: end - row])
        sides[rest] -= np.multiply(multipliers[rest], sides[k], out=terms[rest])
        upper[k, rest] = multipliers[rest]
        sides[k] *= inverse
    for k, end in reversed(list(enumerate(ends))):
        rest = slice(k + 1, end)
        sides[k] -= np.multiply(upper[k, rest], sides[rest], out=terms[rest]).sum(axis=0)
    return sides, ~np.all(size_of(pivots) > SMALL_PIVOT * scales, axis=0)


def least_norm(upper: Array, sides: Array, scales: Array) -> Array:
    """For systems that may be singular, as redundant joints make them."""
    weights = 1 / np.sqrt(np.where(scales > 0, scales, 1)).T
    matrices = np.triu(upper.transpose(2, 0, 1))
    matrices = np.nan_to_num(
        (matrices + np.triu(matrices, 1).mT) * weights[:, None] * weights[..., None]
    )
    left, values, right = np.linalg.svd(matrices)
    parts = left.conj().mT @ (weights * sides.T)[..., None]
    parts /= np.where(values > REDUNDANT * np.maximum(values[:, :1], 1), values, np.inf)[..., None]
    return np.asarray((weights * (right.conj().mT @ parts)[..., 0]).T)
