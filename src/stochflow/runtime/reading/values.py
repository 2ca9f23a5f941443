"""Numbers and text from a table's columns."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.cells import MISSING, NUMBER
from stochflow.runtime.reading.fills import without_fill_values
from stochflow.runtime.reading.separators import THOUSANDS
from stochflow.runtime.reading.table import Table

PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"


def is_numeric(column: Any) -> bool:
    kind = column.type
    return bool(
        pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)
    )


def texts(table: Table, name: str) -> "pd.Series[str]":
    """A column as tidy text, with NaN for the missing."""
    tidy = pc.utf8_trim_whitespace(pc.utf8_normalize(table.written(name), "NFC"))
    text = pd.Series(tidy, dtype="str").str.replace('^"(.*)"$', r"\1", regex=True)
    absent = [*MISSING, *(value.lower() for value in table.format.missing or [])]
    return text.mask(text.str.lower().isin(absent))


def parse(table: Table, name: str) -> tuple[Array, Array]:
    """A column's numbers, with NaN for the missing, and which of its cells hold something else."""
    column = table.columns[name]
    if is_numeric(column) or pa.types.is_null(column.type):
        values = np.asarray(column.cast(pa.float64(), safe=False))
        is_text = np.zeros(len(values), dtype=bool)
    else:
        text = _with_decimal_points(table, name, _in_ascii(texts(table, name)))
        valid = text.str.fullmatch(PLAIN)
        values = np.asarray(pa.array(text.where(valid)).cast(pa.float64()))
        is_text = (text.notna() & ~valid).to_numpy()
    listed = [each for each in table.format.missing or [] if NUMBER.fullmatch(each)]
    for each in listed:
        absent = float(each.translate(str.maketrans(",−dD", ".-ee")))
        values = np.where(np.isin(values, [absent, _in_single_precision(absent)]), np.nan, values)
    return values, is_text


def _in_single_precision(value: float) -> float:
    return float(pa.scalar(value).cast(pa.float32(), safe=False).as_py())


def _in_ascii(text: "pd.Series[str]") -> "pd.Series[str]":
    """Without typographic digits and signs, or spaces between thousands. Fortran writes D for E."""
    is_power = text.str.contains("[⁰¹²³⁴-⁹]")  # 10³ is not 103
    plain = pd.Series(pc.utf8_normalize(pa.array(text), "NFKC"), dtype="str").mask(is_power, text)
    plain = plain.str.replace("−", "-").str.replace(r"([\d.])[dD]([-+]?\d)", r"\1e\2", regex=True)
    is_grouped = plain.str.fullmatch(THOUSANDS % "[ '’]" + r"([.,]\d*)?")
    plain[is_grouped] = plain[is_grouped].str.replace("[ '’]", "", regex=True)
    return plain


def _with_decimal_points(table: Table, name: str, text: "pd.Series[str]") -> "pd.Series[str]":
    decimal = table.format.decimal or _decimal_mark(table, name, text)
    grouping = "." if decimal == "," else ","
    is_grouped = text.str.fullmatch(THOUSANDS % f"[{grouping}]" + rf"([{decimal}]\d*)?")
    text = text.mask(is_grouped, text.str.replace(grouping, ""))
    return text.str.replace(",", ".") if decimal == "," else text


def _decimal_mark(table: Table, name: str, text: "pd.Series[str]") -> str:
    """The one that some cell of the column can only have before its decimals."""
    if not text.str.contains(",").any() and not table.has_decimal_commas:
        return "."
    is_open = text.str.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
    shown = {
        mark: (
            text.str.fullmatch(rf"[-+]?[\d{other}]*[{mark}]\d+([eE][-+]?\d+)?") & ~is_open
            | text.str.fullmatch(THOUSANDS % f"[{other}]" + rf"[{other}]\d{{3}}")
        ).sum()
        for mark, other in (".,", ",.")
    }
    mark = max(shown, key=shown.__getitem__)
    if sum(map(bool, shown.values())) == 1:
        return mark
    if table.has_decimal_commas:
        mark = ","
    if (is_doubtful := is_open & ~text.str.contains(mark, regex=False)).any():
        problem = 'could have a decimal or a thousands mark; set `decimal: ","` or `decimal: "."`'
        raise table.fault(name, int(is_doubtful.argmax()), problem)
    return "," if shown[","] and not is_open.any() else mark


def literal_numbers(table: Table, name: str) -> Array:
    """A column in which no number stands for a gap, unless it is listed under `missing`."""
    values, is_text = parse(table, name)
    if is_text.any():
        problem = "is not a number; correct it, or list it under `missing`"
        raise table.fault(name, int(is_text.argmax()), problem)
    if (is_infinite := np.isinf(values)).any():
        raise table.fault(name, int(is_infinite.argmax()), "is not finite; correct or clear it")
    return values


def without_fills(table: Table, values: Array, is_sensor: bool = True) -> Array:
    return values if table.format.fill_values == "keep" else without_fill_values(values, is_sensor)


def numbers(table: Table, name: str) -> Array:
    """A column, with NaN for the missing and for fill values such as −999."""
    return without_fills(table, literal_numbers(table, name), is_sensor=False)


def readings(table: Table, name: str) -> Array:
    """One sensor's column, in which 9999 and the like may be fill values too."""
    return without_fills(table, literal_numbers(table, name))


def complete(table: Table, name: str, values: Array | None = None) -> Array:
    """A column's numbers, which must have no gaps."""
    values = numbers(table, name) if values is None else values
    for row in np.flatnonzero(np.isnan(values))[:1]:
        problem = "is missing; fill it in, or delete the row"
        if not np.isnan(parse(table, name)[0][row]):
            problem = "looks like a fill value; correct it, or set `fill_values: keep`"
        raise table.fault(name, row, problem)
    return values
