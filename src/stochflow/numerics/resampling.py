"""Resampling of records that may depend on their neighbours in time."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from stochflow.numerics.arrays import Array, centre, ratio

FEWEST_BLOCKS = 6

# Runs a function on 0 … count − 1 and gives its results in order. The pipeline passes one that
# shares the work among MPI ranks.
Mapper = Callable[[Callable[[int], Any], int], Iterable[Any]]
Streams = Callable[[int], np.random.Generator]


def in_turn(work: Callable[[int], Any], count: int) -> Iterable[Any]:
    return map(work, range(count))


def streams_from(rng: np.random.Generator) -> Streams:
    """One generator per number, the same however often and in whatever order it is asked for."""
    root = int(rng.integers(2**63))
    return lambda number: np.random.default_rng([root, number])


def autocorrelation_time(series: Array) -> Array:
    """1 + 2 Σ ρₖ per column, summed while pairs of lags stay positive (Geyer 1992)."""
    count = len(series) // 2 * 2
    power = np.abs(np.fft.rfft(centre(series)[1], 2 * len(series), axis=0)) ** 2
    covariance = np.fft.irfft(power, axis=0)[:count]
    pairs = ratio(covariance[::2] + covariance[1::2], covariance[0])
    total = np.sum(pairs * np.cumprod(pairs > 0, axis=0), axis=0)
    return np.asarray(np.maximum(2 * total - 1, 1))


def memory(series: Array) -> float:
    """The longest autocorrelation time among the columns, where it stands out from noise."""
    times, deviations = autocorrelation_time(series), centre(series)[1]
    lagged = ratio(np.sum(deviations[1:] * deviations[:-1], axis=0), np.sum(deviations**2, axis=0))
    noise = 1 / np.sqrt(len(series))
    return float(times[(lagged > 4 * noise) | (times - 1 > 30 * noise)].max(initial=1))


def block_edges(rows: int, memory: float) -> Array:
    """Edges of consecutive blocks, long enough to be nearly independent if the rows allow it.

    Short blocks make intervals too narrow, and few blocks make them noisy.
    """
    length = max(min(5 * (memory - 1), rows / 20), min(2 * (memory - 1), rows / FEWEST_BLOCKS), 1)
    return np.linspace(0, rows, int(rows / length) + 1).round().astype(int)


def resample_blocks(edges: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Rows of `count` blocks drawn with replacement, and the blocks' edges among those rows."""
    chosen = rng.integers(len(edges) - 1, size=count)
    lengths = np.diff(edges)[chosen]
    new_edges = np.concatenate([[0], np.cumsum(lengths)])
    return np.arange(new_edges[-1]) + np.repeat(edges[chosen] - new_edges[:-1], lengths), new_edges
