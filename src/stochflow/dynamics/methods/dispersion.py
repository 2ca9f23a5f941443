"""Nonparametric uncertainty: a matrix FᵀF becomes FᵀGF, with G random and of mean I (4.2, 4.3)."""

from math import sqrt

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.wishart import Wishart


def germ(size: int, dispersion: float, count: int, rng: np.random.Generator) -> Array:
    """G, with E‖G − I‖² = δ² n."""
    if not dispersion or not size:
        return np.broadcast_to(np.eye(size), (count, size, size))
    return np.ascontiguousarray(
        Wishart.from_dispersion(np.eye(size), dispersion).sample(count, rng)
    )


def random_diagonal(
    diagonal: Array, dispersion: float, count: int, rng: np.random.Generator
) -> Array:
    """Matrices whose mean is the diagonal one. Its zeros, such as rigid-body modes, stay zero."""
    diagonal = np.atleast_2d(diagonal)
    used, root = np.flatnonzero(diagonal.any(axis=0)), np.sqrt(diagonal)
    matrices = np.zeros((count, root.shape[1], root.shape[1]))
    matrices[:, used[:, None], used] = germ(len(used), dispersion, count, rng)
    return np.asarray(matrices * root[:, None] * root[..., None])


def check_dispersion(dispersion: float, size: int, name: str) -> None:
    """Beyond (4.4), the inverse has no second moment."""
    if dispersion and not size:
        raise InputError(f"it has no {name} for a dispersion to act on; remove that dispersion")
    if dispersion >= (limit := sqrt((size + 1) / (size + 5))):
        raise InputError(
            f"the dispersion of its {name} is {dispersion:.4g}, but a matrix of size {size} allows "
            f"less than {limit:.4f}; lower it"
        )


def matrix_dispersion(specimens: Array) -> float:
    """(4.3), from matrices in the modes of their mean. Its null space does not count."""
    mean = specimens.mean(axis=0).diagonal()
    used = np.flatnonzero(mean > 1e-10 * mean.max())
    scaled = specimens[:, used[:, None], used] / np.sqrt(np.outer(mean[used], mean[used]))
    return sqrt(scaled.var(axis=0, ddof=1).sum() / max(len(used), 1))


def frf_scatter(samples: Array, nominal: Array) -> Array:
    """(4.13) at each frequency. Shapes are (draws, …, frequencies) and (…, frequencies)."""
    matrix = tuple(range(nominal.ndim - 1))
    squares = np.mean(abs(samples - nominal) ** 2, axis=0).sum(axis=matrix)
    return np.asarray(np.sqrt(squares / np.maximum(np.sum(abs(nominal) ** 2, axis=matrix), 1e-300)))
