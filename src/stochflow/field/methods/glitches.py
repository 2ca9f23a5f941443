"""Isolated bad readings in a time series.

A glitch is one or two readings that leave the range of their two neighbours by far more than the
sensor steps nearby, and by far more than its rare large steps anywhere. A real burst fails the
first test, since its other steps are large too. A lasting jump never leaves its neighbours' range.
"""

import numpy as np

from stochflow.numerics.arrays import Array

WIDEST = 2
NEARBY = 10
TIMES_NEARBY_STEP = 6
TIMES_RARE_STEP = 5


def find_glitches(readings: Array) -> Array:
    """Mark the glitches in an array with a row per time and a column per sensor; NaN is skipped."""
    found = np.zeros(readings.shape, dtype=bool)
    for sensor, series in enumerate(np.ascontiguousarray(readings.T)):
        rows = np.flatnonzero(~np.isnan(series))
        # A sensor that hardly ever moves gives nothing to judge its moves by.
        if np.count_nonzero(np.diff(series[rows])) > 2 * NEARBY:
            found[rows, sensor] = _glitches(series[rows])
    return found


def _glitches(series: Array) -> Array:
    steps = np.abs(np.diff(series))
    # The 99th percentile, but never one of the few largest steps, which the glitches make.
    rare = np.sort(steps)[-max(7, int(np.count_nonzero(steps)) // 100)]
    padded = np.pad(series, 1, constant_values=np.nan)
    found = np.zeros(len(series), dtype=bool)
    for width in range(1, WIDEST + 1):
        before, after = padded[: -width - 1], padded[width + 1 :]
        low, high = np.fmin(before, after), np.fmax(before, after)
        inside = (series[shift : shift + len(low)] for shift in range(width))
        excess = np.min([np.maximum(values - high, low - values) for values in inside], axis=0)
        at_rest = (low == 0) & (high == 0)  # as a rain gauge is around a real shower
        for start in np.flatnonzero((excess > TIMES_RARE_STEP * rare) & ~at_rest):
            earlier = steps[max(start - 1 - NEARBY, 0) : max(start - 1, 0)]
            later = steps[start + width : start + width + NEARBY]
            if excess[start] > TIMES_NEARBY_STEP * np.concatenate([earlier, later]).max():
                found[start : start + width] = True
    return found
