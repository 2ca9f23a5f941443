"""Tables in memory, as a dict of columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

Columns = dict[str, Any]


def stacked(groups: Sequence[Mapping[str, Any]], kinds: Mapping[str, Any]) -> Columns:
    """Groups of rows as one table, in which a single value stands for all of its group's rows."""
    spread = [
        np.broadcast_arrays(*(np.atleast_1d(group[name]) for name in kinds)) for group in groups
    ]
    return {
        name: np.concatenate([np.empty(0, kind), *(group[k].astype(kind) for group in spread)])
        for k, (name, kind) in enumerate(kinds.items())
    }


def floats(*names: str) -> Columns:
    """The kinds of columns of numbers."""
    return dict.fromkeys(names, float)


def grouped(columns: Columns, key: str) -> dict[str, Columns]:
    """In the order of first appearance, without the rows that have no name."""
    names, firsts, places = np.unique(
        columns[key].astype(str), return_index=True, return_inverse=True
    )
    rows = np.split(np.argsort(places, kind="stable"), np.cumsum(np.bincount(places))[:-1])
    return {
        str(names[k]): {name: values[rows[k]] for name, values in columns.items()}
        for k in np.argsort(firsts)
        if names[k]
    }
