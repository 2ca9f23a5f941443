"""The posterior of an input that is one bout like those of the training, plus a smooth remainder.

The remainder is Gaussian and is integrated out. A point is the bout's parameters, the sensor's,
and the logarithms of the noise's level and of the remainder's size.
"""

import numpy as np
from scipy import fft

from stochflow.deconvolution.methods.bouts import ONSET, PEAK, bout, usual_spreads
from stochflow.deconvolution.methods.design import Design
from stochflow.deconvolution.methods.free import UNUSUAL_SHARE, Survey, log_gains
from stochflow.deconvolution.methods.problem import Draws, Problem
from stochflow.numerics.arrays import Array
from stochflow.numerics.student import Student
from stochflow.numerics.tempering import temper

BOUT, SENSOR, NOISE, REMAINDER = slice(0, 8), slice(8, -2), -2, -1
MOST_NODES = 1000
LEAST_MOVED = 0.5  # of the particles, in the last stage
DECISIVE = 8  # in log evidence
ODD = 0.3  # of the bout, in the remainder
POINTS_IN_CACHE = 250


class Prior:
    def __init__(self, problem: Problem) -> None:
        population, times = problem.population, problem.grid.times
        learned = population.bouts
        rising = times[np.argmax(problem.level >= 0.2 * problem.level.max())] - population.lag(0.2)
        anywhere = np.r_[rising - problem.start, learned.mean[1:]]
        free_onset = learned.scale * np.outer(*[np.arange(8) != ONSET] * 2)
        free_onset[ONSET, ONSET] = population.width**2 / 4
        wide = np.diag(np.maximum(2 * learned.stds, 2 * usual_spreads(learned.mean)) ** 2)
        wide[ONSET, ONSET] = population.width**2 / 4
        self.bouts = [
            learned,
            Student.of(anywhere, free_onset, learned.freedom),
            Student.of(anywhere, wide, 5),
        ]
        known = 0.9 * population.knows_onset
        self.shares = np.r_[
            np.array([known, 1 - known]) * (1 - UNUSUAL_SHARE / 2), UNUSUAL_SHARE / 2
        ]
        self.others = [
            population.parameters,
            population.noise.levels,
            Student(np.log([population.roughness]), np.array([[0.6]]), 4),
        ]

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        counts = rng.multinomial(count, self.shares)
        bouts = np.vstack(
            [law.sample(own, rng) for law, own in zip(self.bouts, counts, strict=True)]
        )
        return np.hstack([bouts, *(law.sample(count, rng) for law in self.others)])

    def log_density(self, points: Array) -> Array:
        bouts = np.array([law.log_density(points[:, BOUT]) for law in self.bouts])
        top = bouts[2]  # the widest, so that nothing underflows
        mixed = top + np.log(self.shares @ np.exp(bouts - top))
        parts = points[:, SENSOR], points[:, [NOISE]], points[:, [REMAINDER]]
        return np.asarray(
            mixed + sum(law.log_density(part) for law, part in zip(self.others, parts, strict=True))
        )


