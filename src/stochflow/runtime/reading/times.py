"""Times from a table's column."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.cells import DATE, TIME_OF_DAY
from stochflow.runtime.reading.table import Table
from stochflow.runtime.reading.values import is_numeric, numbers, parse, texts
from stochflow.runtime.reading.zones import to_utc, without_zone_names

ZONE = r":\d\d(?:\.\d+)?(?: ?[AP]M)? ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)$"
COMPACT_DATES = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by their number of digits
DAY = 86400
PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


@dataclass(frozen=True)
class Clock:
    """Times as numbers: seconds since 1970 for dates, and otherwise as given."""

    values: Array
    has_dates: bool
    has_zone: bool = False
    zone: str | None = None
    """Of local times, in which the config's are given too."""
    is_time_of_day: bool = False
    """Whether the values are seconds from a midnight without a date."""

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "no time"
        if not self.has_dates:
            return f"{value:.12g}"
        moment = pd.Timestamp(round(value * 1e6), unit="us")
        return str(moment.tz_localize("UTC").tz_convert(self.zone) if self.zone else moment)

    def within(self, windows: Sequence[tuple[str, str]] | None) -> Array:
        """Whether each time is in one of a config's windows, if it has any."""
        is_within = np.full(len(self.values), not windows)
        for first, last in (self.window(*window) for window in windows or []):
            is_within |= (self.values >= first) & (self.values <= last)
        return is_within

    def window(self, first: str, last: str) -> tuple[float, float]:
        """A window from the config, on this clock. A last day without a time is included whole."""
        whole_day = self.has_dates and ":" not in last
        start, stop = self._time(first), self._time(last) + whole_day * (DAY - 1e-6)
        if stop < start:
            raise InputError(f"the window from {first} to {last} ends before it starts; swap them")
        return start, stop

    def _time(self, moment: str) -> float:
        has_zone = bool(re.search(ZONE, moment))
        if self.has_dates and not self.zone and self.has_zone != has_zone:
            remedy = "add one, like +01:00" if self.has_zone else "remove it"
            raise InputError(
                f"only one of the file's times and '{moment}' in `windows` has a zone; {remedy}"
            )
        try:
            if not self.has_dates:
                is_clock = self.is_time_of_day and TIME_OF_DAY.fullmatch(moment)
                return float(_seconds_of_day(pd.Series([moment]))[0] if is_clock else moment)
            found = pd.to_datetime(moment, format="ISO8601")
            if self.zone and not has_zone:
                found = found.tz_localize(self.zone, ambiguous=True, nonexistent="shift_forward")
            return found.timestamp()
        except ValueError:
            example = self.text(np.nanmin(self.values))
            raise InputError(
                f"'{moment}' in `windows` is not a time; write it like {example}"
            ) from None


def times(table: Table, name: str) -> Clock:
    """Times with a zone, their own or `time_zone`, are turned into UTC."""
    clock = _as_given(table, name)
    if clock.is_time_of_day and (dates := _dates_beside(table, name)):
        clock = Clock(dates.values // DAY * DAY + clock.values, has_dates=True)
    if (zone := table.format.time_zone) and clock.has_dates and not clock.has_zone:
        return Clock(to_utc(table, name, clock.values, zone), has_dates=True, zone=zone)
    return clock


def _dates_beside(table: Table, name: str) -> Clock | None:
    """For times of day: the column named `date`, or the one before if that holds dates."""
    names = list(table.columns)
    named = [each for each in names if each.casefold() == "date" and each != name]
    before = names[: names.index(name)][-1:]
    dated = named or [each for each in before if DATE.match(str(table.columns[each][0]))]
    clock = _as_given(table, dated[0]) if dated else None
    return clock if clock and clock.has_dates else None


def _as_given(table: Table, name: str) -> Clock:
    column = table.columns[name]
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("s"))
    if pa.types.is_timestamp(column.type) or pa.types.is_duration(column.type):
        ticks, per_second = np.asarray(column.cast(pa.int64())), PER_SECOND[column.type.unit]
        is_dated = pa.types.is_timestamp(column.type)
        has_zone = is_dated and bool(column.type.tz)
        # In two parts, since a double cannot hold the nanoseconds since 1970.
        seconds = ticks // per_second + ticks % per_second / per_second if per_second > 1 else ticks
        return Clock(seconds.astype(float), is_dated, has_zone, is_time_of_day=not is_dated)
    if is_numeric(column) or not _is_text(table, name):
        return _from_numbers(numbers(table, name))
    text = texts(table, name).str.replace(r"\s+", " ", regex=True)
    if text.dropna().str.fullmatch(TIME_OF_DAY.pattern).all():
        return Clock(_seconds_of_day(text), has_dates=False, is_time_of_day=True)
    return _from_dates(table, name, without_zone_names(table, name, text))


