"""The posterior of an input of any shape, in time linear in the record's length.

The prior is a smooth Gaussian process whose size follows the input's own, found in a few passes,
so that it is tight where there is no signal. Its draws are then cut off at zero. Readings show
only the input times the gain; the usual heights of peaks tell the two apart.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import ndimage, special
from scipy.linalg import lapack

from stochflow.deconvolution.methods.bouts import PEAK
from stochflow.deconvolution.methods.design import Design
from stochflow.deconvolution.methods.kernels import convolve, shortened
from stochflow.deconvolution.methods.population import Population
from stochflow.deconvolution.methods.problem import LOG_LEVELS, Draws, Problem
from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array
from stochflow.numerics.student import Student

SIZES = 2.0 ** np.arange(-6, 7)  # of the process, over the input's height and the noise's level
LEAST_ENVELOPE, KERNELS = 0.01, 9
UNUSUAL_SHARE, PEAK_OVER_STD = 0.1, 2


@dataclass(frozen=True)
class Gaussian:
    """The posterior of gain × input, for one kernel and one prior."""

    mean: Array
    factor: Array
    """Of the precision at the population's level of noise, as a lower band."""
    log_joint: Array
    """Of the readings and each of `LOG_LEVELS`."""

    @property
    def log_evidence(self) -> float:
        return float(special.logsumexp(self.log_joint, b=LOG_LEVELS[1] - LOG_LEVELS[0]))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        levels = np.exp(rng.choice(LOG_LEVELS, (count, 1), p=special.softmax(self.log_joint)))
        normals = rng.standard_normal((count, len(self.mean))).T
        deviations = lapack.dtbtrs(self.factor, normals, uplo="L", trans="T", overwrite_b=True)[0].T
        return np.asarray(self.mean + levels * deviations)


@dataclass(frozen=True)
class Equations:
    problem: Problem
    band: Array
    right: Array

    @classmethod
    def of(cls, problem: Problem, taps: Array) -> Self:
        design = Design.build(problem.grid, problem.readings.times, shortened(taps))
        return cls(problem, *design.normal_equations(problem.weights, problem.readings.values))

    def solve(self, stds: Array) -> Gaussian:
        problem, band = self.problem, self.band.copy(order="F")
        population = problem.population
        stds = np.maximum(stds, problem.is_blind * population.scaled_peak / PEAK_OVER_STD)
        prior, log_det = smooth_precision(stds, population.width / problem.grid.step)
        band[:3] += prior[: len(band)]
        factor, failed = lapack.dpbtrf(band, lower=True, overwrite_ab=True)
        if failed:
            return Gaussian(np.zeros_like(stds), factor, np.full(len(LOG_LEVELS), -1e300))
        mean = lapack.dpbtrs(factor, self.right, lower=True)[0]
        misfit = max(problem.weights @ problem.readings.values**2 - self.right @ mean, 0)
        logs = log_det / 2 - np.log(factor[0]).sum() - misfit / 2 * np.exp(-2 * LOG_LEVELS)
        return Gaussian(mean, factor, logs + problem.log_noise_factor)

    def climb(self, envelope: Array, start: int) -> tuple[Gaussian, int]:
        """The size of the process with the most evidence, from a guess at it."""
        best, size = self.solve(SIZES[start] * envelope), start
        for direction in (1, -1) if self.problem.population.rests else ():
            while 0 <= size + direction < len(SIZES) and (direction > 0 or size <= start):
                other = self.solve(SIZES[size + direction] * envelope)
                if other.log_evidence <= best.log_evidence:
                    break
                best, size = other, size + direction
        return best, size


def smooth_precision(stds: Array, length: float) -> tuple[Array, float]:
    """The band and log-determinant of a twice-filtered white noise, like Matérn's 3/2 process."""
    pole = np.exp(-np.sqrt(3) / length)
    neighbour = 2 * pole / (1 + pole**2)
    rows = np.tile([1, -2 * pole, pole**2], (len(stds), 1)) * np.sqrt(
        (1 + pole**2) / (1 - pole**2) ** 3
    )
    rows[:2] = [1, 0, 0], np.array([1, -neighbour, 0]) / np.sqrt(1 - neighbour**2)
    columns = [np.append(rows[k:, k], np.zeros(k)) / stds for k in range(3)]
    band = np.zeros((3, len(stds)))
    for offset in range(3):
        for k in range(offset, 3):
            band[offset, : len(stds) - offset] += (
                columns[k][: len(stds) - offset] * columns[k - offset][offset:]
            )
    return band, float(2 * np.log(columns[0]).sum())


