"""The default estimate: a bout like the training's, or an input of any shape, by the evidence."""

from dataclasses import replace

import numpy as np
from scipy import special

from stochflow.deconvolution.methods.bouts import ONSET
from stochflow.deconvolution.methods.choices import DRAWS, LEVEL
from stochflow.deconvolution.methods.doubts import why_unexplained, widened
from stochflow.deconvolution.methods.estimate import Estimate
from stochflow.deconvolution.methods.free import Survey, free_draws
from stochflow.deconvolution.methods.kernels import convolve
from stochflow.deconvolution.methods.population import Population
from stochflow.deconvolution.methods.problem import Draws, Problem
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.methods.usual import usual_draws
from stochflow.numerics.arrays import Array

MOST_VALUES = 8_000_000
UNUSUAL_ODDS = 0.05  # also pays for the size of the process, which the survey chose


def deconvolve(
    outputs: Series,
    population: Population,
    rng: np.random.Generator,
    level: float = LEVEL,
    draws: int = DRAWS,
) -> Estimate:
    """`outputs` are above their baseline."""
    survey = Survey.of(Problem.of(outputs, population))
    problem, count = survey.problem, max(min(draws, MOST_VALUES // survey.problem.grid.size), 200)
    found = _mixed_draws(survey, count, rng)
    inputs, logs = found.inputs, found.logs
    some = rng.permutation(count)[:100]
    taps = np.exp(logs[some, -1:]) * population.bank[population.nearest(logs[some])]
    output = convolve(inputs[some], taps).mean(axis=0)
    scaled_peak = float(np.median(inputs.max(axis=1) * np.exp(logs[:, -1])))
    if reason := why_unexplained(
        problem, problem.grid.at(problem.readings.times, output), scaled_peak
    ):
        inputs = widened(inputs, scaled_peak, population, rng)
    inputs = inputs.clip(max=population.ceiling) + (population.mean_input or 0)
    shown = shown_nodes(problem)
    estimate = Estimate.from_draws(
        problem.grid.times[shown], inputs[:, shown], output[shown], level
    )
    at_peak = inputs[some][:, shown][:, estimate.curve[0].argmax()]
    by_sensor = np.column_stack([np.exp(logs[some]), np.full(len(some), 1 / len(some)), at_peak])
    return replace(estimate, usual_share=found.usual_share, unexplained=reason, by_sensor=by_sensor)


def _mixed_draws(survey: Survey, count: int, rng: np.random.Generator) -> Draws:
    may_be_bout = survey.problem.population.knows_bouts and _may_have_signal(survey.problem)
    found = usual_draws(survey, count, rng) if may_be_bout else None
    if found is None:
        return free_draws(survey, count, rng)
    usual, log_ratio = found
    share = special.expit(log_ratio - np.log(UNUSUAL_ODDS))
    if not (others := round((1 - share) * count)):
        return usual
    free, kept = free_draws(survey, others, rng), rng.permutation(count)[others:]
    inputs, logs = (
        np.vstack([usual.inputs[kept], free.inputs]),
        np.vstack([usual.logs[kept], free.logs]),
    )
    return Draws(inputs, logs, float(share * usual.usual_share))


def _may_have_signal(problem: Problem) -> bool:
    noise = max(problem.population.noise.floor, problem.readings.jitter)
    return bool(problem.level.max() > 1.5 * noise or problem.is_blind.any())


def shown_nodes(problem: Problem) -> Array:
    """From the first reading or, if the training's inputs begin before theirs, from that early."""
    population, grid = problem.population, problem.grid
    onset = min(population.bouts.mean[ONSET], 0) * population.knows_onset
    return grid.times > problem.start + onset - grid.step / 2
