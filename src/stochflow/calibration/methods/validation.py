"""The mean squared error of prediction (MSEP), by cross-validation."""

import numpy as np

from stochflow.calibration.methods.likelihood import Likelihood
from stochflow.calibration.methods.prediction import prediction_runs
from stochflow.calibration.methods.problem import Problem
from stochflow.numerics.arrays import Array

DRAWS = 400


def fold_numbers(likelihood: Likelihood, folds: int, rng: np.random.Generator) -> Array:
    """Each reading's fold, or −1. Correlated readings are left out in unbroken stretches."""
    numbers, start = np.full(len(likelihood.readings), -1), 0
    for each in likelihood.series:
        count = len(each.fitted)
        if each.correlation == "independent":
            own = rng.permutation(start + np.arange(count)) % folds
        else:
            own = np.arange(count) * folds // max(count, 1)
        numbers[each.places[each.fitted]], start = own, start + count
    return numbers


def point_predictions(problem: Problem, values: Array) -> Array:
    """Two rows: the model at the posterior mean, and the median of the model over the posterior."""
    count = min(prediction_runs(len(problem.likelihood.readings), problem.most_runs), DRAWS)
    values = np.r_[values.mean(axis=0, keepdims=True), values[:count]]
    expected = problem.likelihood.expected(values, problem.model(values))
    return np.array([expected[0], np.median(expected[1:], axis=0)])
