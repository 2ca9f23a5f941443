"""A quadratic response surface for a solder joint through a thermal cycle.

It stands in for a viscoplastic finite-element model, and its coefficients are made up. The four
parameters of Anand's law are scaled so that their ranges run from −1 to 1.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def response(
    resistance: Array, activation: Array, hardening: Array, sensitivity: Array, phase: Array
) -> dict[str, Array]:
    """The displacement in µm and the stress in MPa, at a phase of the cycle from 0 to 1."""
    heat, creep = np.sin(2 * np.pi * phase), phase * (2 - phase)
    elastic = 1 - 0.2 * resistance - 0.1 * hardening + 0.05 * resistance * hardening
    viscous = 1 - 0.4 * activation + 0.2 * sensitivity + 0.15 * activation**2
    strength = 1 + 0.1 * resistance + 0.2 * hardening + 0.03 * hardening**2
    relaxation = 1 - 0.2 * activation + 0.5 * sensitivity + 0.1 * activation * sensitivity
    return {
        "displacement": 8 * elastic * heat + 3 * viscous * creep,
        "stress": 20 * strength * heat - 6 * relaxation * creep,
    }
