"""Latin hypercubes in the unit cube (McKay, Beckman, Conover 1979)."""

from collections.abc import Iterable

import numpy as np

from stochflow.numerics.arrays import Array


def latin_hypercube(count: int, dimension: int, rng: np.random.Generator) -> Array:
    """One point in each of `count` equal strata of every column."""
    strata = rng.permuted(np.tile(np.arange(count), (dimension, 1)), axis=1).T
    return np.asarray((strata + rng.random((count, dimension))) / count)


def sliced_hypercube(counts: Iterable[int], dimension: int, rng: np.random.Generator) -> Array:
    """A Latin hypercube whose consecutive slices, of `counts` rows, are each nearly one too.

    Smaller hypercubes are joined, and their points moved to the strata of their ranks.
    """
    points = np.vstack([latin_hypercube(count, dimension, rng) for count in counts])
    total = len(points)
    for column in points.T:
        column[column.argsort()] = (np.arange(total) + rng.random(total)) / total
    return points
