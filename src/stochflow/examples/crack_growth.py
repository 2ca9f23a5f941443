"""A fatigue crack that grows by Paris' law, da/dN = C (Δσ √(πa))^m."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

STRESS_RANGE, FIRST_LENGTH = 78.0, 0.01  # MPa, m


def length(m: Array, log_c: Array, cycles: Array) -> Array:
    """In m. It is NaN once the crack has run away."""
    power = 1 - m / 2
    rate = np.exp(log_c) * (STRESS_RANGE * np.sqrt(np.pi)) ** m
    lengths: Array = (cycles * (rate * power) + FIRST_LENGTH**power) ** (1 / power)
    return lengths
