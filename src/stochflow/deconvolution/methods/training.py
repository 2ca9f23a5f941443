"""A population from training episodes, each with its own parameters as random effects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from stochflow.deconvolution.methods import bouts
from stochflow.deconvolution.methods.calibration import (
    FINISHED,
    Calibration,
    Experiment,
    Pair,
    calibrate,
    rough_parameters,
)
from stochflow.deconvolution.methods.choices import FEWEST_EPISODES
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.noise import Noise, fit_noise
from stochflow.deconvolution.methods.population import Population, Strata
from stochflow.deconvolution.methods.random_effects import fit_effects
from stochflow.deconvolution.methods.series import Series
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.student import Student

SPREADS = {
    "diffusion": [0.4, 0.3],
    "one-parameter": [0.4, 1e-4],
    "advection-dispersion": [0.005, 0.05, 0.03],
}
OTHER_UNITS = 50  # a gain this many times the others' is no outlier but a mistake
OUTLYING, SPIKE = 4.5, 6  # in standard deviations
LEAST_ROUGHNESS = 0.01


@dataclass(frozen=True)
class Member:
    name: str
    calibration: Calibration
    bout: bouts.FittedBout
    misfit: float
    """The residuals' share of the output, in root mean squares."""
    is_outlier: bool = False


def _width(pairs: Sequence[Pair]) -> float:
    return float(np.median([pair.inputs.width for pair in pairs]))


def grid_step(pairs: Sequence[Pair], model: Model) -> float:
    """Five minutes for a skin sensor, unless its inputs are too brief for that."""
    if not model.is_transport:
        return float(1 / 12 / np.clip(np.ceil(1 / _width(pairs)), 1, 5))
    spacing = float(np.median([pair.outputs.spacing for pair in pairs]))
    return float(f"{np.clip(_width(pairs) / 12, spacing / 4, 3 * spacing):.1g}")


def fit_members(pairs: Sequence[Pair], model: Model, step: float) -> list[Member]:
    """Each episode is fitted alone, and again near where the others put it."""
    experiments = [Experiment.of(pair, step) for pair in pairs]
    calibrations = _calibrations(experiments, model, [pair.name for pair in pairs])
    misfits = [each.residuals.std() / each.outputs.values.std() for each in calibrations]
    far = _outliers(calibrations, model) | (misfits > np.maximum(5 * np.median(misfits), 0.3))
    names = [pair.name for pair in pairs]
    return list(map(Member, names, calibrations, _bouts(pairs), map(float, misfits), far.tolist()))


def _calibrations(
    experiments: list[Experiment], model: Model, names: list[str]
) -> list[Calibration]:
    starts = np.array(
        [rough_parameters(own, model, name) for own, name in zip(experiments, names, strict=True)]
    )
    middle, wide = np.median(starts, axis=0), np.full(starts.shape[1], 2.0)
    if (factors := np.exp(np.abs(starts - middle)[:, -1])).max() > OTHER_UNITS:
        raise InputError(
            f"{names[factors.argmax()]}: its gain differs from the others' by a factor of "
            f"{factors.max():,.0f}; give every episode's input and output the same units"
        )
    if model.name == "one-parameter":
        starts[:, -1], middle[-1], wide[-1] = 0, 0, SPREADS[model.name][-1]
    first = [
        calibrate(own, model, middle, np.diag(wide**2), start)
        for own, start in zip(experiments, starts, strict=True)
    ]
    noise, far = _noise(first), _outliers(first, model)
    law = _parameters([each for each, is_far in zip(first, far, strict=True) if not is_far], model)

    def again(own: Experiment, fit: Calibration, is_far: bool) -> Calibration:
        variances = noise.std(fit.fitted) ** 2
        kept = replace(own, outputs=own.outputs[~_spikes(fit.residuals / np.sqrt(variances))])
        covariance = np.diag(wide**2) if is_far else 2 * law.scale
        # Plain least squares keeps the peak in view; the noise's pattern enters its errors.
        inflation = noise.memory * np.average(variances, weights=fit.fitted**2) / variances.mean()
        fit = calibrate(kept, model, law.mean, covariance, fit.evidence.best)
        return replace(fit, evidence=fit.evidence.weakened(inflation))

    return list(map(again, experiments, first, far))


