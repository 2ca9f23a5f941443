"""Records into training pairs, and into the cleaned readings of episodes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stochflow.deconvolution.methods import episodes
from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.choices import FEWEST_EPISODES
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.population import Population, Strata
from stochflow.deconvolution.methods.presets import preset
from stochflow.deconvolution.methods.training import Member, grid_step, train
from stochflow.deconvolution.records import FEWEST_READINGS, Record
from stochflow.deconvolution.settings import Signals, Training
from stochflow.deconvolution.units import BREATH
from stochflow.errors import InputError, listed
from stochflow.numerics.arrays import Array

OTHER_UNITS = 150  # readings this many times the usual are no episode but a mistake
LONGEST_SPACING = 4  # hours
MOST_STEPS = 110_000  # of one episode: a year for a skin sensor
STEP_FACTOR = 4  # a finer grid would cut the kernel short, and a coarser one miss the input
Units = dict[str, str | None]


def common_units(records: Sequence[Record], model: Model) -> Units:
    """The first that are stated. The diffusion models hold only for time in hours."""
    found = {
        key: next(filter(None, (each.units[key] for each in records)), None)
        for key in records[0].units
    }
    return found if model.is_transport else found | {"time": "h"}


def _refuse_sparse(record: Record, model: Model) -> None:
    if not model.is_transport and record.outputs.spacing > LONGEST_SPACING:
        raise InputError(
            f"{record.place} has readings {record.outputs.spacing:.3g} hours apart, too far for a "
            "skin sensor; if the times are not hours, set `time_unit`"
        )


def input_baseline(record: Record, model: Model) -> float:
    """A tracer's probe reads something in clear water. A breath analyser reads zero."""
    return (record.inputs.plateau(0) or 0) if model.is_transport and len(record.inputs) > 1 else 0


def fitted_pairs(pairs: Sequence[Pair], settings: Training) -> list[Pair]:
    """Those that are not held out."""
    held, names = settings.held_out or [], [pair.name for pair in pairs]
    if unknown := [name for name in held if name not in names]:
        raise InputError(
            f"`held_out` names '{unknown[0]}', which is no training episode; choose from "
            f"{listed(names)}"
        )
    if held and set(held) == set(names):
        raise InputError("`held_out` leaves no training episode; name fewer")
    return [pair for pair in pairs if pair.name not in held]


def training_pairs(
    records: Sequence[Record], model: Model, settings: Training, is_pooled: bool
) -> list[Pair]:
    pairs = []
    for record in records:
        _refuse_sparse(record, model)
        if (
            len(record.inputs) < FEWEST_READINGS
            or np.ptp(record.inputs.values) == 0
            or record.inputs.values.max() <= 0
        ):
            raise InputError(
                f"{record.place} has no input that rises, in {FEWEST_READINGS} readings or more; "
                "name its column as `columns: {input: …}`, or delete the episode"
            )
        if settings.strata and not record.stratum:
            raise InputError(
                f"{record.place} has no value of '{settings.strata}'; add it, or correct `strata`"
            )
        inputs = record.inputs.less(input_baseline(record, model))
        pairs.append(Pair(record.name, inputs, record.outputs[~record.is_off], record.stratum))
    kept = fitted_pairs(pairs, settings)
    # A pipe or a stream bed is one system, which one record can calibrate.
    fewest = 1 if model.is_transport or is_pooled else FEWEST_EPISODES
    for stratum in dict.fromkeys(pair.stratum for pair in kept):
        if len(names := [pair.name for pair in kept if pair.stratum == stratum]) < (
            FEWEST_EPISODES if stratum else fewest
        ):
            group = f"the stratum '{stratum}'" if stratum else "the training"
            remedy = "merge it with another" if stratum else "or use a preset `population`"
            raise InputError(
                f"too few training episodes: {group} has only {' and '.join(names)}, and a "
                f"population takes {FEWEST_EPISODES}; add episodes, {remedy}"
            )
    return pairs


