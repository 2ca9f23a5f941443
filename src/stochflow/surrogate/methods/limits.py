"""The least and greatest values that a rough response can plausibly take."""

from collections.abc import Sequence

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.surrogate.methods.band import TREND, agreed
from stochflow.surrogate.methods.grid import Grid

NO_LIMITS = np.array([-np.inf, np.inf])


def plausible_range(grid: Grid, values: Array, rough: Sequence[bool]) -> Array:
    """The data's range, and as far beyond as a slope leads within one gap. A jump is no slope.

    >>> plausible_range(Grid((6,)), np.array([0, 0, 0, 0, 1, 1]), [True])
    array([0., 1.])
    """
    return np.array([0 - _highest(grid, -values, rough), _highest(grid, values, rough)])


def _highest(grid: Grid, values: Array, rough: Sequence[bool]) -> float:
    reach = values.astype(float)
    for axis, (x, is_rough) in enumerate(zip(grid.axes, rough, strict=True)):
        lines = values.swapaxes(axis, -1)
        onward, back = _rise(x, lines, is_rough), _rise(x, lines[..., ::-1], is_rough)[..., ::-1]
        reach += np.maximum(onward, back).swapaxes(axis, -1)
    return float(reach.max())


def _rise(x: Array, lines: Array, is_rough: bool) -> Array:
    """Over the gap after each node, at the slope before it. A plateau ahead does not rise."""
    slopes = np.diff(lines) / np.diff(x)
    if is_rough:
        ahead = np.abs(slopes[..., 1:-1]) + np.abs(slopes[..., 2:])
        slopes[..., 1:], slopes[..., 0] = agreed(slopes[..., 1:], TREND * slopes[..., :-1]), 0
        slopes[..., :-2] = np.minimum(slopes[..., :-2], ahead)
    rise = np.zeros(lines.shape)
    rise[..., 1:-1] = np.maximum(slopes[..., :-1], 0) * np.diff(x)[1:]
    return rise
