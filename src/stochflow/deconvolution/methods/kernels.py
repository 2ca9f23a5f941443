"""The forward models, as convolutions of an input that is linear between evenly spaced times."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import fft, special

from stochflow.deconvolution.methods.choices import ModelName
from stochflow.deconvolution.methods.modes import exact_modes
from stochflow.numerics.arrays import Array, tensor_grid

NEGLIGIBLE_TAIL = 1e-5


@dataclass(frozen=True)
class Model:
    """Its parameters shape the kernel. A gain, always the last parameter, scales it."""

    name: ModelName = "diffusion"
    distance: float = 1.0

    @property
    def is_transport(self) -> bool:
        return self.name == "advection-dispersion"

    @property
    def parameters(self) -> list[str]:
        return ["velocity", "dispersion", "gain"] if self.is_transport else ["q1", "q2"]

    def taps(self, logs: Array, step: float, count: int) -> Array:
        """For each row of the parameters' logarithms, without the gain."""
        values = np.exp(logs).T
        if self.is_transport:
            delay, shape = self.distance / values[0], self.distance**2 / (2 * values[1])
            return taps_of(lambda times: _passage_ramp(delay, shape, times), step, count)
        return taps_of(exact_modes(values[0], step, self.name == "one-parameter").ramp, step, count)

    def candidates(self, shortest: float, longest: float) -> Array:
        """Logarithms spread over all that a record of this resolution and length could show."""
        if not self.is_transport:
            return np.linspace(-4, 4, 17)[:, None]
        delays, peclets = tensor_grid(
            np.geomspace(shortest, longest, 80), np.geomspace(1, 1e4, 5)
        ).T
        return np.log([self.distance / delays, self.distance**2 / (delays * peclets)]).T


def taps_of(ramp: Callable[[Array], Array], step: float, count: int) -> Array:
    """The response to a hat function, which is three ramps, at its centre and the times after."""
    return np.asarray(np.diff(ramp(step * np.arange(-1, count + 1)), 2) / step)


def _passage_ramp(delay: Array, shape: Array, times: Array) -> Array:
    """The time of passage from one station to the next is inverse Gaussian."""
    t, delay, shape = times.clip(1e-100), delay[:, None], shape[:, None]
    direct, mirrored = (np.sqrt(shape / t) * (sign * t / delay - 1) for sign in (1, -1))
    image = np.exp(2 * shape / delay + special.log_ndtr(mirrored))
    return np.asarray((t - delay) * special.ndtr(direct) + (t + delay) * image)


def shortened(taps: Array) -> Array:
    """Without the tail that no row needs."""
    tails = np.cumsum(np.abs(taps[..., ::-1]), axis=-1)
    needed = tails > NEGLIGIBLE_TAIL * tails[..., -1:]
    return taps[..., : max(needed.sum(axis=-1).max(), 1)]


def convolve(inputs: Array, taps: Array) -> Array:
    """Along the last axis, at the inputs' times, from rest."""
    count, taps = inputs.shape[-1], taps[..., : inputs.shape[-1]]
    size = fft.next_fast_len(count + taps.shape[-1], real=True)
    return np.asarray(fft.irfft(fft.rfft(inputs, size) * fft.rfft(taps, size), size)[..., :count])