def fit_population(
    records: Sequence[Record], settings: Training, is_pooled: bool
) -> tuple[Strata, Units, list[Pair], Sequence[Member]]:
    """From the training records or, without any, a preset. The pairs include the held-out."""
    if not records:
        population = preset(settings.population or "wristas", settings.gain, settings.gain_spread)
        units = {"time": "h", "input": BREATH, "output": None if settings.gain else BREATH}
        return Strata.of(population, {}), units, [], []
    model = Model(settings.model, settings.distance or 1)
    units = common_units(records, model)
    pairs = training_pairs([each.converted(units) for each in records], model, settings, is_pooled)
    kept = fitted_pairs(pairs, settings)
    usual = grid_step(kept, model)
    if not usual / STEP_FACTOR <= (settings.step or usual) <= usual * STEP_FACTOR:
        raise InputError(
            f"`step` is {settings.step:g}, and these episodes take about {usual:.2g}; give one "
            f"within a factor of {STEP_FACTOR} of that, or remove it"
        )
    strata, members = train(kept, model, settings.step, settings.training_baseline)
    return strata, units, pairs, members


def signal_units(records: Sequence[Record], strata: Strata, known: Units) -> Units:
    """The population's or, where it has none, the signals' own."""
    own = common_units(records, strata.overall.model)
    return {key: unit or own[key] for key, unit in known.items()}


def cleaned(record: Record, strata: Strata, settings: Signals) -> dict[str, Any]:
    """A row per reading, with its baseline, its episode and whether it is used."""
    if record.stratum not in strata.populations:
        raise InputError(
            f"{record.place} is in the stratum '{record.stratum}', of which the training has too "
            f"few usable episodes; choose from {', '.join(strata.names)}, or leave it blank"
        )
    population = strata.populations[record.stratum].adapted(record.least_noise)
    _refuse_sparse(record, population.model)
    count, worn = len(record.outputs), np.flatnonzero(~record.is_off)
    states, numbers = np.full(count, "off", dtype=object), np.full(count, int(record.is_episode))
    baseline = np.full(
        count, population.baseline if settings.baseline is None else settings.baseline
    )
    if len(worn) >= FEWEST_READINGS:
        if settings.baseline is None:
            own = episodes.baseline(record.outputs[worn], population, record.is_episode)
            baseline = np.interp(record.outputs.times, record.outputs.times[worn], own)
        states[worn], numbers[worn] = _states_and_episodes(
            record, worn, baseline, population, settings
        )
    names = np.array(
        [
            "",
            *(
                record.name if record.is_episode else f"{record.name} {k}"
                for k in range(1, numbers.max() + 1)
            ),
        ]
    )
    for number, name in enumerate(names[1:], 1):
        times = record.outputs.times[(numbers == number) & (states == "used")]
        if len(times) < FEWEST_READINGS and record.is_episode:
            raise InputError(
                f"{record.place} has too few readings while worn; check `worn_above`, or delete it"
            )
        if np.ptp(times) > MOST_STEPS * population.step:
            raise InputError(
                f"{name} lasts {np.ptp(times):,.0f} units of time, and an episode is limited to "
                f"{MOST_STEPS * population.step:,.0f}; check `time_unit`"
            )
    return {
        "episode": names[numbers],
        "time": record.outputs.times,
        "output": record.outputs.values,
        "baseline": baseline,
        "state": states,
    }


def _states_and_episodes(
    record: Record, worn: Array, baseline: Array, population: Population, settings: Signals
) -> tuple[Array, Array]:
    outputs = record.outputs.less(baseline)[worn]
    if (
        factor := np.abs(episodes.smoothed(outputs, population)).max() / population.height
    ) > OTHER_UNITS:
        raise InputError(
            f"{record.place}: its readings are {factor:,.0f} times the population's, so their "
            "units differ; state them in the column's name, as in `output (mg/dL)`, or convert "
            "them"
        )
    is_spike = episodes.spikes(outputs, population) & (settings.spikes == "drop")
    numbers = np.ones(len(worn), dtype=int)
    if population.rests and not record.is_episode:
        kept = np.flatnonzero(~is_spike)
        least = settings.threshold or episodes.threshold(outputs, population)
        own, is_spike[kept] = episodes.split(outputs[kept], population, least)
        numbers = own[np.searchsorted(kept, np.arange(len(worn))).clip(max=len(kept) - 1)]
    return np.where(is_spike, "spike", "used"), numbers
