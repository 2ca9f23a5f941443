"""One rise and fall of the input, in eight parameters.

Each side is (1 − x^c)^d, where x runs from 0 at the peak to 1 at its foot: c = 1 is a corner and
c = 2 a round top; d = 1 is a straight foot and a larger d a tail. The rise and the onset
are those of a straight line through the peak and the half height, which readings determine well.
"""

from dataclasses import dataclass

import numpy as np

from stochflow.deconvolution.methods.random_effects import Evidence, fit_member
from stochflow.deconvolution.methods.series import Series
from stochflow.numerics.arrays import Array

ONSET, PEAK, RISE, HALF_FALL = range(4)  # then ln c and ln d of the rise, and of the fall
USUAL_POWERS = np.log([1.5, 1.3, 1.4, 1.3])


def bout(parameters: Array, times: Array) -> Array:
    """A curve per row. Every parameter but the onset is a logarithm."""
    onset = parameters[..., ONSET, None]
    peak, rise, half_fall = np.moveaxis(np.exp(parameters[..., 1:4, None].clip(-60, 60)), -2, 0)
    powers = np.moveaxis(np.exp(parameters[..., 4:, None].clip(-1, 3)), -2, 0)
    halfway = (1 - 0.5 ** (1 / powers[1::2])) ** (1 / powers[::2])
    since = times - (onset + rise)
    is_rising = since < 0
    x = since * np.where(is_rising, -2 * halfway[0] / rise, halfway[1] / half_fall)
    inside = x < 1
    top, foot = (np.where(is_rising, *sides)[inside] for sides in (powers[::2], powers[1::2]))
    curves = np.zeros(x.shape)
    curves[inside] = (1 - x[inside] ** top) ** foot
    return np.asarray(curves * peak)


def usual_spreads(centre: Array) -> Array:
    return np.array([0.3 * np.exp(centre[RISE]), 0.4, 0.3, 0.3, 0.15, 0.15, 0.15, 0.15])


def rough_bout(inputs: Series) -> Array:
    """From the highest reading and the times of half its height."""
    top = int(inputs.values.argmax())
    high = inputs.times[inputs.values >= inputs.values[top] / 2]
    rise = 2 * (inputs.times[top] - high[0]) + inputs.spacing
    half_fall = high[-1] - inputs.times[top] + inputs.spacing / 2
    return np.hstack(
        [inputs.times[top] - rise, np.log([inputs.values[top], rise, half_fall]), USUAL_POWERS]
    )


@dataclass(frozen=True)
class FittedBout:
    evidence: Evidence
    roughness: float
    """What the bout leaves of the input besides white noise, as a share of the peak."""


def fit_bout(inputs: Series, mean: Array, covariance: Array, start: Array) -> FittedBout:
    peak = inputs.values.max()
    # Sober readings are exact zeros, and many would make the noise look smaller than it is.
    is_raised = np.convolve(inputs.values > 0.02 * peak, np.ones(3))[1:-1] > 0
    inputs = inputs[is_raised]

    def residuals(parameters: Array) -> Array:
        return np.asarray(bout(parameters, inputs.times) - inputs.values)

    evidence = fit_member(residuals, mean, covariance, start, floor=0.01 * peak)
    misses = residuals(evidence.best) / peak
    return FittedBout(evidence, float(np.sqrt(max(np.mean(misses[1:] * misses[:-1]), 0))))
