"""What limited data leave unknown about a model."""

from dataclasses import dataclass, replace

import numpy as np

from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.numerics.arrays import Array, centre, evenly_chosen
from stochflow.numerics.resampling import memory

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
    memory: float
    block_length: float = 1
    failures: int = 0


def record_memory(realizations: Array, reduction: KarhunenLoeve) -> float:
    """How many consecutive realizations are worth an independent one, at the worst point."""
    points = realizations[:, evenly_chosen(realizations.shape[1], 250)]
    leading = replace(reduction, vectors=reduction.vectors[:3])
    series = np.hstack([centre(points)[1], leading.scores(realizations)])
    return max(memory(series), memory(series**2))


def relative_variances(moments: Array, coefficients: Array, weights: Array, std: Array) -> Array:
    """Summed variances of the means, stds and coefficients, as shares of the field's variance."""
    totals = [*moments.sum(axis=1), weights @ coefficients.sum(axis=(1, 2))]
    return np.asarray(np.array(totals) / (std @ std))
