"""The fatigue life of a coil spring. Stresses are in MPa."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def life(
    coefficient: Array, strength: Array, exponent: Array, amplitude: Array, mean: Array
) -> Array:
    """Cycles to failure: Basquin's law, with Goodman's correction for the mean stress."""
    cycles: Array = (amplitude / (1 - mean / strength) / coefficient) ** (1 / exponent)
    return cycles
