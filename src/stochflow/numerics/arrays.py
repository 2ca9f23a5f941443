"""Array types and small array helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ratio(numerator: Array, denominator: Array, otherwise: float = 0.0) -> Array:
    """Divide, giving `otherwise` where the denominator is zero."""
    shape = np.broadcast_shapes(np.shape(numerator), np.shape(denominator))
    quotient = np.full(shape, otherwise)
    np.divide(numerator, denominator, out=quotient, where=denominator != 0)
    return quotient


def evenly_chosen(size: int, most: int) -> Array:
    """At most `most` evenly spread indices into `size` items."""
    return np.linspace(0, size - 1, min(size, most)).round().astype(int)


def in_passes(rows: Array, each: int, most: int) -> list[Array]:
    """Nearly equal parts of about `most` values or fewer, if a row takes `each`."""
    return np.array_split(rows, min(len(rows) * each // most + 1, len(rows) or 1))


def tensor_grid(*axes: Array) -> Array:
    """Every combination of the axes' values, one per row, the last axis varying fastest."""
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def centre(values: Array) -> tuple[Array, Array]:
    """Column means and the deviations from them, which are exactly zero in a constant column."""
    deviations = values - values[0]
    offset = deviations.mean(axis=0)
    deviations -= offset
    return values[0] + offset, deviations


def spread(deviations: Array) -> Array:
    """Standard deviation of each centred column, without a squared copy of the array."""
    return np.asarray(
        np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / (len(deviations) - 1))
    )


def standardize(values: Array) -> Array:
    """Columns with zero mean and unit standard deviation; a constant column becomes zeros."""
    _, deviations = centre(values)
    deviations *= ratio(np.ones(values.shape[1]), spread(deviations))
    return deviations