class Likelihood:
    """In the coordinates of the readings in which noise and remainder are both uncorrelated."""

    def __init__(self, survey: Survey) -> None:
        self.problem = problem = survey.problem
        population, grid, readings = problem.population, problem.grid, problem.readings
        self.times = grid.times - problem.start
        distances = np.abs(self.times - self.times[:, None]) * np.sqrt(3) / (population.width / 2)
        values, vectors = np.linalg.eigh((1 + distances) * np.exp(-distances))
        kept = values > 1e-4 * values.max()
        shapes = (
            survey.envelope(survey.fit.mean)[:, None] * vectors[:, kept] * np.sqrt(values[kept])
        )
        roots = np.sqrt(problem.weights)
        seen = roots[:, None] * (
            Design.build(grid, readings.times, population.typical_taps) @ shapes
        )
        axes, self.strengths, mixing = np.linalg.svd(seen)
        self.shapes = mixing @ shapes.T
        self.projection = grid.at(readings.times, np.eye(grid.size)) * roots @ axes
        self.observed = roots * readings.values @ axes
        self.size = fft.next_fast_len(2 * grid.size, real=True)
        self.spectra = fft.rfft(population.bank[:, : grid.size], self.size)

    def misses(self, points: Array, bouts: Array) -> Array:
        waves = (
            fft.rfft(bouts, self.size)
            * self.spectra[self.problem.population.nearest(points[:, SENSOR])]
        )
        outputs = fft.irfft(waves, self.size)[:, : len(self.times)] @ self.projection
        return np.asarray(self.observed - np.exp(points[:, SENSOR][:, -1:].clip(-60, 60)) * outputs)

    def __call__(self, points: Array) -> Array:
        parts = np.array_split(points, len(points) // POINTS_IN_CACHE + 1)
        return np.concatenate(list(map(self._logs, parts)))

    def _logs(self, points: Array) -> Array:
        count, (noise, remainder) = len(self.strengths), points[:, NOISE:].clip(-30, 30).T
        squares = self.misses(points, bout(points[:, BOUT], self.times)) ** 2
        inflation = 1 + np.outer(np.exp(2 * (remainder - noise)), self.strengths**2)
        squares[:, :count] /= inflation
        population = self.problem.population
        logs = -(squares.sum(axis=1) * np.exp(-2 * noise) + np.log(inflation).sum(axis=1)) / 2
        impossible = 1e3 * (points[:, PEAK] - np.log(population.ceiling)).clip(0)
        return np.asarray(
            logs + population.noise.log_normalizer(noise, len(self.observed)) - impossible
        )

    def inputs(self, points: Array, rng: np.random.Generator) -> Array:
        """Each point's bout, and a draw of the remainder given the readings."""
        count, bouts = len(self.strengths), bout(points[:, BOUT], self.times)
        noise, remainder = np.exp(points[:, [NOISE]]), np.exp(points[:, [REMAINDER]])
        weights = remainder * rng.standard_normal((len(points), len(self.shapes)))
        left = self.misses(points, bouts)[:, :count] - weights[:, :count] * self.strengths
        left -= noise * rng.standard_normal(left.shape)
        weights[:, :count] += left * self.strengths / (self.strengths**2 + (noise / remainder) ** 2)
        rest = weights @ self.shapes / np.exp(points[:, SENSOR][:, -1:])
        # Beside the bout, cutting a small remainder off at zero would only add area.
        reach = np.maximum(
            bouts, np.abs(rest) * (np.abs(rest) > 0.05 * bouts.max(axis=1, keepdims=True))
        )
        return np.asarray((bouts + rest.clip(-reach, reach)).clip(0))


def usual_draws(survey: Survey, count: int, rng: np.random.Generator) -> tuple[Draws, float] | None:
    """With their log evidence over the survey's. None if the record is far too long for one bout,
    if an input of any shape fits far better, or if the particles are stuck."""
    if survey.problem.grid.size > MOST_NODES:
        return None
    prior, likelihood, rival = Prior(survey.problem), Likelihood(survey), survey.fit.log_evidence
    found = temper(prior.sample(count, rng), prior.log_density, likelihood, rng, rival - DECISIVE)
    if found is None or found.distinct < LEAST_MOVED:
        return None
    inputs, logs = likelihood.inputs(found.points, rng), found.points[:, SENSOR]
    # Where the remainder makes much of the input, the bout's height says little about the gain.
    bouts = bout(found.points[:, BOUT], likelihood.times)
    is_odd = np.linalg.norm(inputs - bouts, axis=1) > ODD * np.linalg.norm(bouts, axis=1)
    scaled = inputs[is_odd] * np.exp(logs[is_odd, -1:])
    logs[is_odd, -1] = log_gains(survey.problem.population, logs[is_odd], scaled.max(axis=1), rng)
    inputs[is_odd] = scaled / np.exp(logs[is_odd, -1:])
    return Draws(inputs, logs, 1 - is_odd.mean()), found.log_evidence - rival
