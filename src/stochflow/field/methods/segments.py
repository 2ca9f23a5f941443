"""Segments, trends and calm spells of a sensor record (Das 2008, sections 3.3.1 and 3.3.2)."""

import numpy as np

from stochflow.field.methods.recipe import Trend
from stochflow.numerics.arrays import Array, ratio

ROUNDING = 1e-13
CALM_FACTOR = 2.0
FEWEST_CALM_SEGMENTS = 3


def usual_step(times: Array) -> float:
    steps = np.diff(times)
    return float(np.quantile(steps[steps > 0], 0.5, method="lower")) if np.any(steps > 0) else 0.0


def breaks(times: Array) -> Array:
    """Which steps are off the usual one by half or more."""
    step = usual_step(times)
    return ~(np.abs(np.diff(times) - step) < step / 2)


def segment_rows(times: Array, usable: Array, length: int) -> Array:
    """Rows of each segment, cut from the start of every unbroken run of usable rows.

    >>> segment_rows(np.array([0, 1, 2, 4, 5, 6, 7]), np.ones(7, dtype=bool), 2).tolist()
    [[0, 1], [3, 4], [5, 6]]
    """
    rows = np.arange(len(times))
    continues = np.zeros(len(times), dtype=bool)
    continues[1:] = ~breaks(times) & usable[1:] & usable[:-1]
    place = rows - np.maximum.accumulate(np.where(continues, 0, rows))
    ends = rows[usable & ((place + 1) % length == 0)]
    return np.asarray(ends[:, None] + np.arange(1 - length, 1))


def split_trend(series: Array, trend: Trend) -> tuple[Array, Array]:
    """The least-squares trend along the last axis, and the fluctuation about it."""
    fluctuation = series - series.mean(axis=-1, keepdims=True)
    if trend == "linear":
        ramp = np.arange(series.shape[-1]) - (series.shape[-1] - 1) / 2
        fluctuation -= (fluctuation @ ramp / (ramp @ ramp))[..., None] * ramp
    # Rounding would otherwise give a steady sensor a variance, and its tied values ranks.
    fluctuation[np.abs(fluctuation) <= ROUNDING * np.abs(series).max(axis=-1, keepdims=True)] = 0
    return series - fluctuation, fluctuation


def reaches_zero(trends: Array, fluctuations: Array) -> Array:
    """Which series cannot be divided by their trend: it comes within its fluctuation of zero."""
    clearance = np.maximum(trends.min(axis=-1), -trends.max(axis=-1))
    is_zero = ~(trends.any(axis=-1) | fluctuations.any(axis=-1))  # like any constant, no error
    return np.asarray((clearance <= np.sqrt(np.mean(fluctuations**2, axis=-1))) & ~is_zero)


def quiescent(series: Array) -> Array:
    """Spells of three or more segments whose activity is at most twice the lower quartile.

    `series` has shape (segments, sensors, steps). A sensor counts relative to its usual level.
    """
    variances = np.mean(split_trend(series, "mean")[1] ** 2, axis=2)
    usual = np.median(variances, axis=0)
    levels = np.sqrt(
        ratio(variances, np.where(usual > 0, usual, variances.mean(axis=0))).mean(axis=1)
    )
    calm = levels <= CALM_FACTOR * np.quantile(levels[levels > 0] if levels.any() else levels, 0.25)
    spell = np.cumsum(~calm)
    return np.asarray(calm & (np.bincount(spell, weights=calm)[spell] >= FEWEST_CALM_SEGMENTS))


def with_trend(trends: Array, fluctuations: Array, were_normalized: bool) -> Array:
    """Readings again, undoing eq. 3.21 if they were divided by the trend (section 3.3.6)."""
    return np.asarray(trends * (1 + fluctuations) if were_normalized else trends + fluctuations)
