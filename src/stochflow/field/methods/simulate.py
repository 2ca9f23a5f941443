"""Simulated measurements for the examples and the tests."""

from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.correlation import normal_correlation

CHAIN_DEPTHS = (16.0, 21.0, 26.0, 31.0, 36.0, 41.0, 46.0, 56.0)


@dataclass(frozen=True)
class LognormalField:
    """The population of Das 2008, section 2.4.1: exp of three normal modes, plus white noise."""

    positions: Array
    log_mean: Array
    log_modes: Array
    noise: Array

    def sample(self, realizations: int, rng: np.random.Generator) -> Array:
        germ = rng.standard_normal((realizations, len(self.log_modes)))
        noise = self.noise * rng.standard_normal((realizations, len(self.noise)))
        return np.asarray(np.exp(self.log_mean + germ @ self.log_modes) + noise)

    def mean(self) -> Array:
        return np.asarray(np.exp(self.log_mean + np.sum(self.log_modes**2, axis=0) / 2))

    def std(self) -> Array:
        variance = self.mean() ** 2 * np.expm1(np.sum(self.log_modes**2, axis=0))
        return np.asarray(np.sqrt(variance + self.noise**2))


def lognormal_field(rng: np.random.Generator, points: int = 100) -> LognormalField:
    """Random points on 1 × 0.8, means within 15% of 168, a coefficient of variation of 0.3,
    rank correlation exp(−d²/2), and noise whose variance is 0.04 standard deviations."""
    positions = rng.uniform(0, [1, 0.8], (points, 2))
    means = 168 * rng.uniform(0.85, 1.15, points)
    squared = np.sum((positions[:, None] - positions) ** 2, axis=-1)
    eigenvalues, vectors = np.linalg.eigh(normal_correlation(np.exp(-squared / 2)))
    modes = (vectors[:, -3:] * np.sqrt(eigenvalues[-3:])).T
    modes *= np.sign(modes[:, :1]) / np.linalg.norm(modes, axis=0)
    log_variance = np.log1p(0.3**2)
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
    memory = np.exp(-1 / np.array([4, 4, 4, 90]))
    states = rng.standard_normal((minutes, 4))
    for minute in range(1, minutes):
        states[minute] = memory * states[minute - 1] + np.sqrt(1 - memory**2) * states[minute]
    numbers = np.arange(1, 4)[:, None]
    waves = states[:, :3] @ (np.sin(np.pi * numbers * depths / 72) / numbers)
    tide = 1.5 * np.sin(2 * np.pi * np.arange(minutes) / 745)[:, None]
    displacement = tide + 0.3 * np.exp(0.6 * states[:, 3:]) * waves
    profile = 16.5 - 7.5 * np.tanh((depths - 32 - displacement) / 14)
    return np.asarray(np.round(profile + 0.01 * rng.standard_normal(profile.shape), 3))
