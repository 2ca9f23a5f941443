"""The Parquet tables that steps exchange.

Each carries the format's version, its units and, as notes, what its step chose and measured.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.files import atomic

T = TypeVar("T")
Columns = Mapping[str, Any]
Units = Mapping[str, str | None]
"""By the name of a column, or of what a row is about. `name@k` has the unit of `name`."""
FORMAT_VERSION = 1


def _to_json(value: Any) -> Any:
    return value.tolist()


def write_batches(
    path: Path, batches: Iterable[Columns], unit_of: Units | None = None, **notes: Any
) -> None:
    """Write a long table one batch at a time."""
    tables = (pa.table(dict(batch)) for batch in batches)
    first = next(tables)
    units = {name: unit for name, unit in (unit_of or {}).items() if unit}
    metadata = json.dumps(
        {"format": FORMAT_VERSION, "units": units, "notes": notes}, default=_to_json
    )
    schema = first.schema.with_metadata({"stochflow": metadata})
    # Computed floats neither repeat nor compress, and trying triples the time to write them.
    others = [field.name for field in schema if not pa.types.is_floating(field.type)]
    options = {"use_dictionary": others, "compression": "none", "write_statistics": False}
    with atomic(path) as scratch, pq.ParquetWriter(scratch, schema, **options) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def write_table(path: Path, columns: Columns, **notes: Any) -> None:
    write_batches(path, [columns], **notes)


def write_rows(path: Path, rows: Sequence[Any], **notes: Any) -> None:
    """A row per dataclass."""
    write_table(
        path, {name: [getattr(row, name) for row in rows] for name in vars(rows[0])}, **notes
    )


def write_matrix(path: Path, names: Sequence[str], values: Array, **notes: Any) -> None:
    write_table(path, dict(zip(names, np.ascontiguousarray(values.T), strict=True)), **notes)


def parts(path: Path) -> list[Path]:
    """A table is one file or, when ranks wrote it, a folder of them."""
    return sorted(path.glob("*.parquet"), key=str) if path.is_dir() else [path]


def _metadata(path: Path) -> Any:
    stored = json.loads(pq.read_schema(parts(path)[0]).metadata[b"stochflow"])
    if stored["format"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer stochflow; upgrade to read it")
    return stored


def read_notes(path: Path) -> dict[str, Any]:
    return dict(_metadata(path)["notes"])


def read_units(path: Path) -> dict[str, str]:
    return dict(_metadata(path).get("units", {}))


def read_names(path: Path) -> list[str]:
    return list(pq.read_schema(parts(path)[0]).names)


def _read(path: Path) -> Any:
    # pyarrow's own threads would take cores that Snakemake gave to other jobs.
    return pq.ParquetFile(path).read(use_threads=False)


def read_columns(path: Path) -> dict[str, Array]:
    table = _read(path)
    return {name: table[name].to_numpy() for name in table.column_names}


def read_rows(path: Path) -> list[dict[str, Any]]:
    return list(_read(path).to_pylist())


def _count_rows(file: Path) -> int:
    return int(pq.read_metadata(file).num_rows)


def _as_matrix(table: Any) -> Array:
    values, start = np.empty(table.shape), 0
    for batch in table.to_batches(4096):
        values[start : start + len(batch)] = batch.to_tensor(row_major=False).to_numpy()
        start += len(batch)
    return values


def read_matrix(path: Path, most_rows: int | None = None) -> Array:
    """The first rows of a table of floats."""
    if not path.is_dir():
        return _as_matrix(_read(path).slice(0, most_rows))
    rows = MatrixRows(path)
    return rows.between(0, min(len(rows), most_rows or len(rows)))


class MatrixRows:
    """Ranges of rows from a table of samples, with one of its parts in memory at a time.

    Its parts are blocks, so all but the last have the same length.
    """

    def __init__(self, path: Path) -> None:
        self.parts = parts(path)
        self.names, self.size = read_names(self.parts[0]), max(_count_rows(self.parts[0]), 1)
        self.count = self.size * (len(self.parts) - 1) + _count_rows(self.parts[-1])
        self._read = lru_cache(1)(read_matrix)

    def __len__(self) -> int:
        return self.count

    def between(self, start: int, stop: int) -> Array:
        values = np.empty((stop - start, len(self.names)))
        for edge in range(start - start % self.size, stop, self.size):
            own = self._read(self.parts[edge // self.size])[max(start - edge, 0) : stop - edge]
            values[max(edge - start, 0) :][: len(own)] = own
        return values


def _leaves(value: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for field in fields(value):
        part = getattr(value, field.name)
        if is_dataclass(part):
            yield from _leaves(part, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, part


def write_object(path: Path, value: Any, **notes: Any) -> None:
    """Store a dataclass: a row per array, and the other fields as the note `fields`."""
    leaves = dict(_leaves(value))
    arrays = {name: part for name, part in leaves.items() if isinstance(part, np.ndarray)}
    offsets = np.cumsum([0, *(part.size for part in arrays.values())])
    flat = np.concatenate([[], *(part.ravel() for part in arrays.values())], dtype=float)
    columns = {
        "name": list(arrays),
        "type": [part.dtype.name for part in arrays.values()],
        "shape": [list(part.shape) for part in arrays.values()],
        "values": pa.LargeListArray.from_arrays(offsets, flat),
    }
    others = {name: part for name, part in leaves.items() if name not in arrays}
    write_table(path, columns, fields=others, **notes)


def read_object(path: Path, kind: type[T]) -> T:
    leaves = dict(read_notes(path)["fields"])
    table = _read(path)
    for name, dtype, shape, values in zip(*table.columns, strict=True):
        array = values.values.to_numpy().astype(dtype.as_py())
        leaves[name.as_py()] = array.reshape(shape.as_py())

    def build(cls: Any, prefix: str) -> Any:
        return cls(
            **{
                name: build(hint, f"{prefix}{name}.")
                if is_dataclass(hint)
                else leaves[prefix + name]
                for name, hint in get_type_hints(cls).items()
            }
        )

    result: T = build(kind, "")
    return result
