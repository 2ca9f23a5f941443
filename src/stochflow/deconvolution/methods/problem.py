"""An episode's readings, made ready for the posterior of its input."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from stochflow.deconvolution.methods.episodes import cut_ends
from stochflow.deconvolution.methods.kernels import convolve
from stochflow.deconvolution.methods.population import Population
from stochflow.deconvolution.methods.series import Grid, Series
from stochflow.numerics.arrays import Array

LOG_LEVELS = np.linspace(-5, 5, 201)  # of an episode's noise, over the population's


@dataclass(frozen=True)
class Problem:
    population: Population
    grid: Grid
    """It starts before the readings, since they show earlier input."""
    readings: Series
    start: float
    level: Array
    """The output on the grid, roughly. The noise grows with it."""

    @classmethod
    def of(cls, outputs: Series, population: Population) -> Self:
        readings, _ = outputs.binned(population.step)
        is_raised = cut_ends(outputs, population)[0] or not population.rests
        lead = population.lag(0.95 if is_raised else 0.4)
        grid = Grid.around(outputs.times, population.step, lead)
        blur = max(population.width / 6, readings.spacing) / grid.step
        level = np.interp(grid.times, readings.times, readings.values)
        level = ndimage.gaussian_filter1d(level, blur, mode="nearest")
        level = level.clip(0) if population.rests else np.abs(level)
        return cls(population, grid, readings, outputs.times[0], level)

    @cached_property
    def weights(self) -> Array:
        """The readings' precisions at the population's level of noise, allowing for its memory."""
        noise = self.population.noise
        variances = noise.std(self.grid.at(self.readings.times, self.level)) ** 2
        return np.asarray(1 / (noise.memory * variances))

    @cached_property
    def is_blind(self) -> Array:
        """The nodes in a gap that is long enough to hide a bout."""
        times = self.readings.times
        gaps = np.pad(np.diff(times), 1)[np.searchsorted(times, self.grid.times)]
        return np.asarray(gaps > max(self.population.width, 2 * self.readings.spacing))

    @cached_property
    def is_seen(self) -> Array:
        """The nodes whose input has at least half its effect within the record, outside gaps."""
        is_read = ~self.is_blind & (self.grid.times > self.start - self.grid.step / 2)
        seen = convolve(is_read[::-1].astype(float), self.population.typical_taps)[::-1]
        return np.asarray(seen >= 0.5 * seen.max())

    @cached_property
    def log_noise_factor(self) -> Array:
        """The prior of each of `LOG_LEVELS`, and its part in the likelihood's normalization."""
        noise = self.population.noise
        prior = noise.levels.log_density(LOG_LEVELS[:, None])
        return np.asarray(prior + noise.log_normalizer(LOG_LEVELS, len(self.readings)))


@dataclass(frozen=True)
class Draws:
    """Of the input on a problem's grid, each with the logarithms of its parameters."""

    inputs: Array
    logs: Array
    usual_share: float = 0.0
