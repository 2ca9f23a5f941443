"""Responses that jump, for surrogate studies."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def traffic(upstream: Array, x: Array) -> Array:
    """The density of traffic at x, a unit of time after it meets a queue of density 0.9 at x = 0.

    With the flux ρ (1 − ρ), the queue's end is a shock that moves at 1 − upstream − 0.9.
    """
    return np.where(x < 0.1 - upstream, upstream, 0.9)
