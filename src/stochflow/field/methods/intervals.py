"""What limited data leave unknown about a model."""

from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array

SHARES_OF_DATA = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Intervals:
    coefficient_margins: Array
    """Half-widths, shaped like the model's coefficients."""
    weight_margins: Array
    moments: Array
    """Shape (lower and upper, mean and std, points)."""
    realizations: Array
    """Sizes of data set for which `shrinkage` is known."""
    shrinkage: Array
    """Half-widths of mean, std and coefficients as a share of the field's std; a row per size."""
    block_length: float = 1
    failures: int = 0


def relative_variances(moments: Array, coefficients: Array, weights: Array, std: Array) -> Array:
    """Summed variances of the means, stds and coefficients, as shares of the field's variance."""
    totals = [*moments.sum(axis=1), weights @ coefficients.sum(axis=(1, 2))]
    return np.asarray(np.array(totals) / (std @ std))
