"""Readings at uneven times, and the even grid that an input lives on."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np
from scipy import ndimage

from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class Series:
    times: Array
    """Increasing."""
    values: Array

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, rows: Array | slice) -> "Series":
        return Series(self.times[rows], self.values[rows])

    def less(self, baseline: Array | float) -> "Series":
        return Series(self.times, self.values - baseline)

    @property
    def spacing(self) -> float:
        return float(np.median(np.diff(self.times)))

    @property
    def jitter(self) -> float:
        """White noise's standard deviation, from second differences where the signal is low."""
        levels = ndimage.uniform_filter1d(self.values, 9, mode="nearest")[1:-1]
        if len(levels) < 10:
            return 0.0
        bends = np.diff(self.values, 2)[levels <= np.quantile(levels, 0.3)]
        return float(1.4826 * np.median(np.abs(bends)) / np.sqrt(6))

    @property
    def width(self) -> float:
        """How long the highest rise stays above half its height, over the lowest tenth."""
        half = (self.values.max() + np.quantile(self.values, 0.1)) / 2
        top, low = self.values.argmax(), np.flatnonzero(self.values < half)
        first, last = low[low < top].max(initial=0), low[low > top].min(initial=len(self) - 1)
        return float(max(self.times[last] - self.times[first] - self.spacing, self.spacing))

    def binned(self, step: float) -> tuple["Series", Array]:
        """Means of the readings nearest to each multiple of the step, and their counts."""
        places = np.rint((self.times - self.times[0]) / step)
        _, bins, counts = np.unique(places, return_inverse=True, return_counts=True)
        times, values = (np.bincount(bins, each) / counts for each in (self.times, self.values))
        return Series(times, values), counts

    def median(self, span: float) -> Array:
        """Running, over the odd number of readings that typically fit within `span`."""
        size = 2 * int(min(span / self.spacing, len(self)) / 2) + 1
        return np.asarray(ndimage.median_filter(self.values, size, mode="nearest"))

    def plateau(self, noise: float, shortest: float = 0) -> float | None:
        """The lowest level at which the readings rest for a seventh of the time, and for at least
        the time `shortest`, if there is one."""
        noise = max(noise, self.jitter)
        values: Array = np.interp(
            np.linspace(self.times[0], self.times[-1], 2000), self.times, self.values
        )
        level = np.quantile(values, 0.05)
        for _ in range(5):
            resting = values[np.abs(values - level) <= 2 * noise]
            level = np.median(resting) if len(resting) else level
        share = max(1 / 7, shortest / max(np.ptp(self.times), 1e-300))
        return float(level) if len(resting) > share * len(values) else None


@dataclass(frozen=True)
class Grid:
    start: float
    step: float
    size: int

    @classmethod
    def around(cls, times: Array, step: float, lead: float = 0) -> Self:
        """Through the first time, from `lead` before it to the last."""
        before = ceil(lead / step)
        after = max(ceil((times[-1] - times[0]) / step - 1e-6), 1)
        return cls(times[0] - before * step, step, before + after + 1)

    @property
    def times(self) -> Array:
        return self.start + self.step * np.arange(self.size)

    def locate(self, times: Array) -> tuple[Array, Array]:
        """The node before each time, and the share of the way to the next."""
        places = (times - self.start) / self.step
        nodes = places.astype(int).clip(0, self.size - 2)
        return nodes, places - nodes

    def at(self, times: Array, values: Array) -> Array:
        """Interpolate along the last axis."""
        nodes, shares = self.locate(times)
        return np.asarray(values[..., nodes] * (1 - shares) + values[..., nodes + 1] * shares)
