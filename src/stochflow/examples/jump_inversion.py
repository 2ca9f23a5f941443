"""Two responses that jump at z = 0, to be inverted through surrogates.

They follow section 3.2 of Chantrasmi and Iaccarino in kind. The diffusion problem is our own.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

DURATION = 2.0


def step(z: Array) -> Array:
    return np.where(z > 0, 1.0, 0.0)


def diffusion(z: Array, x: Array) -> Array:
    """u(x, 2) for u_t = u_xx + c(z) cos(πx/2) on (−1, 1), with u zero at first and at the ends."""
    source, decay = 10 * z + np.where(z > 0, 60, 20), (np.pi / 2) ** 2
    values: Array = source * np.cos(np.pi * x / 2) * -np.expm1(-decay * DURATION) / decay
    return values
