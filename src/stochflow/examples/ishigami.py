"""Ishigami and Homma's test function, which is nonlinear and has an interaction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ishigami(x1: Array, x2: Array, x3: Array, a: float = 7, b: float = 0.1) -> Array:
    """Each parameter has shape (draws, 1)."""
    response: Array = np.sin(x1) * (1 + b * x3**4) + a * np.sin(x2) ** 2
    return response
