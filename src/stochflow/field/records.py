"""A user's file as a record: readings by time and sensor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from stochflow.errors import InputError
from stochflow.field.methods.segments import usual_step
from stochflow.field.settings import Preprocessing
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading import labels, values
from stochflow.runtime.reading.limits import MOST_CELLS
from stochflow.runtime.reading.names import find_name
from stochflow.runtime.reading.table import Table, read_table
from stochflow.runtime.reading.times import Clock, times

MOST_SPARSE = 1000  # cells of a long table's wide form, for each of its rows
NEVER_TOGETHER = (
    "the sensors are seldom all read at the same time; round the times to a common step, or "
    "choose fewer `columns`"
)


@dataclass(frozen=True)
class Record:
    table: Table
    sensors: list[str]
    readings: Array
    """A row per time and a column per sensor, with NaN for the missing."""
    clock: Clock | None
    rows: Array
    """Where each row of readings is in the table."""
    ignored: dict[str, str]
    """Columns that were not taken for sensors, and why."""

    @property
    def times(self) -> Array:
        return self.clock.values if self.clock else self.rows.astype(float)

    @cached_property
    def step(self) -> float:
        return usual_step(self.times)

    @property
    def unit(self) -> str | None:
        """That which the file gives for all the sensors."""
        units = {self.table.unit(name) for name in self.sensors}
        return (units.pop() or None) if len(units) == 1 else None

    def place(self, row: int) -> str:
        if self.clock and not np.isnan(self.times[row]):
            return self.clock.text(self.times[row])
        return self.table.place(self.rows[row])

    def reordered(self, order: Array) -> "Record":
        clock = self.clock and replace(self.clock, values=self.times[order])
        return replace(self, readings=self.readings[order], clock=clock, rows=self.rows[order])


def read_records(paths: Sequence[Path], settings: Preprocessing) -> list[Record]:
    """Several files are independent records of the first one's sensors."""
    first = _read_record(paths[0], settings, settings.columns)
    records = [first, *(_read_record(path, settings, first.sensors) for path in paths[1:])]
    for one, other in combinations(records, 2):
        _check_pair(one, other, settings.segment)
    return records


def _check_pair(one: Record, other: Record, segment: int) -> None:
    files = f"{one.table.path} and {other.table.path}"
    if segment > 1 and not np.isclose(one.step, other.step, rtol=0.1) and one.step and other.step:
        raise InputError(
            f"{files} have time steps of {one.step:g} and {other.step:g}, so their segments "
            "differ in length; resample one, or give each its own study"
        )
    _, here, there = np.intersect1d(one.times, other.times, return_indices=True)
    if len(here) > 2 and np.array_equal(one.readings[here], other.readings[there], equal_nan=True):
        raise InputError(
            f"{files} share {len(here):,} rows, which would count twice; remove them from one"
        )


def _read_record(path: Path, settings: Preprocessing, sensors: Sequence[str] | None) -> Record:
    """With the given sensors, or all that the file has."""
    asked = [*(settings.columns or []), *filter(None, [settings.sensor, settings.value])]
    table = read_table(path, settings, settings.time, asked)
    time = settings.time and table.name(settings.time)
    clock = times(table, time) if time else None
    if clock and settings.sensor:
        return _from_long(table, clock, settings, sensors)
    labels.refuse_summary_row(table)
    if settings.segment > 1 and not time:
        _refuse_unused_times(table)
    wanted, ignored = (
        (sensors or settings.columns, {})
        if settings.columns
        else _find_sensors(table, time, sensors)
    )
    names = list(dict.fromkeys(name for each in wanted for name in _columns(table, each)))
    readings = np.empty((len(table), len(names)), order="F")
    for place, name in enumerate(names):
        readings[:, place] = values.readings(table, name)
    record = Record(table, names, readings, clock, np.arange(len(table)), ignored)
    return _in_time_order(record) if clock else record


def _columns(table: Table, wanted: str) -> list[str]:
    """One, or those of a NetCDF variable that are not masked throughout, as land is in the sea."""
    if wanted in table.columns:
        return [wanted]
    name = find_name(wanted, table.variables | table.columns, f"{table.path} has no column")
    names = table.variables.get(name, [name])
    return [k for k in names if labels.why_not_readings(table, k) != labels.IS_EMPTY] or names


