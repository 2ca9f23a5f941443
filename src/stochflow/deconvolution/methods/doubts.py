"""When an estimate should not be taken at its word."""

from dataclasses import replace

import numpy as np

from stochflow.deconvolution.methods.bouts import PEAK
from stochflow.deconvolution.methods.episodes import cut_ends, smoothed, threshold
from stochflow.deconvolution.methods.estimate import Estimate
from stochflow.deconvolution.methods.population import Population
from stochflow.deconvolution.methods.problem import Problem
from stochflow.deconvolution.methods.series import Series
from stochflow.numerics.arrays import Array

TOO_HIGH, TOO_FAR = 3.5, 3  # standard deviations


def why_unexplained(problem: Problem, fitted: Array, scaled_peak: float) -> str:
    """`fitted` is the re-simulated output at the readings, and `scaled_peak` is gain × peak."""
    population, observed = problem.population, problem.readings.values
    centre = population.bouts.mean[PEAK] + population.parameters.mean[-1]
    spread = np.hypot(population.bouts.stds[PEAK], population.parameters.stds[-1])
    if scaled_peak > np.exp(centre + max(TOO_HIGH * spread, np.log(3))):
        return "the readings are too high for this population"
    misses = fitted - observed
    is_far = np.mean(problem.weights * misses**2) * population.noise.memory > TOO_FAR**2
    is_much = np.linalg.norm(misses) > 0.25 * np.linalg.norm(observed)
    if is_far and is_much and np.abs(observed).max() > 0.05 * population.height:
        return "no input gives readings of this shape"
    return ""


def widened(
    inputs: Array, scaled_peak: float, population: Population, rng: np.random.Generator
) -> Array:
    """Either the sensor or the input is unlike the population's, and nothing says which. So the
    peak is anywhere from a usual one to what a usual gain would make of the readings."""
    bouts, sensor, reach = population.bouts, population.parameters, np.array([-2, 2])
    usual = bouts.mean[PEAK] + reach * bouts.stds[PEAK]
    implied = np.log(max(scaled_peak, 1e-300)) - sensor.mean[-1] + reach * sensor.stds[-1]
    ends = np.minimum([*usual, *implied], np.log(population.ceiling))
    peaks = np.exp(rng.uniform(ends.min(), ends.max(), (len(inputs), 1)))
    return np.asarray(inputs / inputs.max(axis=1, keepdims=True).clip(1e-300) * peaks)


def questioned(estimate: Estimate, outputs: Series, population: Population) -> Estimate:
    """A pooled estimate, whose band reaches down to zero if the episode is unexplained."""
    problem = Problem.of(outputs, population)
    fitted = np.interp(problem.readings.times, estimate.times, estimate.output)
    scaled_peak = estimate.curve[0].max() * np.exp(population.parameters.mean[-1])
    if not (reason := why_unexplained(problem, fitted, scaled_peak)):
        return estimate
    curve, statistics = estimate.curve.copy(), estimate.statistics.copy()
    curve[1], statistics[1, [0, 2, 3, 4]] = 0, 0 * statistics[1, [0, 2, 3, 4]]
    return replace(estimate, curve=curve, statistics=statistics, unexplained=reason)


def status(estimate: Estimate, outputs: Series, population: Population) -> str:
    if estimate.unexplained:
        return "unexplained"
    if Problem.of(outputs, population).is_blind.any():
        return "gap"
    if not population.rests:
        return "ok"
    starts_late, ends_early = cut_ends(outputs, population)
    mean, usual_peak = estimate.curve[0], np.exp(population.bouts.mean[PEAK])
    if ends_early or mean[-1] > max(0.5 * mean.max(), 0.2 * usual_peak):
        return "unfinished"
    if smoothed(outputs, population).max() < threshold(outputs, population):
        return "no signal"
    return "started earlier" if starts_late else "ok"
