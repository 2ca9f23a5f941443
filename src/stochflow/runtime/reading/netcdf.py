"""A NetCDF file as a table: a row per step of one dimension, a column per variable and place."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import pyarrow as pa

from stochflow.errors import InputError
from stochflow.runtime.reading.limits import NO_ROWS, check_shape
from stochflow.runtime.reading.names import find_name, folded

REAL_CALENDARS = {"standard", "gregorian", "proleptic_gregorian"}
POINTS_TO_HELPERS = "bounds", "climatology", "ancillary_variables", "coordinates"


@dataclass(frozen=True)
class Variable:
    name: str
    unit: str
    columns: dict[str, Any]


def read_variables(path: Path, time: str | None, wanted: Collection[str]) -> list[Variable]:
    """Those along the rows. If some are `wanted`, by their name or a column's, only these."""
    with netCDF4.Dataset(path.resolve()) as file:
        variables = {name: each for name, each in file.variables.items() if _shape(each)}
        if not variables:
            raise InputError(NO_ROWS)
        time = time and find_name(time, variables, "there is no variable")
        along = variables[time].dimensions[0] if time else _row_dimension(variables)
        own = [each for each in variables.values() if along in _shape(each)]
        names = [each.name for each in own]
        asked = {_variable_of(name, names) for name in wanted}
        kept = (asked or {each.name for each in _measurements(own)}) | {time}
        own = [each for each in own if each.name in kept]
        rows = len(file.dimensions[along])
        check_shape(rows, sum(prod(_shape(each).values()) for each in own) // max(rows, 1))
        return [_read(each, along, variables) for each in own]


def _shape(variable: Any) -> dict[str, int]:
    """Without the last dimension of text, which counts its letters."""
    sizes = list(zip(variable.dimensions, variable.shape, strict=True))
    return dict(sizes[:-1] if variable.dtype == "S1" else sizes)


def _is_time(variable: Any) -> bool:
    return " since " in _attribute(variable, "units")


def _calendar(variable: Any) -> str:
    return _attribute(variable, "calendar").lower() or "standard"


def _holds_dates(variable: Any) -> bool:
    """Months, and the days of a model's calendar, are no real times and stay numbers."""
    is_coarse = _attribute(variable, "units").lower().startswith(("month", "year"))
    is_real = _calendar(variable) in REAL_CALENDARS and not is_coarse
    return _is_time(variable) and variable.ndim == 1 and is_real


def _attribute(variable: Any, name: str) -> str:
    return str(getattr(variable, name, ""))


def _row_dimension(variables: dict[str, Any]) -> str:
    """Of the largest variable: that of the realizations, or of time, or else the first."""
    dimensions = list(_shape(max(variables.values(), key=lambda each: each.size)))
    members = {"realization", "member", "ensemble", "number", "sample"}
    timed = {each.dimensions[0] for each in variables.values() if _is_time(each)} | {"time"}
    return min(dimensions, key=lambda name: (name.lower() not in members, name not in timed))


def _variable_of(wanted: str, names: list[str]) -> str:
    """A column's name starts with its variable's."""
    starts = [name for name in names if f"{folded(wanted)}_".startswith(f"{folded(name)}_")]
    if wanted in names or not starts:
        return find_name(wanted, names, "there is no variable")
    return max(starts, key=len)


def _measurements(variables: list[Any]) -> list[Any]:
    """And their times, but no quality flags, cell bounds or other coordinates."""
    named = " ".join(_attribute(each, key) for each in variables for key in POINTS_TO_HELPERS)
    helpers = {*named.split(), *(name for each in variables for name in each.dimensions)} - {"time"}
    return [
        each
        for each in variables
        if _holds_dates(each) or not (each.name in helpers or _attribute(each, "flag_meanings"))
    ]


def _values(variable: Any) -> Any:
    """netCDF4 masks fill values and the invalid, and applies the scale and offset."""
    values = variable[:]
    return netCDF4.chartostring(values) if values.dtype == "S1" else values


def _read(variable: Any, along: str, variables: dict[str, Any]) -> Variable:
    shape, unit = _shape(variable), _attribute(variable, "units")
    values = np.moveaxis(_values(variable), list(shape).index(along), -1)
    if values.dtype.kind in "iuf":
        values = np.ma.filled(values.astype(float), np.nan)
    labels = [
        _labels(name, size, variables) for name, size in shape.items() if name != along and size > 1
    ]
    names = ["_".join([variable.name, *place]) for place in product(*labels)]
    columns = list(map(pa.array, np.ascontiguousarray(values).reshape(len(names), -1)))
    if _holds_dates(variable):
        columns = [_moments(columns[0], variable)]
    return Variable(variable.name, unit, dict(zip(names, columns, strict=True)))


def _labels(dimension: str, size: int, variables: dict[str, Any]) -> list[str]:
    """Its coordinates or its stations' names, or else numbers from 0."""
    own = [each for each in variables.values() if list(_shape(each)) == [dimension]]
    named = [each for each in own if each.name == dimension or _attribute(each, "cf_role")]
    for each in named or own[: len(own) == 1]:
        labels = [str(value).strip().removesuffix(".0") for value in _values(each)]
        if len(set(labels)) == size:
            return labels
    return list(map(str, range(size)))


def _moments(column: Any, variable: Any) -> Any:
    calendar = _calendar(variable)
    try:
        ends: Any = netCDF4.num2date([0, 1], variable.units, calendar)
    except ValueError:
        raise InputError(
            f"'{variable.name}' has the units '{variable.units}'; write them like 'hours since "
            "2024-01-31 00:00'"
        ) from None
    start = netCDF4.date2num(ends[0], "seconds since 1970-01-01", calendar)
    milliseconds = 1e3 * (start + (ends[1] - ends[0]).total_seconds() * column.to_numpy())
    return (
        pa.array(milliseconds.round(), from_pandas=True).cast(pa.int64()).cast(pa.timestamp("ms"))
    )
