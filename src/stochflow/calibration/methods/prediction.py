"""What a posterior says about every row: the best fit, and quantiles for bands of any level."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from stochflow.calibration.methods.peaks import best_fit
from stochflow.calibration.methods.problem import Problem
from stochflow.numerics.arrays import Array

SCORES = np.linspace(-3.5, 3.5, 29)
MOST_VALUES, FEWEST_DRAWS, MOST_DRAWS = 10_000_000, 100, 4000


@dataclass(frozen=True)
class Prediction:
    best_values: Array
    best: Array
    residuals: Array
    """Of the best fit, decorrelated and over the noise. NaN in rows that were not fitted."""
    expected: Array
    """The model with its bias, a row per draw."""
    replicated: Array
    """New readings."""


def prediction_runs(rows: int, most_runs: int) -> int:
    affordable = int(np.clip(MOST_VALUES // rows, FEWEST_DRAWS, MOST_DRAWS))
    return min(affordable, max(most_runs // 100, 20))


def predict(problem: Problem, values: Array, rng: np.random.Generator) -> Prediction:
    likelihood, rows = problem.likelihood, len(problem.likelihood.readings)
    values = values[: prediction_runs(rows, problem.most_runs)]
    outputs = problem.outputs(values)
    with problem.sparing(1):
        best = best_fit(problem, values, outputs)[None]
    own, residuals = problem.outputs(best), np.full(rows, np.nan)
    fitted = np.concatenate([each.places[each.fitted] for each in likelihood.series])
    residuals[fitted] = likelihood.whitened(best, own)[0][0]
    repeats = max(min(MOST_DRAWS, MOST_VALUES // rows) // len(values), 1)
    replicated = np.concatenate(
        [likelihood.replicate(values, outputs, rng) for _ in range(repeats)]
    )
    expected = likelihood.expected(values, outputs)
    return Prediction(best[0], likelihood.expected(best, own)[0], residuals, expected, replicated)


def quantile_grid(draws: Array) -> Array:
    """A row for each of `SCORES`, over a column's finite draws. NaN if most are not finite."""
    ordered = np.sort(np.where(np.isfinite(draws), draws, np.nan), axis=0)
    counts = np.isfinite(ordered).sum(axis=0)
    places = (special.ndtr(SCORES)[:, None] * counts).astype(int)
    return np.where(2 * counts > len(draws), np.take_along_axis(ordered, places, axis=0), np.nan)


def from_grid(grid: Array, probability: float) -> Array:
    place = np.interp(special.ndtri(probability), SCORES, np.arange(len(SCORES)))
    below = min(int(place), len(SCORES) - 2)
    return np.asarray(grid[below] + (place - below) * (grid[below + 1] - grid[below]))
