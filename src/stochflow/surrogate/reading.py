"""Users' tables: points to evaluate, and results that were computed elsewhere."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.rational import Surrogate
from stochflow.runtime.models.outputs import Runs
from stochflow.runtime.reading.labels import LABEL_NAME
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.reading.table import Table, read_table
from stochflow.runtime.reading.values import literal_numbers, parse, without_fills
from stochflow.surrogate.layout import Layout

NEAR = 0.3  # of the way to the next node: no rounding may move a coordinate further
ACCURATE = 1e-4  # of that way: so near is on the node, however it is written


def user_table(path: Path, settings: Mapping[str, Any]) -> Table:
    return read_table(path, TableFormat(**{key: settings[key] for key in TableFormat.model_fields}))


def columns_of(table: Table, variables: Sequence[str], rename: Mapping[str, str]) -> list[str]:
    return [table.name(rename.get(name, name)) for name in variables]


def read_points(table: Table, columns: Sequence[str]) -> Array:
    points = np.column_stack([literal_numbers(table, name) for name in columns])
    for row, k in np.argwhere(np.isnan(points))[:1]:
        raise table.fault(columns[k], row, "is no coordinate; fill it in, or delete the line")
    return points


def points_within(table: Table, surrogate: Surrogate, rename: Mapping[str, str]) -> Array:
    points = read_points(table, columns_of(table, surrogate.variables, rename))
    for row in np.flatnonzero(~surrogate.box.holds(points).all(axis=1))[:1]:
        try:
            surrogate(points[[row]])
        except InputError as error:
            raise InputError(f"{table.path}, {table.place(row)}: {error}") from None
    return points


def read_runs(table: Table, layout: Layout, settings: Mapping[str, Any]) -> tuple[Runs, float]:
    """In the grid's order, and the most that a coordinate was rounded, as a share of a gap."""
    columns = columns_of(table, layout.variables, settings["rename"])
    nodes, rounding = _nodes(table, columns, layout)
    named = settings["outputs"]
    names = [*dict.fromkeys(map(table.name, named))] if named else _outputs(table, columns, layout)
    values = np.full((layout.grid.weights.size, len(names)), np.nan)
    skips = settings["on_failure"] == "skip"
    values[nodes] = np.column_stack([_results(table, name, skips) for name in names])
    absent = np.setdiff1d(np.arange(len(values)), nodes).tolist()
    if absent and not skips:
        raise InputError(
            f"{table.path} lacks {len(absent):,} of the {len(values):,} nodes, the first at "
            f"{layout.describe(layout.points[absent[0]])}; add them, or set `on_failure: skip`"
        )
    failures = dict.fromkeys(absent, "the table has no row for it")
    for row in np.flatnonzero(np.isnan(values[nodes]).any(axis=1)).tolist():
        name = names[np.isnan(values[nodes[row]]).argmax()]
        failures[int(nodes[row])] = f"{table.place(row)} has no finite '{name}'"
    return Runs(names, values, dict(sorted(failures.items()))), rounding


def _results(table: Table, name: str, skips: bool) -> Array:
    given = parse(table, name)[0]
    values = without_fills(table, np.where(np.isinf(given), np.nan, given), is_sensor=False)
    if (is_bad := np.isnan(values)).any() and not skips:
        row, problem = int(is_bad.argmax()), "is not a finite number; correct it"
        if np.isfinite(given[row]):
            problem = "looks like a fill value; set `fill_values: keep` if it is a result"
        raise table.fault(name, row, f"{problem}, or set `on_failure: skip`")
    return values


def _outputs(table: Table, columns: Sequence[str], layout: Layout) -> list[str]:
    """All columns with numbers, but for coordinates, constants and the rows' labels."""

    def holds_results(name: str) -> bool:
        values = without_fills(table, parse(table, name)[0])
        is_label = LABEL_NAME.fullmatch(name) or name in ("node", "column 1")
        is_numbered = bool(is_label) and np.array_equal(values, values.round(), equal_nan=True)
        return bool(np.isfinite(values).any()) and not is_numbered

    known = {*columns, *layout.constants}
    if names := [name for name in table.columns if name not in known and holds_results(name)]:
        return names
    raise InputError(f"{table.path} has no column of results; add one beside the coordinates")


def _nodes(table: Table, columns: Sequence[str], layout: Layout) -> tuple[Array, float]:
    """The node of each row."""
    pairs = zip(columns, read_points(table, columns).T, layout.axes, strict=True)
    places, shifts = zip(*(_places(table, *each) for each in pairs), strict=True)
    nodes = np.ravel_multi_index(places, layout.grid.shape)
    _, firsts, groups = np.unique(nodes, return_index=True, return_inverse=True)
    for row in np.flatnonzero(firsts[groups] != np.arange(len(nodes)))[:1]:
        raise InputError(
            f"{table.path}, {table.place(row)} repeats the node of "
            f"{table.place(firsts[groups[row]])}, {layout.describe(layout.points[nodes[row]])}; "
            "delete one, or write the coordinates with more digits"
        )
    return np.asarray(nodes), max(shifts)


def _places(table: Table, name: str, given: Array, nodes: Array) -> tuple[Array, float]:
    """A coordinate names the nearest node, if rounding or cutting its digits can have led to it."""
    places = np.searchsorted((nodes[1:] + nodes[:-1]) / 2, given)
    gaps = np.pad(np.diff(nodes), 1, "edge")
    room, shifts = np.minimum(gaps[:-1], gaps[1:])[places], np.abs(given - nodes[places])
    # A number that was rounded by this much ends at the next power of ten above, or sooner.
    digits = given / 10.0 ** np.ceil(np.log10(np.maximum(shifts, ACCURATE * room)))
    is_rounded = (shifts <= NEAR * room) & (np.abs(digits - digits.round()) < 1e-3)
    for row in np.flatnonzero((shifts > ACCURATE * room) & ~is_rounded)[:1]:
        raise table.fault(
            name,
            row,
            f"is not a node, of which the nearest is {nodes[places[row]]:.12g}; copy the "
            "coordinates from grid.csv, and keep `parameters` and `nodes` as they were",
        )
    return places, float((shifts / room).max())
