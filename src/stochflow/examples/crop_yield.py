"""A crop's yield, which rises with the dose of nitrogen up to a plateau."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def harvest(plateau: Array, slope: Array, need: Array, dose: Array) -> Array:
    """In t/ha, for a dose and a need in kg/ha."""
    harvests: Array = plateau + slope * np.minimum(dose - need, 0)
    return harvests
