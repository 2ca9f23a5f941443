"""One training episode's own parameters, from its measured input and output."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stochflow.deconvolution.methods.kernels import Model, convolve
from stochflow.deconvolution.methods.random_effects import Evidence, fit_member
from stochflow.deconvolution.methods.series import Grid, Series
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array, centre, ratio

MOST_NODES = 20_000
FINISHED = 0.15  # of its peak: an input that ends below this is taken as zero from then on


@dataclass(frozen=True)
class Pair:
    name: str
    inputs: Series
    outputs: Series
    stratum: str = ""


@dataclass(frozen=True)
class Experiment:
    """A pair with its input on a grid, and those outputs for which the input is known."""

    grid: Grid
    inputs: Array
    outputs: Series

    @classmethod
    def of(cls, pair: Pair, step: float) -> Self:
        inputs, outputs = pair.inputs, pair.outputs
        has_finished = abs(inputs.values[-1]) <= FINISHED * inputs.values.max()
        outputs = outputs[has_finished | (outputs.times <= inputs.times[-1])]
        if len(outputs) < 5 or outputs.times[-1] <= inputs.times[0]:
            raise InputError(
                f"{pair.name}: under five outputs fall where the input is known; check that both "
                "are on one clock"
            )
        ends = np.array([min(inputs.times[0], outputs.times[0]), outputs.times[-1]])
        grid = Grid.around(ends, step)
        if grid.size > MOST_NODES:
            raise InputError(
                f"{pair.name} lasts {np.ptp(ends):,.0f} units of time, and a training episode is "
                f"limited to {MOST_NODES * step:,.0f}; check `time_unit`, or cut it up"
            )
        # Readings denser than the grid are averaged; others would only be blurred by that.
        inputs = inputs.binned(step)[0] if inputs.spacing < step / 2 else inputs
        values = np.interp(grid.times, inputs.times, inputs.values, 0, 0 if has_finished else None)
        return cls(grid, values, outputs.binned(step)[0])

    def response(self, taps: Array) -> Array:
        return self.grid.at(self.outputs.times, convolve(self.inputs, taps))

    def responses(self, model: Model, logs: Array) -> Array:
        """At unit gain."""
        return self.response(model.taps(logs, self.grid.step, self.grid.size))


@dataclass(frozen=True)
class Calibration:
    evidence: Evidence
    outputs: Series
    fitted: Array
    """The output above its baseline."""
    baseline: float
    residuals: Array


def rough_parameters(experiment: Experiment, model: Model, name: str) -> Array:
    """The logarithms of the best of a wide set of kernels, and of its gain."""
    grid, observed = experiment.grid, centre(experiment.outputs.values)[1]
    candidates = model.candidates(grid.step, grid.step * grid.size / 2)
    shapes = centre(
        np.vstack(
            [
                experiment.responses(model, some)
                for some in np.array_split(candidates, len(candidates) // 20 + 1)
            ]
        ).T
    )[1]
    gains = ratio(observed @ shapes, np.sum(shapes**2, axis=0))
    best = np.argmax(gains.clip(0) * (observed @ shapes))
    if gains[best] <= 0:
        raise InputError(f"{name}: the output does not rise with the input; check the two columns")
    return np.append(candidates[best], np.log(gains[best]))


def calibrate(
    experiment: Experiment, model: Model, mean: Array, covariance: Array, start: Array
) -> Calibration:
    """Under a normal prior on the logarithms. The baseline is fitted too."""
    observed, grid = experiment.outputs.values, experiment.grid

    def taps(logs: Array) -> Array:
        logs = logs.clip(start - 8, start + 8)
        return np.asarray(np.exp(logs[-1]) * model.taps(logs[None, :-1], grid.step, grid.size)[0])

    def parts(logs: Array) -> tuple[Array, float]:
        """The output above its baseline, and that. In transport, the input before the record is
        unknown, and is fitted as a constant."""
        own, columns = taps(logs), [np.ones(len(observed))]
        if model.is_transport:
            columns.append(
                1 - experiment.grid.at(experiment.outputs.times, np.cumsum(own)) / np.exp(logs[-1])
            )
        response, nuisances = experiment.response(own), np.transpose(columns)
        levels = np.linalg.lstsq(nuisances, observed - response)[0]
        return response + nuisances[:, 1:] @ levels[1:], levels[0]

    def residuals(logs: Array) -> Array:
        return np.asarray(observed - np.add(*parts(logs)))

    evidence = fit_member(residuals, mean, covariance, start, floor=1e-4 * np.ptp(observed))
    fitted, baseline = parts(evidence.best)
    return Calibration(
        evidence, experiment.outputs, fitted, float(baseline), residuals(evidence.best)
    )
