"""The test functions of Chantrasmi and Iaccarino, section 2, on [−1, 1]."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def sign(x: Array) -> Array:
    return np.asarray(np.sign(x))


def square_wave(x: Array) -> Array:
    return sign(x + 0.2) - sign(x - 0.5)


def slopes(x: Array) -> dict[str, Array]:
    """A jump, and three slopes that look like one until the nodes resolve them."""
    return {"sign(x)": sign(x)} | {f"tanh(x/{d})": np.tanh(x / d) for d in (0.2, 0.3, 0.4)}
