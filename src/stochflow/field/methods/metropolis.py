"""Metropolis-Hastings on a box, with many chains side by side (Das 2008, section 2.4.3)."""

from collections.abc import Callable, Iterator

import numpy as np

from stochflow.numerics.arrays import Array

REACH = 0.3  # of a proposal, in sides of the box


def walk(
    log_density: Callable[[Array], Array],
    starts: Array,
    box: tuple[Array, Array],
    rng: np.random.Generator,
) -> Iterator[tuple[Array, Array]]:
    """After each step, where the chains are and which of them moved.

    The uniform proposal is cut at the walls, so its volume varies and enters the acceptance ratio.
    """
    lower, upper = box[0][:, None], box[1][:, None]
    half = REACH * (upper - lower)

    def window(points: Array) -> tuple[Array, Array]:
        low = np.maximum(points - half, lower)
        return low, np.minimum(points + half, upper) - low

    def log_weight(points: Array) -> Array:
        return np.asarray(log_density(points.T) - np.log(window(points)[1].prod(axis=0)))

    points = np.ascontiguousarray(starts.T)  # a row per variable, as NumPy is slow on short rows
    weights = log_weight(points)
    while True:
        low, sides = window(points)
        proposals = low + sides * rng.random(points.shape)
        proposed = log_weight(proposals)
        moves = -rng.standard_exponential(len(weights)) < proposed - weights
        points, weights = np.where(moves, proposals, points), np.where(moves, proposed, weights)
        yield points.T, moves
