"""Telling measurements from the years, row numbers and names that stand beside them."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.cells import DATE, SUMMARY, TIME_OF_DAY
from stochflow.runtime.reading.names import folded, tidy
from stochflow.runtime.reading.table import Table
from stochflow.runtime.reading.values import is_numeric, parse, texts, without_fills

HOLDS_TIMES, HOLDS_TEXT, IS_EMPTY = "holds times", "holds text", "is empty"
TIME_NAME = re.compile(
    r"((decimal|elapsed|unix|epoch)[ _.]?)?(year|date|time|date[ _.]?time|timestamp|doy|epoch)"
    r"( ?[(\[].*|[ _](m?s|sec|min|h|d|days?|utc))?",
    re.IGNORECASE,
)
LABEL_NAME = re.compile(
    r"(.*[ _.-])?(id|no\.?|nr\.?|number|#)|.*(?-i:[a-z](ID|Id|No))|id[ _.-].*|index|idx|#|"
    r"__index_level_\d+__|unnamed: \d+|(row|record|run|sample|specimen|reali[sz]ation|replicate|"
    r"rep|trial|subject|station|site|batch|member|case|scan|seed|obs|serial)[ _.]?(id|num|no)?|"
    r"yr|yyyy|jahr|année|año|month|week|day|hour|minute|second",
    re.IGNORECASE,
)
NUMBER_WITH_UNIT = r"[-+(]?[\d.,]*\d([.,]\d+\s*\D*|\s+\D+|\s*[%°]\D*)"
YEARS, FIRST_ROWS = (1800, 2200), 1000


def why_not_readings(table: Table, name: str) -> str | None:
    """The reason, if a column that the user did not ask for holds no measurements."""
    if pa.types.is_temporal(table.columns[name].type) or TIME_NAME.fullmatch(name):
        return HOLDS_TIMES
    values, is_text = parse(table, name)
    if is_text.any():
        return _why_not_text(table, name, is_text, np.isfinite(values).sum())
    # The first rows of a sensor settle it, which spares a long record the full test.
    if not _may_label(without_fills(table, values[:FIRST_ROWS])):
        return None
    values = without_fills(table, values)
    return IS_EMPTY if np.isnan(values).all() else _why_not_numbers(name, values)


def _why_not_text(table: Table, name: str, is_text: Array, numbers: int) -> str | None:
    """None for numbers with a stray word or with units: reading them will name the cell."""
    if numbers:
        return "labels the rows" if LABEL_NAME.fullmatch(name) else None
    text = texts(table, name)[is_text]
    if DATE.match(text.iloc[0]) or TIME_OF_DAY.fullmatch(text.iloc[0]):
        return HOLDS_TIMES
    return None if text.str.fullmatch(NUMBER_WITH_UNIT).all() else HOLDS_TEXT


def _may_label(values: Array) -> bool:
    known = values[np.isfinite(values)]
    return bool(np.all(known == known.round())) or _steps_evenly(known)


def _why_not_numbers(name: str, values: Array) -> str | None:
    known = values[np.isfinite(values)]
    if known.size and np.all(known == known.round()):
        if LABEL_NAME.fullmatch(name):
            return "labels the rows"
        steps = np.diff(known)
        is_sorted = np.all(steps >= 0) or np.all(steps <= 0)
        if is_sorted and steps.any() and YEARS[0] <= known.min() and known.max() <= YEARS[1]:
            return HOLDS_TIMES
        is_index = name == "column 1" and known.min() in (0, 1) and np.all(steps > 0)
        is_shuffled = len(known) > 9 and np.all(np.diff(np.sort(known)) == 1)
        if is_index or is_shuffled:
            return "counts the rows"
    return "counts the rows" if _steps_evenly(known) else None


def _steps_evenly(values: Array) -> bool:
    """But for a few gaps or new starts."""
    if len(steps := np.diff(values)) < 2 or not (usual := np.median(steps)):
        return False
    return bool(np.mean(np.abs(steps - usual) <= 1e-6 * abs(usual)) >= 0.8)


def group_names(table: Table, name: str) -> "pd.Series[str]":
    """Each row's episode, specimen or sensor. A slip in the spelling would make a new one."""
    text = texts(table, name)
    spellings = {each: tidy(each) for each in text.dropna().unique()}
    if is_numeric(table.columns[name]):  # pandas writes 1.0 in a column with gaps
        spellings = {each: re.sub(r"[.,]0+$", "", own) for each, own in spellings.items()}
    firsts: dict[str, str] = {}
    for each, own in spellings.items():
        if (first := firsts.setdefault(folded(own).rstrip("."), own)) != own:
            problem = f"is nearly '{first}'; spell them alike, or give them clearly different names"
            raise table.fault(name, int((text == each).argmax()), problem)
    return text.map(spellings).astype("str")


def refuse_summary_row(table: Table) -> None:
    for name, column in table.columns.items():
        if pa.types.is_string(column.type) and SUMMARY.fullmatch(str(column[-1]).strip()):
            problem = "marks a summary, not a measurement; delete the row"
            raise table.fault(name, len(table) - 1, problem)
