"""A six-storey shear building. Stiffnesses are in MN/m and displacements in mm."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
FLOOR_MASS = 0.1  # in 1,000 t
SHAKER_FORCE, SHAKER_FREQUENCY = 0.05, 0.5  # MN at the roof, and Hz
WIND_FORCE = 0.2  # MN on each floor


def sway(k1: Array, k2: Array, k3: Array, k4: Array, k5: Array, k6: Array, floor: Array) -> Array:
    """The amplitude of each floor under the shaker, by Holzer's recurrence from the ground up."""
    inertia = FLOOR_MASS * (2 * np.pi * SHAKER_FREQUENCY) ** 2
    shear, shape = np.ones_like(k1), [np.zeros_like(k1)]
    for stiffness in k1, k2, k3, k4, k5, k6:
        shape.append(shape[-1] + shear / stiffness)
        shear = shear - inertia * shape[-1]
    return 1000 * SHAKER_FORCE / shear * np.hstack(shape)[:, floor.astype(int)]


def wind_drift(k1: Array, k2: Array) -> dict[str, Array]:
    """The drift of the two lowest storeys, which carry most of a steady wind."""
    return {"first storey": 6000 * WIND_FORCE / k1, "second storey": 5000 * WIND_FORCE / k2}
