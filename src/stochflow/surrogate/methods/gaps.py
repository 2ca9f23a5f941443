"""Values for the nodes whose runs failed."""

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.surrogate.methods.band import line_band
from stochflow.surrogate.methods.grid import Grid

MOST_MISSING = 0.2
FEWEST_KNOWN = 3
ORDER = 30


def filled(grid: Grid, values: Array) -> tuple[Array, Array]:
    """The values without NaN, and the doubt about each: the middle and half the width of the
    narrowest band along a grid line through the node."""
    missing = np.argwhere(np.isnan(values))
    if len(missing) > MOST_MISSING * values.size:
        raise InputError(
            f"{len(missing):,} of {values.size:,} nodes have no value, and at most "
            f"{MOST_MISSING:.0%} can be filled in; mend the runs, or narrow the ranges"
        )
    whole, doubts = values.copy(), np.zeros(values.shape)
    for node in map(tuple, missing):
        bands = []
        for axis, x in enumerate(grid.axes):
            line = values[*node[:axis], :, *node[axis + 1 :]]
            if (known := ~np.isnan(line)).sum() >= FEWEST_KNOWN:
                bands.append(np.ravel(line_band(x[known], line[known], x[[node[axis]]], ORDER)))
        if not bands:
            raise InputError(
                f"a node with no value has fewer than {FEWEST_KNOWN} on every grid line through "
                "it; mend the runs, or narrow the ranges"
            )
        edges = min(bands, key=np.ptp)
        whole[node], doubts[node] = edges.mean(), np.ptp(edges) / 2
    return whole, doubts
