"""Slice sampling in a box, one short chain per draw (Neal 2003)."""

from collections.abc import Callable

import numpy as np

from stochflow.numerics.arrays import Array


def slice_in_box(
    log_density: Callable[[Array], Array],
    starts: Array,
    box: tuple[Array, Array],
    rng: np.random.Generator,
    sweeps: int,
) -> Array:
    """The chains' ends. Each coordinate in turn is drawn from an interval that starts as the box's
    side and shrinks toward the chain's point at every miss, so there is nothing to tune."""
    points, logs = starts.copy(), log_density(starts)
    for axis in np.tile(np.arange(starts.shape[1]), sweeps):
        levels, waiting = logs - rng.standard_exponential(len(logs)), np.arange(len(logs))
        low, high = (np.full(len(logs), side[axis]) for side in box)
        while len(waiting):
            trials = points[waiting]
            trials[:, axis] = values = rng.uniform(low, high)
            found = log_density(trials)
            is_hit, is_below = found >= levels[waiting], values < points[waiting, axis]
            points[waiting[is_hit]], logs[waiting[is_hit]] = trials[is_hit], found[is_hit]
            low, high = np.where(is_below, [values, high], [low, values])[:, ~is_hit]
            waiting = waiting[~is_hit]
    return points
