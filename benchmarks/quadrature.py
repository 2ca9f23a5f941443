"""The utility by brute force, for one or two parameters: a reference for the other approaches."""

import numpy as np

from stochflow.design.methods.measures import standard_error
from stochflow.design.methods.problem import Design, Problem
from stochflow.numerics.arrays import Array

REACH = 6  # in the noise's standard deviations


def expected_variance(
    problem: Problem, design: Design, points: Array, rng: np.random.Generator, draws: int = 2000
) -> tuple[float, float]:
    """The summed posterior variance and its standard error, if the prior is these points, equally
    weighted. They must lie so close that neighbours' readings differ by less than the noise."""
    sensors = np.array(design)
    readings = problem.read(points, sensors) @ problem.noise.whitener(sensors).T
    order = np.argsort(readings[:, 0])
    readings, predictions = readings[order], problem.prediction(points[order])
    truths = ((np.arange(draws) + rng.random(draws)) * len(points) / draws).astype(int)
    variances = []
    for data in readings[truths] + rng.standard_normal((draws, len(design))):
        near = slice(*np.searchsorted(readings[:, 0], [data[0] - REACH, data[0] + REACH]))
        weights = np.exp(-((readings[near] - data) ** 2).sum(axis=1) / 2)
        weights /= weights.sum()
        variances.append((weights @ (predictions[near] - weights @ predictions[near]) ** 2).sum())
    return float(np.mean(variances)), standard_error(np.array(variances))
