"""Triangular factors, which keep the digits that forming AᵀA would lose."""

import numpy as np

from stochflow.numerics.arrays import Array


def triangle(matrices: Array) -> Array:
    """Upper triangular R with RᵀR = AᵀA."""
    return np.asarray(np.linalg.qr(matrices, mode="r"))
