"""What is asked of an episode (Sirlanci 2018, section 7.3.1), for each of many curves."""

import numpy as np

from stochflow.numerics.arrays import Array, ratio

STATISTICS = "peak", "peak_time", "area", "absorption_rate", "elimination_rate"
SOBER = 0.05  # of the peak


def statistics(times: Array, curves: Array) -> Array:
    """A column per statistic. A rate is the peak over the time between it and the nearest sober
    moment on that side, and is NaN if the curve has none there."""
    step, rows, nodes = times[1] - times[0], np.arange(len(curves)), np.arange(len(times))
    tops = curves.argmax(axis=1)
    before, peaks, after = (curves[rows, (tops + k).clip(0, len(times) - 1)] for k in (-1, 0, 1))
    is_inner = (tops > 0) & (tops < len(times) - 1)
    places = tops + is_inner * ratio(after - before, 2 * (2 * peaks - before - after))
    is_sober = curves <= SOBER * peaks[:, None]

    def rate(direction: int) -> Array:
        distances = np.where(
            is_sober & (direction * (nodes - tops[:, None]) > 0),
            np.abs(nodes - tops[:, None]),
            len(times),
        )
        nearest = distances.min(axis=1)
        outer = (tops + direction * nearest).clip(0, len(times) - 1)
        low, high = curves[rows, outer], curves[rows, (outer - direction).clip(0, len(times) - 1)]
        crossing = outer - direction * ratio(SOBER * peaks - low, high - low)
        found = ratio(peaks, step * np.abs(crossing - places))
        return np.where(nearest < len(times), found, np.nan)

    areas = np.trapezoid(curves, dx=step)
    return np.column_stack([peaks, times[0] + step * places, areas, rate(-1), rate(1)])
