"""What `stochflow check` says of a deconvolution study."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from stochflow.deconvolution.example import simulated_tables
from stochflow.deconvolution.preparation import cleaned, fit_population, signal_units
from stochflow.deconvolution.privacy import Wearers
from stochflow.deconvolution.records import KEEPS_APART, Record, Sheet, read_sheets
from stochflow.deconvolution.settings import DeconvolutionStudy
from stochflow.errors import listed
from stochflow.runtime.describing import describe_table, span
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
        simulated = simulated_tables(study.simulate, study.model, streams)
        for path, columns in zip([*training, *signals], simulated, strict=True):
            write_table(path, columns)
    records = yield from _read_files("training", training, study)
    strata, known, _, members = fit_population(records, study, study.method == "pooled")
    source = (
        counted(len(members), "episode")
        if training
        else f"the preset {study.population or 'wristas'}"
    )
    groups = f", in the strata {listed(filter(None, strata.names))}" * bool(study.strata)
    yield f"population: from {source}{groups}; model: {study.model}; method: {study.method}"
    if signals != training:
        records = yield from _read_files("signals", signals, study)
    units = signal_units(records, strata, known)
    tables = [cleaned(each.converted(units), strata, study) for each in records]
    states = Counter(state for each in tables for state in each["state"])
    episodes = [name for each in tables for name in dict.fromkeys(each["episode"]) if name]
    yield "readings: " + ", ".join(f"{count:,} {state}" for state, count in states.items())
    names = listed(episodes, 6, "'") or "none"
    yield f"{counted(len(episodes), 'episode')} to estimate: {names}"
    yield "units: " + ", ".join(f"{key} in {unit or 'its own'}" for key, unit in units.items())


def _read_files(
    key: str, paths: Sequence[Path], study: DeconvolutionStudy
) -> Generator[str, None, list[Record]]:
    """Describe the first few, and return the records of all."""
    found, anonymous = [], Wearers().anonymous
    for number, (sheet, records) in enumerate(read_sheets(paths, study)):
        found += records
        if number < MOST_FILES:
            name = "simulated" if study.simulate else anonymous(str(sheet.table.path))
            yield from _describe_sheet(f"{key}, {name}", sheet, records)
    if len(paths) > MOST_FILES:
        yield f"{key}: and {counted(len(paths) - MOST_FILES, 'more file')}"
    return found


def _describe_sheet(name: str, sheet: Sheet, records: Sequence[Record]) -> Iterator[str]:
    uses = {column: role for role, column in sheet.names.items() if column}
    uses |= {
        column: "tells records apart"
        for column in sheet.table.columns
        if re.fullmatch(KEEPS_APART, column, re.IGNORECASE) and "episode" not in uses.values()
    }
    yield from describe_table(sheet.table, uses, name=name)
    yield f"  {counted(len(records), 'record')}; times: {_time_span(records)}"
    for role in "input", "output":
        values = np.concatenate([getattr(each, f"{role}s").values for each in records])
        if values.size:
            unit = records[0].units[role] or "(no unit)"
            yield f"  {counted(values.size, f'{role} reading')}: {span(values)} {unit}"


def _time_span(records: Sequence[Record]) -> str:
    if records[0].origin is None:
        times = np.concatenate([each.outputs.times for each in records])
        return f"{span(times)} {records[0].units['time'] or '(no unit)'}"
    seconds = np.concatenate([(each.origin or 0) + 3600 * each.outputs.times for each in records])
    clock = Clock(seconds.round(), has_dates=True)
    return f"{clock.text(clock.values.min())} to {clock.text(clock.values.max())}"
