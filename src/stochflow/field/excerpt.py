"""A stretch of a time series as it was read, kept to show what was used of it."""

from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array, evenly_chosen

MOST_ROWS, MOST_SENSORS = 20_000, 24


@dataclass(frozen=True)
class Excerpt:
    sensors: Array
    """Their places among the study's sensors."""
    times: Array
    """From the record's start, in `time_unit`."""
    time_unit: str
    readings: Array
    segments: Array
    """The rows of the first realizations."""

    def spells(self) -> list[Array]:
        """The rows of each run of adjoining segments."""
        rows = self.segments.ravel()
        return np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)


def take_excerpt(times: Array, time_unit: str, readings: Array, segments: Array) -> Excerpt:
    """At most MOST_ROWS rows, or what it takes to reach the first segment's end."""
    start = max(segments[0, 0] - MOST_ROWS // 2, 0)
    stop = max(start + MOST_ROWS, segments[0, -1] + 1)
    sensors = evenly_chosen(readings.shape[1], MOST_SENSORS)
    return Excerpt(
        sensors,
        times[start:stop] - np.nanmin(times),
        time_unit,
        readings[start:stop, sensors],
        segments[segments[:, -1] < stop] - start,
    )
