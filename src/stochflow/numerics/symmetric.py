"""Stacks of symmetric matrices, whose last two axes are the rows and columns."""

from collections.abc import Callable
from math import isqrt

import numpy as np

from stochflow.numerics.arrays import Array


def pack(matrices: Array) -> Array:
    """The upper triangle, row by row."""
    rows, columns = np.triu_indices(matrices.shape[-1])
    return matrices[..., rows, columns]


def unpack(entries: Array) -> Array:
    size = isqrt(2 * entries.shape[-1])
    rows, columns = np.triu_indices(size)
    places = np.empty((size, size), dtype=int)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return entries[..., places]


def entry_names(size: int) -> list[str]:
    return [f"c{row + 1}{column + 1}" for row in range(size) for column in range(row, size)]


def symmetrize(matrices: Array) -> Array:
    return np.asarray((matrices + matrices.mT) / 2)


def from_spectrum(values: Array, vectors: Array) -> Array:
    return np.asarray((vectors * values[..., None, :]) @ vectors.mT)


def matrix_function(function: Callable[[Array], Array], matrices: Array) -> Array:
    """Apply a function to the eigenvalues."""
    values, vectors = np.linalg.eigh(matrices)
    return from_spectrum(function(values), vectors)


def power(matrices: Array, exponent: float) -> Array:
    return matrix_function(lambda values: values**exponent, matrices)


def log_det(matrices: Array) -> Array:
    return np.asarray(np.linalg.slogdet(matrices).logabsdet)


def is_positive_definite(matrices: Array, margin: float = 1e-12) -> Array:
    """Whether the least eigenvalue exceeds `margin`, whatever the units of each row."""
    diagonal = np.abs(np.diagonal(matrices, axis1=-2, axis2=-1))
    scale = np.sqrt(np.where(diagonal > 0, diagonal, 1))
    scaled = matrices / scale[..., None] / scale[..., None, :]
    return np.asarray(np.linalg.eigvalsh(scaled)[..., 0] > margin)
