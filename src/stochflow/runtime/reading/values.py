"""Numbers and times from a table's columns."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.table import Table

MISSING = ["", "-", "--", "?", ".", "na", "n/a", "nan", "-nan", "nat", "null", "none", "missing"]
SPREADSHEET_ERRORS = ["#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"]
FILL_SIZES = [
    99,
    99.9,
    99.99,
    999,
    999.9,
    999.99,
    6999,
    7999,
    9999,
    9999.9,
    99999,
    999999,
    32767,
    32768,
]
LARGEST_READING = 1e30  # NetCDF and MATLAB exports fill gaps with 9.97e36, 1e35 and the like
TIME_NAME = re.compile(r"(year|date|time|datetime|timestamp|doy)( ?[(\[].*|_s|_ms)?", re.IGNORECASE)
LABEL_NAME = re.compile(
    r"(.*[ _.-])?(id|index)|__index_level_\d+__|#|no\.?|nr\.?|number|row|record|run|sample|"
    r"specimen|realization|yr|month|day|hour|minute",
    re.IGNORECASE,
)


def is_numeric(column: Any) -> bool:
    kind = column.type
    return bool(
        pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)
    )


def texts(table: Table, name: str) -> "pd.Series[str]":
    """A column as tidy text, with NaN for the missing."""
    column = table.columns[name]
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        raise InputError(
            f"{table.path}, column '{name}' holds {column.type}; leave it out with `columns`"
        )
    text = pd.Series(column.cast(pa.string()), dtype="str").str.strip()
    absent = [
        *MISSING,
        *SPREADSHEET_ERRORS,
        *(value.lower() for value in table.format.missing or []),
    ]
    return text.mask(text.str.lower().isin(absent))


def _parsed(table: Table, name: str) -> tuple[Array, Array]:
    """A column's numbers, and which of its cells hold something else."""
    column = table.columns[name]
    if is_numeric(column):
        values = column.cast(pa.float64(), safe=False).to_numpy()
        return values, np.zeros(len(values), dtype=bool)
    text = texts(table, name).str.normalize("NFKC").str.replace("−", "-")
    if _has_decimal_commas(table, name, text):
        text = text.str.replace(r"\.(\d{3})", r"\1", regex=True).str.replace(",", ".")
    elif table.format.decimal == ".":
        text = text.str.replace(r"(\d),(\d{3})\b", r"\1\2", regex=True)
    valid = text.str.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
    return text.where(valid).astype(float).to_numpy(), (text.notna() & ~valid).to_numpy()


def _has_decimal_commas(table: Table, name: str, text: "pd.Series[str]") -> bool:
    if table.format.decimal:
        return table.format.decimal == ","
    with_comma = text.str.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
    if not with_comma.any() or text.str.fullmatch(r"[-+]?\d*\.\d+").any():
        return False
    could_be_thousands = text[with_comma].str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all()
    if could_be_thousands and not (table.layout and table.layout.separator == ";"):
        problem = 'could have a decimal or a thousands comma; set `decimal: ","` or `decimal: "."`'
        raise table.fault(name, int(with_comma.argmax()), problem)
    return True


def numbers(table: Table, name: str) -> Array:
    """A column of readings, with NaN for the missing."""
    values, is_text = _parsed(table, name)
    if is_text.any():
        problem = "is not a number; correct it, list it under `missing`, or choose other `columns`"
        raise table.fault(name, int(is_text.argmax()), problem)
    if np.isinf(values).any():
        raise table.fault(
            name, int(np.isinf(values).argmax()), "is not finite; correct or clear it"
        )
    absent = _fill_values(values)
    for value in table.format.missing or []:
        with suppress(ValueError):
            absent |= values == float(value)
    return np.where(absent, np.nan, values)


def _fill_values(values: Array) -> Array:
    """Loggers' stand-ins such as −999, where they lie far from the other readings."""
    huge = np.abs(values) >= LARGEST_READING
    suspect = huge | np.isin(np.abs(values), FILL_SIZES)
    others = values[~suspect & ~np.isnan(values)]
    if not others.size:
        return np.asarray(huge | (values <= -999))
    reach = 2 * np.ptp(others)
    beyond = (values < others.min() - reach) | (values > others.max() + reach)
    return np.asarray(suspect & (beyond | (values <= -99) & (others.min() >= 0)))


def why_not_readings(table: Table, name: str) -> str | None:
    """The reason, if a column that the user did not ask for holds no measurements."""
    if pa.types.is_temporal(table.columns[name].type) or TIME_NAME.fullmatch(name):
        return "holds times"
    values, is_text = _parsed(table, name)
    if np.isnan(values).all():
        if (
            is_text.any()
            and texts(table, name).dropna().str.fullmatch(r"[-+]?[\d.,]*\d[.,]\d+\s*\D*").all()
        ):
            return None  # numbers with a unit or a grouping mark: `numbers` will say so
        return "holds text" if is_text.any() else "is empty"
    if _fill_values(values).all():
        return "is empty"
    known = values[~np.isnan(values)]
    if is_text.any() or np.any(known != known.round()):
        return None
    if LABEL_NAME.fullmatch(name):
        return "labels the rows"
    steps = np.diff(known)
    return "counts the rows" if len(steps) > 1 and steps[0] and np.all(steps == steps[0]) else None


@dataclass(frozen=True)
class Clock:
    """Times as numbers: seconds since 1970 for dates, and otherwise as given."""

    values: Array
    has_dates: bool

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "no time"
        return str(pd.Timestamp(value, unit="s").round("us")) if self.has_dates else f"{value:.12g}"

    def of(self, moment: str) -> float:
        """A time from the config, on this clock."""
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
        return Clock(_seconds(column.to_pandas(), None), has_dates=True)
    values, is_text = _parsed(table, name)
    if is_text.sum() <= np.isfinite(values).sum():
        return Clock(numbers(table, name), has_dates=False)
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
    return Clock(whole[0], has_dates=True)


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
