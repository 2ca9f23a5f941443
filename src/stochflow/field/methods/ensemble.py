"""Samples from many plausible models, and what they say about limited data."""

import numpy as np

from stochflow.numerics.arrays import Array, ratio


def data_share(predictions: Array, replicates: Array) -> Array:
    """The share of each prediction's variance that is due to limited data.

    `predictions` has a row per draw of the ensemble, and `replicates` says which model made it.
    The share is the variance between the models' means, less what their own draws put there.
    """
    values = np.asarray(predictions, dtype=float).reshape(len(predictions), -1)
    _, model, sizes = np.unique(replicates, return_inverse=True, return_counts=True)
    means = np.zeros((len(sizes), values.shape[1]))
    np.add.at(means, model, values)
    means /= sizes[:, None]
    within = np.sum((values - means[model]) ** 2, axis=0) / (len(values) - len(sizes))
    between = np.maximum(means.var(axis=0, ddof=1) - within * np.mean(1 / sizes), 0)
    return ratio(between, between + within).reshape(np.shape(predictions)[1:])
