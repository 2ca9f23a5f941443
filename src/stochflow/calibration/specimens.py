"""A study's table as specimens, each with its rows, its positions and its readings."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from stochflow.calibration.settings import MOST_READINGS, MOST_SPECIMENS, Readings
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.columns import grouped
from stochflow.runtime.reading.labels import group_names
from stochflow.runtime.reading.table import Table
from stochflow.runtime.reading.values import numbers, readings

ROW = "row"


@dataclass(frozen=True)
class Specimen:
    label: str
    rows: Array
    positions: Array
    readings: dict[str, Array]
    """By observed column, with NaN for the missing."""


def _groups(table: Table, settings: Readings) -> dict[str, Array]:
    if not settings.specimen:
        return {"": np.arange(len(table))}
    labels = group_names(table, name := table.name(settings.specimen))
    if labels.isna().any():
        raise table.fault(name, int(labels.isna().argmax()), "names no specimen; fill it in")
    if labels.nunique() > MOST_SPECIMENS:
        raise InputError(
            f"{table.path}, column '{name}' names more than {MOST_SPECIMENS:,} specimens; "
            "leave `specimen` out, or split the study"
        )
    groups = grouped({"label": labels.to_numpy(str), "rows": np.arange(len(table))}, "label")
    return {label: each["rows"] for label, each in groups.items()}


def _positions(
    table: Table, settings: Readings, data: Mapping[str, Array], groups: Mapping[str, Array]
) -> tuple[str, Array]:
    if settings.along:
        positions = numbers(table, name := table.name(settings.along))
        if np.isnan(positions).any():
            raise table.fault(name, int(np.isnan(positions).argmax()), "is no position; fill it in")
        for rows in groups.values() if settings.is_correlated else []:
            if len(firsts := np.unique(positions[rows], return_index=True)[1]) < len(rows):
                problem = (
                    "comes twice, which correlated noise rules out; name the `specimen` column"
                )
                raise table.fault(name, np.delete(rows, firsts)[0], problem)
        return name, positions
    varying = [(name, each) for name, each in data.items() if (each != each[0]).any()]
    if len(varying) == 1 and not np.isnan(own := varying[0][1]).any():
        steps = [np.diff(own[rows]) for rows in groups.values()]
        if not settings.is_correlated or all(
            (each > 0).all() or (each < 0).all() for each in steps
        ):
            return varying[0]
    return ROW, np.arange(len(table), dtype=float)


def _column(table: Table, settings: Readings, column: str, has_gap: Array, firsts: Array) -> Array:
    values = np.where(has_gap, np.nan, readings(table, name := table.name(column)))
    if settings.noise_model.get(column) == "multiplicative":
        values[firsts[values[firsts] == 0]] = np.nan  # where a cumulative record starts
        if (values == 0).any():
            problem = "is zero, which multiplicative noise rules out; clear it, or use additive"
            raise table.fault(name, int((values == 0).argmax()), problem)
    if np.isnan(values).all():
        raise InputError(
            f"{table.path}, column '{name}' has no reading in a row that is complete; fill it, "
            "or the columns that the model reads"
        )
    return values


def read_specimens(
    table: Table, settings: Readings, data: Mapping[str, Array]
) -> tuple[str, list[Specimen]]:
    """With the name of the positions. A row that lacks one of the model's inputs is not fitted."""
    if len(table) * len(settings.observed) > MOST_READINGS:
        raise InputError(
            f"{table.path} holds more than {MOST_READINGS:,} readings; average or thin them"
        )
    has_gap = np.isnan(sum(data.values(), np.zeros(len(table))))
    groups = _groups(table, settings)
    along, positions = _positions(table, settings, data, groups)
    firsts = np.array([rows[positions[rows].argmin()] for rows in groups.values()])
    columns = {each: _column(table, settings, each, has_gap, firsts) for each in settings.observed}
    if settings.columns_are_specimens:
        return along, [
            Specimen(key, groups[""], positions, {key: own}) for key, own in columns.items()
        ]
    return along, [
        Specimen(label, rows, positions[rows], {key: own[rows] for key, own in columns.items()})
        for label, rows in groups.items()
    ]