def _is_text(table: Table, name: str) -> bool:
    values, is_text = parse(table, name)
    return bool(is_text.sum() > np.isfinite(values).sum())


def _seconds_of_day(text: "pd.Series[str]") -> Array:
    parts = text.str.replace(",", ".").str.upper().str.extract(TIME_OF_DAY.pattern)
    hours, minutes, seconds = (parts[k].astype(float) for k in range(3))
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * (parts[3] == "PM"))
    return np.asarray(3600 * hours + 60 * minutes + seconds.fillna(0))


def _from_dates(table: Table, name: str, text: "pd.Series[str]") -> Clock:
    text = text.str.replace(r"(:\d\d),(\d)", r"\1.\2", regex=True)
    has_time, has_zone = text.str.contains(":"), text.str.contains(ZONE)
    if has_zone.any() and (is_bare := text.notna() & ~has_zone).any():
        raise table.fault(name, int(is_bare.argmax()), "has no zone, unlike the others; add it")
    example = text[has_time if has_time.any() else text.notna()].iloc[0]
    readings = [_in_form(text, form) for form in _formats(example, table.format.day_first)]
    failures = [np.isnan(reading) & text.notna().to_numpy() for reading in readings]
    whole = [
        reading for reading, failed in zip(readings, failures, strict=True) if not failed.any()
    ]
    if not whole:
        row = int(min(failures, key=np.count_nonzero).argmax())
        problem = "is not a time like the others; write it as 2024-01-31 13:00, or delete the row"
        raise table.fault(name, row, problem)
    if not np.array_equal(whole[0], whole[-1], equal_nan=True):
        problem = (
            "could have the day or the month first; set `day_first: true` or `day_first: false`"
        )
        raise table.fault(name, int(np.argmax(np.abs(whole[0] - whole[-1]) > 0)), problem)
    return Clock(whole[0], True, bool(has_zone.any()))


def _in_form(text: "pd.Series[str]", form: str) -> Array:
    """Exports leave out a fraction or seconds that are zero, and write midnight as the date."""
    minutes = re.sub(r":%S(\.%f)?", "", form)
    finer = [minutes.replace("%M", f"%M{part}") for part in (":%S", ":%S.%f")]
    seconds = np.full(len(text), np.nan)
    for each in dict.fromkeys([form, minutes, *finer, re.sub(",? %[HI].*", "", form)]):
        is_left = np.isnan(seconds)
        seconds[is_left] = _seconds(text[is_left], each)
    return seconds


def _from_numbers(values: Array) -> Clock:
    """Plain numbers, unless all are dates such as 20240131."""
    known = ~np.isnan(values)
    first = f"{values[known.argmax()]:.0f}"
    form = COMPACT_DATES.get(len(first))
    if form and first[:2] in ("18", "19", "20") and np.all(values[known] % 1 == 0):
        seconds = _seconds(pd.Series(values).astype("Int64").astype("str"), form)
        if not np.isnan(seconds[known]).any():
            return Clock(seconds, has_dates=True)
    return Clock(values, has_dates=False)


def _formats(example: str, day_first: bool | None) -> list[str]:
    if re.match(r"\d{4}\D", example):
        day_first = False
        if re.fullmatch(r"\d{4}-[\dTZ :.+-]+", example):
            return ["ISO8601"]
    short_year = re.fullmatch(r"(\d\d?\D(?:\d\d?|[A-Za-z]{3})\D)(\d\d)(,?\s.*)?", example)
    if short_year:  # pandas guesses no format for these
        example = f"{short_year[1]}20{short_year[2]}{short_year[3] or ''}"
    # It also fails on 12 AM and on 1 PM, where the hour is not written as on a 24-hour clock.
    example = re.sub(r"\d+(:[\d:.]+ ?)[AP]M", r"11\1AM", example, flags=re.IGNORECASE)
    with warnings.catch_warnings(action="ignore"):  # pandas warns when it overrules the hint
        hints = [False, True] if day_first is None else [day_first]
        forms = [guess_datetime_format(example, dayfirst=hint) or "ISO8601" for hint in hints]
    return [form.replace("%Y", "%y") if short_year else form for form in dict.fromkeys(forms)]


def _seconds(column: "pd.Series[str]", form: str) -> Array:
    moments = pd.to_datetime(column, format=form, utc=True, errors="coerce")
    return np.asarray(
        (moments - pd.Timestamp("1970-01-01", tz="UTC")).dt.total_seconds(), dtype=float
    )
