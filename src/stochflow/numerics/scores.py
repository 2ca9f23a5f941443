"""How well a sample predicts observations."""

import numpy as np

from stochflow.numerics.arrays import Array


def distances(first: Array, second: Array) -> Array:
    """Euclidean distance between every pair of rows."""
    origin = second.mean(axis=0)  # a large common offset would cancel the digits that matter
    first, second = first - origin, second - origin
    squares = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    return np.asarray(np.sqrt(np.maximum(squares, 0, out=squares), out=squares))


def nearest_distances(queries: Array, reference: Array) -> Array:
    """Distance from each query to the nearest reference row."""
    parts = np.array_split(reference, len(reference) // 4096 + 1)
    return np.asarray(np.min([distances(queries, part).min(axis=1) for part in parts], axis=0))


def energy_scores(sample: Array, observations: Array) -> Array:
    """E‖X − y‖ − ½ E‖X − X′‖ for each observation y; lower is better (Gneiting, Raftery 2007)."""
    between = distances(sample, sample).sum() / (len(sample) * (len(sample) - 1))
    return np.asarray(distances(observations, sample).mean(axis=1) - between / 2)


def squared_error(model: Array, data: Array) -> float:
    """‖model − data‖² as a percentage of ‖data‖²."""
    return float(100 * np.sum((model - data) ** 2) / np.sum(data**2))
