"""Simulated measurements for the examples and the tests."""

from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array, standardize
from stochflow.numerics.correlation import normal_correlation

CHAIN_DEPTHS = (16.0, 21.0, 26.0, 31.0, 36.0, 41.0, 46.0, 56.0)
SHELF_DEPTHS = (16.0, 21.0, 26.0, 31.0, 36.0, 38.5, 41.0, 46.0, 48.5, 51.0, 56.0)
TIDE = 745  # minutes
VARIATION = 0.3  # of the lognormal field: its standard deviation over its mean


@dataclass(frozen=True)
class LognormalField:
    """The population of Das 2008, section 2.4.1: exp of three normal modes, plus white noise."""

    positions: Array
    log_mean: Array
    log_modes: Array
    noise: Array

    def sample(self, realizations: int, rng: np.random.Generator, matched: bool = False) -> Array:
        """The thesis' are `matched`: their logarithms have exactly the mean and the variance."""
        germ = rng.standard_normal((realizations, len(self.log_modes)))
        noise = self.noise * rng.standard_normal((realizations, len(self.noise)))
        logs = germ @ self.log_modes
        if matched:
            logs = standardize(logs) * np.linalg.norm(self.log_modes, axis=0)
        return np.asarray(np.exp(self.log_mean + logs) + noise)

    def mean(self) -> Array:
        return np.asarray(np.exp(self.log_mean + np.sum(self.log_modes**2, axis=0) / 2))

    def std(self) -> Array:
        variance = self.mean() ** 2 * np.expm1(np.sum(self.log_modes**2, axis=0))
        return np.asarray(np.sqrt(variance + self.noise**2))


def wanted_rank_correlation(positions: Array) -> Array:
    """exp(−d²/2), which the lognormal field's three modes nearly give."""
    return np.asarray(np.exp(-np.sum((positions[:, None] - positions) ** 2, axis=-1) / 2))


def lognormal_field(rng: np.random.Generator, points: int = 100) -> LognormalField:
    """Random points on 1 × 0.8, means within 15% of 168, a coefficient of variation of 0.3,
    rank correlation exp(−d²/2), and noise whose variance is 0.04 standard deviations."""
    positions = rng.uniform(0, [1, 0.8], (points, 2))
    means = 168 * rng.uniform(0.85, 1.15, points)
    eigenvalues, vectors = np.linalg.eigh(normal_correlation(wanted_rank_correlation(positions)))
    modes = (vectors[:, -3:] * np.sqrt(eigenvalues[-3:])).T
    modes *= np.sign(modes[:, :1]) / np.linalg.norm(modes, axis=0)
    log_variance = np.log1p(VARIATION**2)
    log_mean = np.log(means) - log_variance / 2
    return LognormalField(
        positions, log_mean, np.sqrt(log_variance) * modes, np.sqrt(0.012 * means)
    )


def thermistor_chain(minutes: int, rng: np.random.Generator) -> Array:
    """Temperatures in °C at CHAIN_DEPTHS, each minute, as a thermocline rides on internal waves.

    The profile is 16.5 − 7.5 tanh((depth − 32 m − displacement) / 14 m). The displacement is a
    1.5 m tide and three vertical modes that remember 4 minutes, with a log-normal amplitude (median
    0.3 m, log-deviation 0.6) that remembers 90. Readings have 0.01 °C of noise and three decimals.
    """
    depths = np.array(CHAIN_DEPTHS)
    return _temperatures(depths, _internal_waves(minutes, depths, 3, rng), rng)


def shelf_chain(minutes: int, rng: np.random.Generator) -> Array:
    """The same at SHELF_DEPTHS, with as many vertical modes as sensors, and solitary waves.

    From minute 350 of each tide, six waves push the thermocline down, 35 minutes apart. They are
    sech² of width 5 minutes, and fall from about 10 m. The first 300 minutes have none.
    """
    depths = np.array(SHELF_DEPTHS)
    tides, phases = np.divmod(np.arange(minutes), TIDE)
    heights = rng.uniform(7, 13, (tides[-1] + 1, 6)) * 0.8 ** np.arange(6)
    shapes = np.cosh((phases[:, None] - 350 - 35 * np.arange(6)) / 5) ** -2.0
    solitary = np.outer(np.sum(heights[tides] * shapes, axis=1), np.sin(np.pi * depths / 72))
    return _temperatures(depths, solitary + _internal_waves(minutes, depths, len(depths), rng), rng)


def _internal_waves(minutes: int, depths: Array, modes: int, rng: np.random.Generator) -> Array:
    memory = np.exp(-1 / np.array([4] * modes + [90]))
    states = rng.standard_normal((minutes, modes + 1))
    for minute in range(1, minutes):
        states[minute] = memory * states[minute - 1] + np.sqrt(1 - memory**2) * states[minute]
    numbers = np.arange(1, modes + 1)[:, None]
    waves = states[:, :modes] @ (np.sin(np.pi * numbers * depths / 72) / numbers)
    tide = 1.5 * np.sin(2 * np.pi * np.arange(minutes) / TIDE)[:, None]
    return np.asarray(tide + 0.3 * np.exp(0.6 * states[:, modes:]) * waves)


def _temperatures(depths: Array, displacement: Array, rng: np.random.Generator) -> Array:
    profile = 16.5 - 7.5 * np.tanh((depths - 32 - displacement) / 14)
    return np.asarray(np.round(profile + 0.01 * rng.standard_normal(profile.shape), 3))
