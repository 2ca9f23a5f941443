"""Simulated drinking episodes.

Neither side is what the estimators assume: the breath follows the gut and the liver, and the skin
is solved by finite elements, with an input that is constant over each minute.
"""

from dataclasses import dataclass

import numpy as np

from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.kernels import convolve
from stochflow.deconvolution.methods.modes import galerkin_modes
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.series import Series
from stochflow.numerics.arrays import Array

MINUTE = 1 / 60
MEDIANS, LOG_STDS = np.array([0.6, 1.0]), np.array([0.4, 0.3])
BREATH_NOISE, SKIN_NOISE = 0.002, 0.002
PULSE_STEP, PULSE_READINGS, PULSE_ELEMENTS = 0.1, 201, 128


@dataclass(frozen=True)
class Simulated:
    pair: Pair
    truth: Series
    parameters: Array


def breath(times: Array, rng: np.random.Generator, bouts: int = 1) -> Array:
    """In g/dL. Drinks are absorbed at first order and cleared at a rate that saturates."""
    starts = rng.uniform(0.2, 1) + np.cumsum([0, *rng.uniform(3, 5, bouts - 1)])
    lengths, doses = rng.lognormal(np.log(0.7), 0.3, bouts), rng.lognormal(np.log(0.09), 0.2, bouts)
    drunk = ((times[:, None] - starts) / lengths).clip(0, 1) @ doses
    absorption, clearance = rng.lognormal(np.log([3, 0.018]), [0.3, 0.15])
    levels, gut = [0.0], 0.0
    for swallowed in np.diff(drunk).tolist():
        absorbed = absorption * MINUTE * (gut + swallowed)
        gut += swallowed - absorbed
        levels.append(
            levels[-1] + absorbed - clearance * MINUTE * levels[-1] / (0.004 + levels[-1])
        )
    return np.array(levels)


def skin(inputs: Array, parameters: Array) -> Array:
    """Both at every minute."""
    steps = galerkin_modes(parameters[:1], 48).step(MINUTE * np.arange(min(len(inputs), 6000) + 1))[
        0
    ]
    means = np.append(0, (inputs[1:] + inputs[:-1]) / 2)
    return np.asarray(parameters[1] * convolve(means, np.diff(steps)))


def observe(name: str, inputs: Array, rng: np.random.Generator, every: int = 5) -> Simulated:
    """Breath at about every quarter of an hour, and the skin about `every` so many minutes."""
    times, parameters = MINUTE * np.arange(len(inputs)), rng.lognormal(np.log(MEDIANS), LOG_STDS)

    def readings(values: Array, minutes: int, noise: float) -> Series:
        planned = np.arange(0, len(times) - minutes / 2, minutes)
        moments = (
            MINUTE * (planned + (planned > 0) * rng.uniform(-0.3, 0.3, len(planned)) * minutes)
        ).round(4)
        return Series(
            moments, np.interp(moments, times, values) + rng.normal(0, noise, len(moments))
        )

    blown, worn = (
        readings(inputs, 15, BREATH_NOISE),
        readings(skin(inputs, parameters), every, SKIN_NOISE),
    )
    blown = Series(
        blown.times, blown.values.clip(0) * (np.interp(blown.times, times, inputs) > 0.002)
    )
    return Simulated(Pair(name, blown, worn), Series(times, inputs), parameters)


def episode(name: str, rng: np.random.Generator, bouts: int = 1) -> Simulated:
    return observe(name, breath(MINUTE * np.arange(60 * (9 + 5 * bouts)), rng, bouts), rng)


def mean_response(q1: Array, q2: Array, held: bool) -> Pair:
    """The data of Sirlanci 2018, section 7.2: the sensors' mean output, without noise, under the
    input |cos t| that stops at t = 2."""
    times = PULSE_STEP * np.arange(PULSE_READINGS)
    inputs = np.abs(np.cos(times)) * (times <= 2)
    taps = Scheme(elements=PULSE_ELEMENTS, held=held).taps(q1, PULSE_STEP, len(times))
    return Pair("mean", Series(times, inputs), Series(times, convolve(inputs, q2 @ taps / len(q2))))