def _spikes(residuals: Array) -> Array:
    jumps = np.abs(residuals - ndimage.median_filter(residuals, 5, mode="nearest"))
    return np.asarray(jumps > SPIKE * np.quantile(np.abs(residuals), 0.9) / 1.645)


def _outliers(calibrations: Sequence[Calibration], model: Model) -> Array:
    logs = np.array([each.evidence.best for each in calibrations])
    deviations = np.abs(logs - np.median(logs, axis=0))
    spreads = np.maximum(1.4826 * np.median(deviations, axis=0), SPREADS[model.name])
    far = np.any(deviations > OUTLYING * spreads, axis=1)
    return np.asarray(far & (far.mean() < 0.5))


def _bouts(pairs: Sequence[Pair]) -> list[bouts.FittedBout]:
    inputs = [
        Series(pair.inputs.times - pair.outputs.times[0], pair.inputs.values) for pair in pairs
    ]
    starts = list(map(bouts.rough_bout, inputs))
    first = [
        bouts.fit_bout(own, start, np.diag((3 * bouts.usual_spreads(start)) ** 2), start)
        for own, start in zip(inputs, starts, strict=True)
    ]
    law = _bout_law(first)
    return [
        bouts.fit_bout(own, law.mean, 2 * law.scale, fit.evidence.best)
        for own, fit in zip(inputs, first, strict=True)
    ]


def _bout_law(fits: Sequence[bouts.FittedBout]) -> Student:
    middle = np.median([each.evidence.best for each in fits], axis=0)
    return fit_effects([each.evidence for each in fits], middle, bouts.usual_spreads(middle))


def _parameters(calibrations: Sequence[Calibration], model: Model) -> Student:
    middle = np.median([each.evidence.best for each in calibrations], axis=0)
    return fit_effects(
        [each.evidence for each in calibrations], middle, np.array(SPREADS[model.name])
    )


def _noise(calibrations: Sequence[Calibration]) -> Noise:
    return fit_noise(
        [each.fitted for each in calibrations], [each.residuals for each in calibrations]
    )


def _population(
    pairs: Sequence[Pair], members: Sequence[Member], model: Model, step: float
) -> Population:
    """Outliers are left out of the sensor's law. Their inputs count like the others."""
    usual = [each.calibration for each in members if not each.is_outlier]
    usual = usual or [each.calibration for each in members]
    roughness = np.sqrt(np.mean([each.bout.roughness**2 for each in members]))
    return Population(
        model,
        step,
        _parameters(usual, model),
        _noise(usual),
        float(np.median([each.baseline for each in usual])),
        _bout_law([each.bout for each in members]),
        max(float(roughness), LEAST_ROUGHNESS),
        _width(pairs),
    )


def _mean_input(pairs: Sequence[Pair]) -> float | None:
    values = np.concatenate([pair.inputs.values for pair in pairs])
    return float(values.mean()) if abs(values.min()) > FINISHED * values.max() else None


def train(
    pairs: Sequence[Pair], model: Model, step: float | None = None, baseline: float | None = None
) -> tuple[Strata, list[Member]]:
    """A stratum with too few episodes of its own gets no law, and falls back on the whole."""
    mean_input = _mean_input(pairs) if model.is_transport else None
    pairs = [replace(pair, inputs=pair.inputs.less(mean_input or 0)) for pair in pairs]
    step = step or grid_step(pairs, model)
    members = fit_members(pairs, model, step)
    groups: dict[str, list[Calibration]] = {}
    for pair, member in zip(pairs, members, strict=True):
        if pair.stratum and not member.is_outlier:
            groups.setdefault(pair.stratum, []).append(member.calibration)
    laws = {
        name: _parameters(own, model) for name, own in groups.items() if len(own) >= FEWEST_EPISODES
    }
    known = mean_input is None and len(pairs) >= FEWEST_EPISODES
    population = _population(pairs, members, model, step)
    population = replace(population, knows_bouts=known, knows_onset=known, mean_input=mean_input)
    if baseline is not None:
        population = replace(population, baseline=baseline)
    return Strata.of(population, laws), members
