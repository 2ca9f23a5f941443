"""Resampling of records that may depend on their neighbours in time."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from stochflow.numerics.arrays import Array, centre, ratio

FEWEST_BLOCKS = 20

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


def block_edges(series: Array) -> Array:
    """Edges of consecutive blocks of rows, long enough to be nearly independent of each other."""
    rows = len(series)
    excess = autocorrelation_time(series).max() - 1
    is_noise = excess < min(12 / np.sqrt(rows), 1)
    length = 1 if is_noise else int(np.clip(round(5 * excess), 1, max(rows // FEWEST_BLOCKS, 1)))
    return np.linspace(0, rows, rows // length + 1).round().astype(int)


def resample_blocks(edges: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Rows of `count` blocks drawn with replacement, and the blocks' edges among those rows."""
    chosen = rng.integers(len(edges) - 1, size=count)
    lengths = np.diff(edges)[chosen]
    new_edges = np.concatenate([[0], np.cumsum(lengths)])
    return np.arange(new_edges[-1]) + np.repeat(edges[chosen] - new_edges[:-1], lengths), new_edges
