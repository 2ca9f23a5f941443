"""Both methods on training episodes that were held out, against their measured inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.episodes import baseline, spikes
from stochflow.deconvolution.methods.estimate import Estimate
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.pooled_strata import fit_strata
from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.methods.posterior import deconvolve
from stochflow.numerics.arrays import evenly_chosen

MOST_HELD_OUT = 10  # of a fold


@dataclass(frozen=True)
class Score:
    episode: str
    method: str
    statistic: str
    measured: float
    estimate: float
    error: float
    """Relative, but for the time of the peak."""
    covered: float
    """Whether the interval holds the measured value or, for the curve, at what share of times."""


def scores(pair: Pair, estimate: Estimate, method: str) -> list[Score]:
    inputs = pair.inputs
    curve, lower, upper = (
        np.interp(inputs.times, estimate.times, row, 0, 0) for row in estimate.curve
    )
    inside = ((lower <= inputs.values) & (inputs.values <= upper))[
        inputs.values > 0.1 * inputs.values.max()
    ]
    error = float(np.linalg.norm(curve - inputs.values) / np.linalg.norm(inputs.values))
    found = [Score(pair.name, method, "curve", np.nan, np.nan, error, float(inside.mean()))]
    measured = {
        "peak": inputs.values.max(),
        "peak_time": inputs.times[inputs.values.argmax()],
        "area": np.trapezoid(inputs.values, inputs.times),
    }
    for (name, value), (point, low, high) in zip(
        measured.items(), estimate.statistics.T, strict=False
    ):
        # The highest reading dates the peak only to within half the time between readings.
        slack, scale = (inputs.spacing / 2, 1) if name == "peak_time" else (0, value)
        covered = float(low - slack <= value <= high + slack)
        found.append(
            Score(pair.name, method, name, value, point, abs(point - value) / scale, covered)
        )
    return found


def validate_fold(
    kept: Sequence[Pair],
    held: Sequence[Pair],
    strata: Strata,
    scheme: Scheme,
    level: float,
    rng: np.random.Generator,
) -> list[Score]:
    """`strata` are those of the kept episodes."""
    found, is_transport = [], strata.overall.model.is_transport
    pooled = {} if is_transport else fit_strata(kept, strata, scheme).populations
    for pair in (held[k] for k in evenly_chosen(len(held), MOST_HELD_OUT)):
        stratum = pair.stratum if pair.stratum in strata.names else ""
        population = strata.populations[stratum]
        outputs = pair.outputs.less(baseline(pair.outputs, population, is_episode=True))
        outputs = outputs[~spikes(outputs, population)]
        found += scores(pair, deconvolve(outputs, population, rng, level, draws=500), "posterior")
        if pooled:
            found += scores(pair, pooled[stratum].deconvolve(outputs, level), "pooled")
    return found