def _find_sensors(
    table: Table, time: str | None, earlier: Sequence[str] | None
) -> tuple[Sequence[str], dict[str, str]]:
    """The columns of readings, or an earlier file's sensors, and why the others are left out."""
    reasons = {name: labels.why_not_readings(table, name) for name in table.columns if name != time}
    ignored = {name: reason for name, reason in reasons.items() if reason}
    found = [name for name in reasons if name not in ignored]
    if not found:
        raise InputError(f"{table.path} has no column of readings; name them under `columns`")
    sensors = earlier or found
    return sensors, ignored | _beyond(found, sensors)


def _refuse_unused_times(table: Table) -> None:
    for name in table.columns:
        if labels.why_not_readings(table, name) == labels.HOLDS_TIMES:
            raise InputError(
                f"{table.path}: without its times, segments could span gaps; add `time: {name}`"
            )


def _beyond(found: Sequence[str], sensors: Sequence[str]) -> dict[str, str]:
    taken = {name.casefold() for name in sensors}
    return {name: "is not in the first file" for name in found if name.casefold() not in taken}


def _in_time_order(record: Record) -> Record:
    """Rows that repeat whole count once. If times still repeat, a clock was set back: then the
    file's order stands, and the jump ends a segment like any gap."""
    if np.all(record.times[1:] > record.times[:-1]):
        return record
    repeated = pd.Series(record.times).duplicated(keep=False).to_numpy() & ~np.isnan(record.times)
    rows = np.flatnonzero(repeated)
    copies = rows[
        pd.DataFrame(np.column_stack([record.times[rows], record.readings[rows]])).duplicated()
    ]
    kept = np.delete(np.arange(len(repeated)), copies)
    known = record.times[kept][~np.isnan(record.times[kept])]
    distinct = len(np.unique(known))
    if distinct == len(known):
        return record.reordered(kept[np.argsort(record.times[kept], kind="stable")])
    directions = np.sign(np.diff(known))
    if distinct < 0.7 * len(known):
        raise InputError(
            f"{record.table.path} has several rows for most times; if it is a long table, name its "
            "columns under `sensor` and `value`, and otherwise give the times in full"
        )
    return record.reordered(kept if directions.sum() >= 0 else kept[::-1])


def _from_long(
    table: Table, clock: Clock, settings: Preprocessing, sensors: Sequence[str] | None
) -> Record:
    sensor, value = table.name(settings.sensor or ""), table.name(settings.value or "")
    frame = pd.DataFrame(
        {
            "time": clock.values,
            "sensor": labels.group_names(table, sensor),
            "value": values.literal_numbers(table, value),
        }
    )
    frame = frame.dropna(subset=["time", "sensor"]).drop_duplicates()
    present = sorted(frame["sensor"].unique(), key=_natural)
    names = [find_name(name, present, f"{table.path} has no sensor") for name in sensors or present]
    frame = frame[frame["sensor"].isin(names)]
    if (repeated := frame.duplicated(["time", "sensor"])).any():
        problem = "has a second reading at this time; delete one, or give the times with their zone"
        raise table.fault(sensor, frame.index[repeated][0], problem)
    if frame.empty:
        raise InputError(
            f"{table.path} has no row with a time and a sensor; check `time` and `sensor`"
        )
    if frame["time"].nunique() * len(names) > min(MOST_CELLS, MOST_SPARSE * len(frame)):
        raise InputError(f"{table.path}: {NEVER_TOGETHER}")
    wide = frame.pivot(index="time", columns="sensor", values="value").sort_index()[
        list(dict.fromkeys(names))
    ]
    if len(frame) < 0.6 * wide.size and wide.dropna().empty:
        raise InputError(f"{table.path}: {NEVER_TOGETHER}")
    rows = frame.index.to_series().groupby(frame["time"]).min().to_numpy()
    return Record(
        table,
        list(wide.columns),
        np.column_stack([values.without_fills(table, own) for own in wide.to_numpy().T]),
        replace(clock, values=wide.index.to_numpy()),
        rows,
        {} if settings.columns else _beyond(present, names),
    )


def _natural(name: str) -> list[str | float]:
    """Sorts 2 before 10, so that the result does not depend on the order of the rows."""
    pieces = re.split(r"(\d+(?:\.\d+)?)", name)
    return [float(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
