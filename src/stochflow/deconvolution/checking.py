"""What `stochflow check` says of a deconvolution study."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from stochflow.deconvolution.example import simulated_table
from stochflow.deconvolution.preparation import cleaned, fit_population, signal_units
from stochflow.deconvolution.privacy import Wearers
from stochflow.deconvolution.records import KEEPS_APART, Record, Sheet, read_records
from stochflow.deconvolution.settings import DeconvolutionStudy
from stochflow.errors import listed
from stochflow.runtime.describing import describe_table, span
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.reading.times import Clock
from stochflow.runtime.step import Step
from stochflow.runtime.tables import write_table
from stochflow.runtime.words import counted

MOST_FILES = 8


def describe(study: DeconvolutionStudy, step: Step) -> Iterator[str]:
    training, signals = study.training or [], study.signals or study.training or []
    if study.simulate:
        training, signals = [step.cache / "training.parquet"], [step.cache / "signals.parquet"]
        streams = replace(step, name="simulate_episodes").rng
        write_table(training[0], simulated_table(study.simulate.training, streams(0), True))
        write_table(signals[0], simulated_table(study.simulate.signals, streams(1), False))
    yield from _describe_files("training", training, study)
    strata, known, pairs, _ = fit_population(training, study, study.method == "pooled")
    source = (
        counted(len(pairs), "episode")
        if training
        else f"the preset {study.population or 'wristas'}"
    )
    groups = f", in the strata {listed(filter(None, strata.names))}" * bool(study.strata)
    yield f"population: from {source}{groups}; model: {study.model}; method: {study.method}"
    if signals != training:
        yield from _describe_files("signals", signals, study)
    records = read_records(signals, study)
    units = signal_units(records, strata, known)
    tables = [cleaned(each.converted(units), strata, study) for each in records]
    states = Counter(state for each in tables for state in each["state"])
    episodes = [name for each in tables for name in dict.fromkeys(each["episode"]) if name]
    yield "readings: " + ", ".join(f"{count:,} {state}" for state, count in states.items())
    names = listed(episodes, 6, "'") or "none"
    yield f"{counted(len(episodes), 'episode')} to estimate: {names}"
    yield "units: " + ", ".join(f"{key} in {unit or 'its own'}" for key, unit in units.items())


def _describe_files(key: str, paths: Sequence[Path], study: DeconvolutionStudy) -> Iterator[str]:
    anonymous = Wearers().anonymous
    for path in paths[:MOST_FILES]:
        records, table = read_records([path], study), read_table(path, study)
        uses = {column: role for role, column in Sheet(table, study).names.items() if column}
        uses |= {
            column: "tells records apart"
            for column in table.columns
            if re.fullmatch(KEEPS_APART, column, re.IGNORECASE) and "episode" not in uses.values()
        }
        name = f"{key}, {'simulated' if study.simulate else anonymous(str(path))}"
        yield from describe_table(table, uses, name=name)
        yield f"  {counted(len(records), 'record')}; times: {_time_span(records)}"
        for role in "input", "output":
            values = np.concatenate([getattr(each, f"{role}s").values for each in records])
            if values.size:
                unit = records[0].units[role] or "(no unit)"
                yield f"  {counted(values.size, f'{role} reading')}: {span(values)} {unit}"
    if len(paths) > MOST_FILES:
        yield f"{key}: and {counted(len(paths) - MOST_FILES, 'more file')}"


def _time_span(records: Sequence[Record]) -> str:
    if records[0].origin is None:
        times = np.concatenate([each.outputs.times for each in records])
        return f"{span(times)} {records[0].units['time'] or '(no unit)'}"
    seconds = np.concatenate([(each.origin or 0) + 3600 * each.outputs.times for each in records])
    clock = Clock(seconds.round(), has_dates=True)
    return f"{clock.text(clock.values.min())} to {clock.text(clock.values.max())}"
