"""Times from a table's column."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.table import Table
from stochflow.runtime.reading.values import numbers, parse, texts

ZONE = r":\d\d(\.\d+)? ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)$"
COMPACT_DATES = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by their number of digits
DAY = 86400


@dataclass(frozen=True)
class Clock:
    """Times as numbers: seconds since 1970 for dates, and otherwise as given."""

    values: Array
    has_dates: bool
    has_zone: bool = False

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "no time"
        return str(pd.Timestamp(value, unit="s").round("us")) if self.has_dates else f"{value:.12g}"

    def within(self, windows: Sequence[tuple[str, str]] | None) -> Array:
        """Whether each time is in one of a config's windows, if it has any."""
        if not windows:
            return np.ones(len(self.values), dtype=bool)
        firsts, lasts = np.transpose([self.window(*window) for window in windows])[..., None]
        return np.asarray(np.any((self.values >= firsts) & (self.values <= lasts), axis=0))

    def window(self, first: str, last: str) -> tuple[float, float]:
        """A window from the config, on this clock. A last day without a time is included whole."""
        whole_day = self.has_dates and ":" not in last
        start, stop = self._time(first), self._time(last) + whole_day * (DAY - 1e-6)
        if stop < start:
            raise InputError(f"the window from {first} to {last} ends before it starts; swap them")
        return start, stop

    def _time(self, moment: str) -> float:
        if self.has_dates and self.has_zone != bool(re.search(ZONE, moment)):
            remedy = "add one, like +01:00" if self.has_zone else "remove it"
            raise InputError(
                f"only one of the file's times and '{moment}' in `windows` has a zone; {remedy}"
            )
        try:
            return float(
                _seconds(pd.Series([moment]), "ISO8601", "raise")[0] if self.has_dates else moment
            )
        except ValueError:
            example = self.text(np.nanmin(self.values))
            raise InputError(
                f"'{moment}' in `windows` is not a time; write it like {example}"
            ) from None


def times(table: Table, name: str) -> Clock:
    """Times with a zone are turned into UTC."""
    column = table.columns[name]
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return Clock(
            _seconds(column.to_pandas(), None), True, bool(getattr(column.type, "tz", None))
        )
    values, is_text = parse(table, name)
    if is_text.sum() <= np.isfinite(values).sum():
        return _from_numbers(numbers(table, name))
    text = texts(table, name)
    if text.dropna().str.fullmatch(r"\d+:\d\d(:\d\d(\.\d+)?)?").all():
        full = text.where(text.str.count(":") == 2, text + ":00")
        return Clock(pd.to_timedelta(full).dt.total_seconds().to_numpy(), has_dates=False)

    has_time = text.str.contains(":")
    example = text[has_time if has_time.any() else text.notna()].iloc[0]
    # Spreadsheets write midnight as the date alone.
    readings = [
        np.fmax(_seconds(text, form), _seconds(text.mask(has_time), re.sub(" %[HI].*", "", form)))
        for form in _formats(example, table.format.day_first)
    ]
    failures = [np.isnan(reading) & text.notna().to_numpy() for reading in readings]
    whole = [
        reading for reading, failed in zip(readings, failures, strict=True) if not failed.any()
    ]
    if not whole:
        row = int(min(failures, key=np.count_nonzero).argmax())
        raise table.fault(
            name,
            row,
            "is not a time like the others; write it as 2024-01-31 13:00, or delete the row",
        )
    if not np.array_equal(whole[0], whole[-1], equal_nan=True):
        problem = (
            "could have the day or the month first; set `day_first: true` or `day_first: false`"
        )
        raise table.fault(name, int(np.argmax(np.abs(whole[0] - whole[-1]) > 0)), problem)
    return Clock(whole[0], True, bool(re.search(ZONE, example)))


def _from_numbers(values: Array) -> Clock:
    """Plain numbers, unless all are dates such as 20240131."""
    known = ~np.isnan(values)
    if known.any() and np.all(values[known] % 1 == 0):
        digits = pd.Series(values).astype("Int64").astype("str")
        first = str(digits[known].iloc[0])
        if (form := COMPACT_DATES.get(len(first))) and first[:2] in ("18", "19", "20"):
            seconds = _seconds(digits, form)
            if not np.isnan(seconds[known]).any():
                return Clock(seconds, has_dates=True)
    return Clock(values, has_dates=False)


def _formats(example: str, day_first: bool | None) -> list[str]:
    if re.match(r"\d{4}\D", example):
        return ["ISO8601" if example[4] == "-" else guess_datetime_format(example) or "ISO8601"]
    short_year = re.fullmatch(r"(\d\d?\D\d\d?\D)(\d\d)(\s.*)?", example)
    if short_year:  # pandas guesses no format for these
        example = f"{short_year[1]}20{short_year[2]}{short_year[3] or ''}"
    # It also fails on 12 AM and on 1 PM, where the hour is not written as on a 24-hour clock.
    example = re.sub(r"\d+(:[\d:.]+ ?)[AP]M", r"11\1AM", example, flags=re.IGNORECASE)
    with warnings.catch_warnings(action="ignore"):  # pandas warns when it overrules the hint
        hints = [False, True] if day_first is None else [day_first]
        forms = [guess_datetime_format(example, dayfirst=hint) or "ISO8601" for hint in hints]
    return [form.replace("%Y", "%y") if short_year else form for form in forms]


def _seconds(column: "pd.Series[Any]", form: str | None, errors: Any = "coerce") -> Array:
    moments = pd.to_datetime(column, format=form, utc=True, errors=errors)
    return np.asarray((moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds(), dtype=float)
