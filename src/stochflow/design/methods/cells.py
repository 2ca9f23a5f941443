"""Cutting samples into cells, for as long as two normal laws fit a cell better than one."""

import numpy as np

from stochflow.design.methods.triangles import triangle
from stochflow.numerics.arrays import Array

CUTS = 24  # tried along each direction
LEAST_GAIN = 0.05  # in log-likelihood per sample
THINNEST = 1e-9  # of a column's range


def root_of(samples: Array, ranges: Array) -> Array:
    """R with covariance R Rᵀ, from a QR factorization, which keeps the digits of a thin ridge."""
    deviations = (samples - samples.mean(axis=0)) / (ranges * np.sqrt(len(samples)))
    upper = triangle(np.vstack([deviations, THINNEST * np.eye(len(ranges))]))
    return np.asarray(ranges[:, None] * upper.T)


def partition(samples: Array) -> Array:
    """Each sample's cell, from 0."""
    cells, waiting = np.zeros(len(samples), dtype=int), [0]
    while waiting:
        rows = np.flatnonzero(cells == (cell := waiting.pop()))
        if (leaving := _best_cut(samples[rows], np.ptp(samples, axis=0))) is not None:
            cells[rows[leaving]] = cells.max() + 1
            waiting += [cell, cells.max()]
    return cells


def _best_cut(samples: Array, ranges: Array) -> Array | None:
    """The rows on one side of it, if it beats the Bayesian information criterion."""
    count, size = samples.shape
    fewest = 10 * (size + 2)
    if count < 2 * fewest:
        return None
    scores = np.linalg.solve(root_of(samples, ranges), (samples - samples.mean(axis=0)).T).T
    best, leaving = max(LEAST_GAIN * count, (size + 1) * (size + 2) / 4 * np.log(count)), None
    for column in samples.T:
        order = np.argsort(column, kind="stable")
        widest_gap = fewest + np.diff(column[order])[fewest - 1 : count - fewest].argmax()
        cuts = np.unique([widest_gap, *np.linspace(fewest, count - fewest, CUTS).astype(int)])
        padded = np.column_stack([np.ones(count), scores[order]])
        sums = np.cumsum([part.T @ part for part in np.split(padded, cuts)], axis=0)
        gains = _fit(sums[:-1]) + _fit(sums[-1] - sums[:-1]) - _fit(sums[-1:])
        if gains.max() > best:
            best, leaving = gains.max(), order[cuts[gains.argmax()] :]
    return leaving


def _fit(sums: Array) -> Array:
    """n (log n − ½ log det C) of a part, from its sums of the products of (1, scores)."""
    counts = sums[:, 0, 0]
    moments = sums / counts[:, None, None] + 1e-12 * np.eye(sums.shape[1])
    return np.asarray(counts * (np.log(counts) - np.linalg.slogdet(moments)[1] / 2))