@dataclass(frozen=True)
class Survey:
    """A first look, with the typical kernel and a process of one size throughout."""

    problem: Problem
    fit: Gaussian
    size: int
    height: float

    @classmethod
    def of(cls, problem: Problem) -> Self:
        population, grid = problem.population, problem.grid
        taps = population.typical_taps
        height = max(problem.level.max(), population.noise.floor) / taps.sum()
        if not population.rests:  # its fluctuations are as large as in the training
            height = population.scaled_peak / PEAK_OVER_STD
        fit, size = Equations.of(problem, taps).climb(np.full(grid.size, height), len(SIZES) // 2)
        # Weights from the readings themselves would favour the low ones, and so lose area.
        for _ in range(3 if population.noise.relative and population.rests else 0):
            problem = replace(problem, level=convolve(fit.mean.clip(0), taps).clip(0))
            fit, size = Equations.of(problem, taps).climb(np.full(grid.size, height), size)
        return cls(problem, fit, size, height)

    def envelope(self, mean: Array) -> Array:
        """The size that the prior allows at each time, around an earlier estimate."""
        if not self.problem.population.rests:
            return np.full_like(mean, self.height)
        reach = self.problem.population.width / self.problem.grid.step
        nodes, is_seen = np.arange(len(mean)), self.problem.is_seen
        across = np.interp(nodes, nodes[is_seen], mean[is_seen])
        widened = ndimage.maximum_filter1d(np.maximum(across, mean).clip(0), int(reach / 5) * 2 + 1)
        smooth = ndimage.gaussian_filter1d(widened, reach / 8, mode="nearest")
        return np.asarray(smooth + LEAST_ENVELOPE * self.height)


def free_draws(survey: Survey, count: int, rng: np.random.Generator) -> Draws:
    population, law = survey.problem.population, survey.problem.population.parameters
    scores = _spread_scores(len(law.mean) - 1)
    logs = law.mean + scores @ law.factor[:, :-1].T
    fits, size = [], survey.size
    for taps in population.bank[population.nearest(logs)]:
        equations, mean = Equations.of(survey.problem, taps), survey.fit.mean
        for _ in range(2):
            mean = equations.solve(SIZES[size] * survey.envelope(mean)).mean
        fit, size = equations.climb(survey.envelope(mean), size)
        fits.append(fit)
    evidences = np.array([fit.log_evidence for fit in fits])
    if evidences.max() < -1e299:
        raise ConvergenceError("the readings are far more precise than the grid; check their units")
    # Each kernel's prior was shaped by the readings, which exaggerates their differences.
    counts = rng.multinomial(count, special.softmax(evidences / 2))
    scaled = np.vstack([fit.sample(own, rng) for fit, own in zip(fits, counts, strict=True) if own])
    if population.rests:
        scaled.clip(0, out=scaled)
    logs = logs.repeat(counts, axis=0)
    logs[:, -1] = log_gains(population, logs, scaled.max(axis=1), rng)
    scaled /= np.exp(logs[:, -1:])
    return Draws(scaled, logs)


def _spread_scores(dimension: int) -> Array:
    """Equally likely points of a standard normal law, on a lattice."""
    count = KERNELS if dimension == 1 else 13
    scores = special.ndtri((np.outer(np.arange(count), [1, 5][:dimension]) % count + 0.5) / count)
    return np.asarray(scores / scores.std(axis=0))


def log_gains(population: Population, logs: Array, peaks: Array, rng: np.random.Generator) -> Array:
    """For each draw of the other parameters and of gain × peak, one of many likely gains, chosen
    by how usual it makes the peak."""
    law = population.parameters
    slopes = np.linalg.solve(law.factor[:-1, :-1].T, law.factor[-1, :-1])
    means = law.mean[-1] + (logs[:, :-1] - law.mean[:-1]) @ slopes
    gain = Student(np.zeros(1), law.factor[-1:, -1:], law.freedom)
    candidates = means[:, None] + gain.sample(64 * len(means), rng).reshape(-1, 64)
    heights = np.log(peaks.clip(1e-300))[:, None] - candidates
    centre, std = population.bouts.mean[[PEAK]], population.bouts.stds[PEAK]
    usual, unusual = (
        Student(centre, np.array([[each]]), 10).log_density(heights[..., None])
        for each in (std, max(4 * std, 2))
    )
    odds = np.logaddexp(usual + np.log1p(-UNUSUAL_SHARE), unusual + np.log(UNUSUAL_SHARE))
    odds += rng.gumbel(size=odds.shape) - 1e3 * (heights - np.log(population.ceiling)).clip(0)
    return np.asarray(candidates[np.arange(len(means)), odds.argmax(axis=1)])
