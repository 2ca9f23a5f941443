"""Designs in the unit cube, given out a block at a time.

Every design can be cut into `groups` of consecutive rows, whose scatter gives its error.
"""

import warnings
from collections.abc import Callable
from typing import Literal

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.hypercube import sliced_hypercube
from stochflow.numerics.resampling import Streams

Sampling = Literal["random", "lhs", "sobol"]
Design = Callable[[int], Array]
SLICES, SOBOL_BITS = 16, 30


def design(sampling: Sampling, draws: int, dimension: int, size: int, streams: Streams) -> Design:
    """A function from a block's number to its `size` rows, or fewer for the last."""
    if sampling == "lhs":
        whole = sliced_hypercube(np.diff(groups(sampling, draws, SLICES)), dimension, streams(0))
        return lambda block: whole[block * size : (block + 1) * size]
    full: Design = lambda block: streams(block).random((size, dimension))  # noqa: E731
    if sampling == "sobol":
        full = _sobol(dimension, size, streams(0))
    return lambda block: full(block)[: draws - block * size]


def groups(sampling: Sampling, draws: int, most: int) -> Array:
    """The groups' edges among the rows."""
    count = min(most if sampling == "random" else SLICES, draws)
    return np.arange(count + 1) * draws // count


def _sobol(dimension: int, size: int, rng: np.random.Generator) -> Design:
    from scipy.stats import qmc  # a second to import

    engine = qmc.Sobol(dimension, bits=SOBOL_BITS, rng=rng)

    def rows(block: int) -> Array:
        if block * size < engine.num_generated:
            engine.reset()
        if ahead := block * size - engine.num_generated:
            engine.fast_forward(ahead)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # not a power of two
            return engine.random(size) + 2.0 ** -(SOBOL_BITS + 1)

    return rows
