"""What is known before an episode's readings: its likely kernels, noise and inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from stochflow.deconvolution.methods.bouts import PEAK
from stochflow.deconvolution.methods.kernels import Model, shortened
from stochflow.deconvolution.methods.noise import Noise
from stochflow.numerics.arrays import Array, tensor_grid
from stochflow.numerics.student import Student

REACH = 4.5  # of the bank of kernels, in standard deviations
MOST_TAPS = 1500


@dataclass(frozen=True)
class Population:
    model: Model
    step: float
    """Of the inputs' grid."""
    parameters: Student
    """Their logarithms, the gain last."""
    noise: Noise
    baseline: float
    bouts: Student
    """Onsets count from an episode's first reading."""
    roughness: float
    """Of an input around its bout, as a share of its size."""
    width: float
    """Of a typical rise of the input, at half its height."""
    knows_bouts: bool = True
    """Whether their shape is known well enough to expect it."""
    knows_onset: bool = True
    ceiling: float = np.inf
    """No input can be higher."""
    mean_input: float | None = None
    """Of an input that never returns to zero, as a temperature. It has no episodes, and is
    estimated as fluctuations of either sign around this."""

    @property
    def rests(self) -> bool:
        return self.mean_input is None

    def adapted(self, least_noise: float = 0, was_cut: bool = False) -> "Population":
        """To a noisier device, or to an episode cut from a record, whose start means nothing."""
        noise = replace(self.noise, floor=max(self.noise.floor, least_noise))
        return replace(self, noise=noise, knows_onset=self.knows_onset and not was_cut)

    @cached_property
    def _nodes(self) -> int:
        return 181 if len(self.parameters.mean) == 2 else 37

    @cached_property
    def bank(self) -> Array:
        """Kernels of unit gain, on a grid of the other parameters' standard scores."""
        count = len(self.parameters.mean) - 1
        scores = tensor_grid(*[np.linspace(-REACH, REACH, self._nodes)] * count)
        logs = self.parameters.mean[:-1] + scores @ self.parameters.factor[:-1, :-1].T
        return shortened(self.model.taps(logs, self.step, MOST_TAPS))

    def nearest(self, logs: Array) -> Array:
        """The row of the bank for each row of parameters."""
        whitening = np.linalg.inv(self.parameters.factor[:-1, :-1])
        scores = (logs[:, :-1] - self.parameters.mean[:-1]) @ whitening.T
        places = np.rint((scores / REACH + 1) * (self._nodes - 1) / 2).clip(0, self._nodes - 1)
        return np.asarray(places.astype(int) @ self._nodes ** np.arange(scores.shape[1])[::-1])

    @cached_property
    def typical_taps(self) -> Array:
        return shortened(self.bank[len(self.bank) // 2])

    def lag(self, share: float) -> float:
        """The time by which a typical sensor has shown this share of a pulse."""
        arrived = np.cumsum(self.typical_taps)
        return float(self.step * (np.searchsorted(arrived, share * arrived[-1]) + 1))

    @property
    def scaled_peak(self) -> float:
        """A typical peak times a typical gain."""
        return float(np.exp(self.bouts.mean[PEAK] + self.parameters.mean[-1]))

    @property
    def height(self) -> float:
        """The output under a typical peak, if it were held."""
        return float(self.scaled_peak * self.typical_taps.sum())


@dataclass(frozen=True)
class Strata:
    """A population, and the sensor's own law in each stratum, stacked."""

    overall: Population
    names: list[str]
    means: Array
    factors: Array
    freedoms: Array

    @classmethod
    def of(cls, overall: Population, laws: Mapping[str, Student]) -> Self:
        stacked = (
            np.array([getattr(law, key) for law in laws.values()])
            for key in ("mean", "factor", "freedom")
        )
        return cls(overall, list(laws), *stacked)

    @cached_property
    def populations(self) -> dict[str, Population]:
        """The whole population has the empty name."""
        laws = map(Student, self.means, self.factors, self.freedoms)
        own = {
            name: replace(self.overall, parameters=law)
            for name, law in zip(self.names, laws, strict=True)
        }
        return {"": self.overall} | own
