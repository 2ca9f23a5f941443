"""Numbers from a table's columns."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.layout import DATE
from stochflow.runtime.reading.table import Table

MISSING = ["", "-", "--", "?", ".", "na", "n/a", "nan", "-nan", "nat", "null", "none", "missing"]
SPREADSHEET_ERRORS = ["#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"]
FILL_SIZES = [99, 99.9, 99.99, 888, 999, 999.9, 999.99, 6999, 7999, 8888, 9999, 9999.9]
FILL_SIZES += [32767, 32768, 99999, 999999]
LARGEST_READING = 1e30  # NetCDF and MATLAB exports fill gaps with 9.97e36, 1e35 and the like
HOLDS_TIMES = "holds times"
TIME_NAME = re.compile(r"(year|date|time|datetime|timestamp|doy)( ?[(\[].*|_s|_ms)?", re.IGNORECASE)
LABEL_NAME = re.compile(
    r"(.*[ _.-])?id|index|__index_level_\d+__|#|no\.?|nr\.?|number|row|record|run|sample|"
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
    text = pd.Series(column.cast(pa.string()), dtype="str").str.strip().str.normalize("NFC")
    absent = [
        *MISSING,
        *SPREADSHEET_ERRORS,
        *(value.lower() for value in table.format.missing or []),
    ]
    return text.mask(text.str.lower().isin(absent))


def parse(table: Table, name: str) -> tuple[Array, Array]:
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


def readings(table: Table, name: str) -> Array:
    """One sensor's column, with NaN for the missing and for fill values."""
    return without_fill_values(numbers(table, name))


def numbers(table: Table, name: str) -> Array:
    """A column, with NaN for the missing."""
    values, is_text = parse(table, name)
    if is_text.any():
        problem = "is not a number; correct it, or list it under `missing`"
        raise table.fault(name, int(is_text.argmax()), problem)
    if np.isinf(values).any():
        raise table.fault(
            name, int(np.isinf(values).argmax()), "is not finite; correct or clear it"
        )
    absent = np.zeros(len(values), dtype=bool)
    for value in table.format.missing or []:
        with suppress(ValueError):
            absent |= values == float(value)
    return np.where(absent, np.nan, values)


def without_fill_values(values: Array) -> Array:
    """Blank loggers' stand-ins such as −999. Each may also be a real reading, so it must stand
    apart from the others: by a tenth of its size if it is that negative, and otherwise by far."""
    absent = np.abs(values) >= LARGEST_READING
    suspect = np.isin(np.abs(values), FILL_SIZES)
    others = values[~suspect & ~absent & ~np.isnan(values)]
    reach = max(2 * np.ptp(others), np.abs(others).max()) if others.size else np.inf
    for value in np.unique(values[suspect]):
        gap = np.abs(others - value).min(initial=1e9)
        plainly = value <= -888 or (value < 0 and others.size and others.min() >= 0)
        if gap > (abs(value) / 10 if plainly else reach):
            absent |= values == value
    return np.where(absent, np.nan, values)


def why_not_readings(table: Table, name: str) -> str | None:
    """The reason, if a column that the user did not ask for holds no measurements."""
    if pa.types.is_temporal(table.columns[name].type) or TIME_NAME.fullmatch(name):
        return HOLDS_TIMES
    values, is_text = parse(table, name)
    if is_text.any() and DATE.match(str(table.columns[name][int(is_text.argmax())])):
        return HOLDS_TIMES if np.isnan(values).all() else None
    if np.isnan(values).all():
        if (
            is_text.any()
            and texts(table, name).dropna().str.fullmatch(r"[-+]?[\d.,]*\d[.,]\d+\s*\D*").all()
        ):
            return None  # numbers with a unit or a grouping mark: `numbers` will say so
        return "holds text" if is_text.any() else "is empty"
    if np.isnan(without_fill_values(values)).all():
        return "is empty"
    known = values[~np.isnan(values)]
    if is_text.any() or np.any(known != known.round()):
        return None
    if LABEL_NAME.fullmatch(name):
        return "labels the rows"
    steps = np.diff(known)
    return "counts the rows" if len(steps) > 1 and steps[0] and np.all(steps == steps[0]) else None
