"""A user's tables and device exports as records. Only the columns that are needed are read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from stochflow.deconvolution import units
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.privacy import Wearers
from stochflow.deconvolution.settings import Reading
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.labels import group_names
from stochflow.runtime.reading.table import Table, read_table
from stochflow.runtime.reading.times import DAY, times
from stochflow.runtime.reading.values import readings, texts
from stochflow.runtime.reading.zones import NAME_THE_ZONE, clock_set_back

UNIT = r"(\s*[(\[].*|[\W_]+(s|sec|seconds|min|minutes|h|hr|hours|d|days|m?g.dl)\W*)?"
SCRAM, SKYN = r"tac level", r"tac[\W_]+[uµμ]g.l.*"
USUAL_NAMES = {
    "episode": [r"episode([\W_]?(id|name))?"],
    "time": [r"(device[\W_])?(date[\W_]?time|timestamp)", f"(time|t|hours|minutes|seconds){UNIT}"],
    "input": [f"(input|brac|bac){UNIT}"],
    "output": [f"(output|tac){UNIT}", SCRAM, SKYN],
    "temperature": [r"temperature[\W_]+c\W*"],
}
KEEPS_APART = r"device[\W_]?id|e-?mail"
SKYN_NOISE = 2.5  # µg/L: how far a sober wrist's readings wander
FEWEST_READINGS = 4


@dataclass(frozen=True)
class Record:
    name: str
    place: str
    """For messages."""
    is_episode: bool
    inputs: Series
    outputs: Series
    is_off: Array
    stratum: str
    origin: float | None
    """Where the times were dates: time zero, in seconds since 1970."""
    units: dict[str, str | None]
    """Of the time, the input and the output."""
    least_noise: float

    def converted(self, wanted: dict[str, str | None]) -> "Record":
        pace = (
            units.HOURS[self.units["time"] or wanted["time"] or "h"]
            / units.HOURS[wanted["time"] or "h"]
        )
        inputs, outputs = (
            Series(
                pace * own.times,
                own.values
                * (
                    len(own)
                    and units.conversion(f"{self.place}: the {key}", self.units[key], wanted[key])
                ),
            )
            for key, own in (("input", self.inputs), ("output", self.outputs))
        )
        return replace(self, inputs=inputs, outputs=outputs, units=wanted)


def read_records(paths: Sequence[Path], settings: Reading) -> list[Record]:
    return [record for _, records in read_sheets(paths, settings) for record in records]


def read_sheets(paths: Sequence[Path], settings: Reading) -> Iterator[tuple["Sheet", list[Record]]]:
    """A file at a time. Email addresses are replaced, in names and in messages."""
    names: set[str] = set()
    anonymous, stems = Wearers().anonymous, Counter(path.stem for path in paths)
    try:
        for path in paths:
            label = str(path.with_suffix("")) if stems[path.stem] > 1 else path.stem
            sheet, records = Sheet(read_table(path, settings), settings), []
            for record in sheet.records(label):
                _check(record)
                labels = {
                    key: anonymous(getattr(record, key)) for key in ("name", "place", "stratum")
                }
                if labels["name"] in names:
                    raise InputError(
                        f"{record.place} has the name of one in an earlier file; rename it, or "
                        "list each file once"
                    )
                names.add(labels["name"])
                records.append(replace(record, **labels))  # type: ignore[arg-type]
            yield sheet, records
    except InputError as error:
        raise InputError(anonymous(str(error))) from None


def _column(table: Table, role: str, settings: Reading) -> str | None:
    # Signals may lack the training's input or temperature.
    wanted = getattr(settings.columns, role)
    if wanted and (role in ("episode", "time", "output") or _has_column(table, wanted)):
        return table.name(wanted)
    for pattern in USUAL_NAMES[role]:
        for name in table.columns:
            if re.fullmatch(pattern, name, re.IGNORECASE):
                return name
    if role in ("time", "output"):
        listed = ", ".join(f"'{name}'" for name in list(table.columns)[:12])
        raise InputError(
            f"{table.path} has no column '{role}'; say which of {listed} it is, as `columns: "
            f"{{{role}: …}}`"
        )
    return None


def _has_column(table: Table, wanted: str | None) -> bool:
    return (wanted or "").strip().lower() in map(str.lower, table.columns)


class Sheet:
    """The columns of one table that hold its records."""

    def __init__(self, table: Table, settings: Reading) -> None:
        self.names = names = {role: _column(table, role, settings) for role in USUAL_NAMES}
        time, output = names["time"] or "", names["output"] or ""
        self.is_skyn, self.is_scram = (
            bool(re.fullmatch(each, output, re.I)) for each in (SKYN, SCRAM)
        )
        if (self.is_skyn or self.is_scram) and settings.day_first is None:
            table = replace(table, format=table.format.model_copy(update={"day_first": False}))
        self.table, self.settings = table, settings
        self.clock = times(table, time)
        self.inputs, self.outputs = self._numbers(names["input"]), self._numbers(output)
        knows_warmth = self.is_skyn or settings.columns.temperature
        self.is_off = (
            self._numbers(names["temperature"] if knows_warmth else None) < settings.worn_above
        )
        self.strata = pd.Series(self._numbers(None), dtype="str")
        if _has_column(table, settings.strata):
            self.strata = group_names(table, table.name(settings.strata or ""))
        has_reading = ~(np.isnan(self.inputs) & np.isnan(self.outputs))
        if (is_lost := has_reading & np.isnan(self.clock.values)).any():
            raise table.fault(
                time, int(is_lost.argmax()), "is no time; fill it in or delete the row"
            )

    def _numbers(self, name: str | None) -> Array:
        return readings(self.table, name) if name else np.full(len(self.table), np.nan)

    @property
    def units(self) -> dict[str, str | None]:
        settings, names = self.settings, {role: name or "" for role, name in self.names.items()}
        found = {
            "time": units.time_unit_in(f"{names['time']} {self.table.unit(names['time'])}")
            or settings.time_unit
        }
        for role, stated in ("input", settings.input_units), ("output", settings.output_units):
            own = self.table.unit(names[role]).strip("-") or stated or ""
            found[role] = units.tidy(names[role]) or units.tidy(own) or own or None
        if self.clock.has_dates or self.clock.is_time_of_day:
            found["time"] = "h"
        return found | ({"output": units.BREATH} if self.is_scram else {})

    def records(self, label: str) -> Iterator[Record]:
        is_episode = bool(self.names["episode"])
        try:
            is_wanted = self.clock.within(self.settings.windows)
        except InputError as error:
            raise InputError(f"{self.table.path}, which `windows` cuts too: {error}") from None
        if not is_wanted.any():
            raise InputError(f"{self.table.path} has no reading within the `windows`; correct them")
        for key, rows in _groups(self.table, self.names["episode"]).items():
            name, place = f"{label} {key}".strip(), f"{self.table.path} {key}".strip()
            if is_episode:
                name, place = key, f"{self.table.path}, episode {key}"
            if is_wanted[rows].any():
                yield self._record(name, place, rows[is_wanted[rows]])

    def _record(self, name: str, place: str, rows: Array) -> Record:
        strata, moments = self.strata.iloc[rows].dropna().unique(), self.clock.values[rows]
        if len(strata) > 1:
            raise InputError(f"{place} has several values of '{self.settings.strata}'; give it one")
        if self.clock.is_time_of_day:
            moments = moments + DAY * np.cumsum(
                np.diff(pd.Series(moments).ffill(), prepend=np.nan) < -DAY / 2
            )
        is_local = self.clock.has_dates and not (self.clock.has_zone or self.clock.zone)
        if is_local and (turn := clock_set_back(moments)):
            problem = f"follows a clock change; {NAME_THE_ZONE}"
            raise self.table.fault(self.names["time"] or "", rows[turn], problem)
        order = np.argsort(moments, kind="stable")
        rows, moments = rows[order], moments[order]
        has_input, has_output = ~np.isnan(self.inputs[rows]), ~np.isnan(self.outputs[rows])
        if self.is_skyn or self.is_scram:  # overlapping downloads repeat readings
            has_output[1:] &= (np.diff(moments) != 0) | (np.diff(self.outputs[rows]) != 0)
        origin = float(moments[has_output.argmax()]) if self.clock.has_dates else None
        if self.clock.has_dates or self.clock.is_time_of_day:
            moments = (moments - (origin or 0)) / 3600
        return Record(
            name,
            place,
            bool(self.names["episode"]),
            Series(moments, self.inputs[rows])[has_input],
            Series(moments, self.outputs[rows])[has_output],
            self.is_off[rows][has_output],
            str(strata[0]) if len(strata) else "",
            origin,
            self.units,
            SKYN_NOISE * self.is_skyn,
        )


def _groups(table: Table, episode: str | None) -> dict[str, Array]:
    """The rows of each episode or, without such a column, of each device and wearer."""
    if episode:
        keys = group_names(table, episode).ffill()  # sheets name a group of rows once
        if keys.isna().any():
            raise table.fault(episode, 0, "names no episode; fill it in")
    else:
        parts = [
            texts(table, name).ffill().bfill()
            for name in table.columns
            if re.fullmatch(KEEPS_APART, name, re.IGNORECASE)
        ]
        keys = sum(
            (part + " " for part in parts if part.nunique() > 1),
            pd.Series([""] * len(table), dtype="str"),
        )
    return {
        str(key).strip(): np.asarray(rows)
        for key, rows in keys.groupby(keys, sort=False).indices.items()
    }


def _check(record: Record) -> None:
    times = record.outputs.times
    looks_dated = len(times) > 1 and 36_500 < times[0] < 55_000 and record.outputs.spacing < 0.05
    if looks_dated and record.units["time"] is None:
        raise InputError(
            f"{record.place} has times such as {times[0]:.3f}, which look like a spreadsheet's "
            "dates; set `time_unit: d` if they are, or else `time_unit: h`"
        )
    if len(record.outputs) < FEWEST_READINGS:
        count = f"only {len(record.outputs)}" if len(record.outputs) else "no"
        raise InputError(
            f"{record.place} has {count} readings of the output; add some, or delete it"
        )
    for series in record.inputs, record.outputs:
        if (is_repeated := np.diff(series.times) == 0).any():
            time = series.times[is_repeated.argmax()]
            shown = (
                f"{time:g}"
                if record.origin is None
                else pd.Timestamp(round(record.origin + 3600 * time), unit="s")
            )
            raise InputError(
                f"{record.place} has repeated times, the first at {shown}; keep one reading of "
                "each, or tell episodes apart in an `episode` column"
            )
