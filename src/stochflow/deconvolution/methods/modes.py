"""Diffusion through a layer, as a sum of decaying modes (Sirlanci 2018, 2.11–2.15 and 7.2.1).

φₜ = q φₓₓ on (0, 1), with the flux q φₓ(1) = u. The skin model loses q φₓ(0) = φ(0) and reads φ(0).
The one-parameter model is `held` at φ(0) = 0 and reads φ(1/3).
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from stochflow.numerics.arrays import Array

SENSOR = 1 / 3


@dataclass(frozen=True)
class Modes:
    """A row per diffusivity. The step response is steady − Σ amplitudes exp(−rates t)."""

    rates: Array
    amplitudes: Array
    steady: Array
    lag: Array
    """Σ amplitudes / rates, over all modes."""

    def step(self, times: Array) -> Array:
        return np.asarray((self.steady[:, None] - self._sum(self.amplitudes, times)) * (times > 0))

    def ramp(self, times: Array) -> Array:
        """The response to u = t."""
        linear = self.steady[:, None] * times - self.lag[:, None]
        return np.asarray((linear + self._sum(self.amplitudes / self.rates, times)) * (times > 0))

    def _sum(self, weights: Array, times: Array) -> Array:
        total = np.zeros((len(weights), len(times)), dtype=np.result_type(weights, self.rates))
        for rates, own in zip(self.rates.T, weights.T, strict=True):
            alive = (times > 0) & (times * rates.real.min() < 40)
            total[:, alive] += own[:, None] * np.exp(-rates[:, None] * times[alive])
        return total


def exact_modes(diffusivities: Array, shortest: float, held: bool = False) -> Modes:
    """As many as still count after the time `shortest`."""
    q = diffusivities[:, None]
    numbers = np.arange(min(np.sqrt(30 / (q.min() * shortest)) / np.pi + 2, 300))
    if held:
        waves = (numbers + 0.5) * np.pi
        amplitudes = 2 * np.sin(waves) * np.sin(waves * SENSOR) / (q * waves**2)
        lag = (SENSOR / 2 - SENSOR**3 / 6) / diffusivities**2
        return Modes(q * waves**2, amplitudes, SENSOR / diffusivities, lag)
    # The roots of β tan β = 1/q, by Newton's method from below, where it is monotone.
    waves = np.pi * numbers + (numbers == 0) / np.sqrt(q + 1)
    for _ in range(6):
        miss = waves - np.pi * numbers - np.arctan(1 / (q * waves))
        waves = waves - miss / (1 + q / (1 + (q * waves) ** 2))
    amplitudes = np.cos(waves) / (q * waves**2 * (0.5 + np.sin(2 * waves) / (4 * waves)))
    return Modes(q * waves**2, amplitudes, np.ones(len(q)), 1 + 0.5 / diffusivities)


def galerkin_modes(diffusivities: Array, elements: int, held: bool = False) -> Modes:
    """Those of the thesis' linear splines. A tiny imaginary part of a diffusivity is carried
    through by first-order perturbation, so that the complex step gives exact derivatives."""
    nodes = np.linspace(0, 1, elements + 1)
    beside = np.eye(len(nodes), k=1) + np.eye(len(nodes), k=-1)
    own, kept = np.diag(beside.sum(axis=1)), slice(int(held), None)
    mass, bending = (
        (2 * own + beside)[kept, kept] / (6 * elements),
        (own - beside)[kept, kept] * elements,
    )
    sensor = (1 - elements * np.abs(nodes - SENSOR * held)).clip(0)[kept]
    loss = np.outer(sensor, sensor) * (not held)

    def solve(q: complex) -> tuple[Array, Array]:
        rates, shapes = linalg.eigh(q.real * bending + loss, mass)
        if q.imag:
            change = 1j * q.imag * shapes.T @ bending @ shapes
            gaps = rates - rates[:, None] + np.diag(np.full(len(rates), np.inf))
            rates, shapes = rates + change.diagonal(), shapes + shapes @ (change * (1 / gaps))
        return rates, (sensor @ shapes) * shapes[-1] / rates

    rates, amplitudes = map(np.array, zip(*map(solve, diffusivities), strict=True))
    return Modes(rates, amplitudes, amplitudes.sum(axis=1), (amplitudes / rates).sum(axis=1))
