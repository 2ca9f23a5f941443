"""A cantilever of unit length and stiffness, linear in the three loads that it carries."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def bending(force: Array, couple: Array, pressure: Array, x: Array) -> Array:
    """The bending moment at x, from a force and a couple at the tip and an even pressure."""
    return np.asarray(couple + force * (1 - x) + pressure * (1 - x) ** 2 / 2)


def deflection(force: Array, couple: Array, pressure: Array) -> Array:
    """Of the tip."""
    return couple / 2 + force / 3 + pressure / 8
