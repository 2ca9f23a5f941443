"""What `stochflow check` says of a field study."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from stochflow.errors import listed
from stochflow.field.example import write_simulated
from stochflow.field.methods.bootstrap import check_replicates
from stochflow.field.methods.karhunen_loeve import karhunen_loeve
from stochflow.field.methods.selection import candidates
from stochflow.field.positions import check_weights, locate
from stochflow.field.preprocess import cut_records
from stochflow.field.records import Record, read_records
from stochflow.field.settings import Choice, FieldStudy, Reduction, Simulation
from stochflow.runtime.blocks import check_table_size
from stochflow.runtime.describing import describe_table, hand_on, keys_of, span
from stochflow.runtime.step import Step
from stochflow.runtime.tables import parts
from stochflow.runtime.words import counted


def describe(study: FieldStudy, step: Step) -> Iterator[str]:
    paths = study.user_files
    if isinstance(study.data, Simulation):
        simulated = step.cache / f"{study.data.table}.parquet"
        write_simulated(simulated, study.data, step)
        paths = parts(simulated)
    records = read_records(paths, study)
    for record in records:
        yield from _describe_record(record, study)
    found, left_out = cut_records(records, study), Counter[str]()
    for run in found.excluded:
        left_out[run["reason"]] += run["rows"]
    yield from (f"{counted(rows, 'row')} left out: {why}" for why, rows in left_out.items())
    steps = f" ({counted(len(found.sensors), 'sensor')} × {study.segment} steps)"
    yield (
        f"{counted(len(found.values), 'realization')} of {counted(len(found.points), 'point')}"
        f"{steps * (study.segment > 1)}; detrend: {study.detrend}; draws: {study.draws:,}"
    )
    if study.density != "auto" or study.order or study.components:  # or it is chosen to fit
        modes = karhunen_loeve(found.values, **keys_of(step, Reduction).settings).count
        candidates(found.values.shape, modes, **keys_of(step, Choice).settings)
        yield f"{counted(modes, 'mode')}; density: {study.density}; order: {study.order or 'auto'}"
    if study.interpolate:
        located = locate(found.sensors, study)[0]
        check_weights(len(found.points), len(study.interpolate) * study.segment)
        yield f"interpolates {listed(study.interpolate)} from {counted(len(located), 'sensor')}"
    check_table_size(study.draws, len(found.points))
    if study.intervals == "bootstrap":
        check_replicates(study.replicates, len(found.points))
    hand_on(step, found.points, found.values[:2], study.draws)


def _describe_record(record: Record, study: FieldStudy) -> Iterator[str]:
    table, clock, sensors = record.table, record.clock, counted(len(record.sensors), "sensor")
    keys = {"time": study.time, "sensors' names": study.sensor, "readings": study.value}
    uses = {table.name(column): use for use, column in keys.items() if column}
    if not study.sensor:
        uses |= dict.fromkeys(record.sensors, sensors)
    yield from describe_table(table, uses, record.ignored, "simulated" * (not study.user_files))
    if study.sensor:
        yield f"  {sensors}: " + listed(record.sensors, quote="'")
    if clock and not np.isnan(record.times).all():
        first, last = (clock.text(end(record.times)) for end in (np.nanmin, np.nanmax))
        unit = " s" * clock.has_dates
        yield f"  times: {first} to {last}{' UTC' * clock.has_zone}, every {record.step:.8g}{unit}"
    units = study.units or record.unit
    yield f"  values{f' in {units}' * bool(units)}: {span(record.readings)}"
