"""A quadratic response surface for the shear of a solder joint through a thermal cycle.

It stands in for a viscoplastic finite-element model, and its coefficients are made up. The four
parameters of Anand's law are scaled so that their ranges run from −1 to 1.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def shear(
    resistance: Array, activation: Array, hardening: Array, sensitivity: Array, phase: Array
) -> Array:
    """In µm, at a phase of the cycle from 0 to 1."""
    heat, creep = np.sin(2 * np.pi * phase), phase * (2 - phase)
    elastic = 1 - 0.2 * resistance - 0.15 * hardening + 0.05 * resistance * hardening
    viscous = 1 - 0.4 * activation + 0.3 * sensitivity + 0.15 * activation**2
    lag = 0.25 * hardening * np.sin(4 * np.pi * phase) + 0.3 * sensitivity * heat**2
    shears: Array = 8 * elastic * heat + 3 * viscous * creep + lag
    return shears
