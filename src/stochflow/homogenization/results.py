"""A homogenization study's stored tables, and its law as a Python object."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.laws import FAMILIES, Bounded, Candidate, Law
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import entry_names, pack, unpack
from stochflow.numerics.wishart import Wishart
from stochflow.runtime import tables

ENTRY = re.compile(r"c\d\d")


@dataclass(frozen=True)
class Microstructure:
    names: list[str]
    images: list[Array]
    labels: list[str]
    stiffnesses: Array
    """Of each phase."""

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        return [image.shape for image in self.images]


@dataclass(frozen=True)
class Specimens:
    names: list[str]
    matrices: Array
    details: Mapping[str, Any] = field(default_factory=dict)
    """Further columns."""

    @property
    def fractions(self) -> Array:
        return np.transpose(
            [self.details[name] for name in self.details if name.startswith("fraction_")]
        )


def write_microstructure(path: Path, found: Microstructure, **notes: Any) -> None:
    columns = {
        "name": found.names,
        "shape": found.shapes,
        "type": [image.dtype.name for image in found.images],
        "pixels": [image.tobytes() for image in found.images],  # a job is sized by this file
    }
    tables.write_table(path, columns, labels=found.labels, stiffnesses=found.stiffnesses, **notes)


def read_microstructure(path: Path) -> Microstructure:
    rows, notes = tables.read_rows(path), tables.read_notes(path)
    images = [np.frombuffer(row["pixels"], row["type"]).reshape(row["shape"]) for row in rows]
    names = [row["name"] for row in rows]
    return Microstructure(names, images, notes["labels"], np.array(notes["stiffnesses"]))


def entry_columns(matrices: Array) -> dict[str, Array]:
    return dict(zip(entry_names(matrices.shape[-1]), pack(matrices).T.copy(), strict=True))


def read_matrices(path: Path, most_rows: int | None = None) -> Array:
    """Of a table that holds nothing else, as that of the samples."""
    return unpack(tables.read_matrix(path, most_rows))


def write_specimens(path: Path, specimens: Specimens, key: str = "specimen", **notes: Any) -> None:
    names = np.array(specimens.names, dtype=str)
    columns = {key: names, **entry_columns(specimens.matrices), **specimens.details}
    tables.write_table(path, columns, **notes)


def read_specimens(path: Path) -> Specimens:
    columns = tables.read_columns(path)
    names = columns.pop(next(iter(columns))).tolist()
    entries = [columns.pop(name) for name in list(columns) if ENTRY.fullmatch(name)]
    return Specimens(names, unpack(np.transpose(entries)), columns)


def write_bounds(path: Path, bounds: Bounds | None, size: int, **notes: Any) -> None:
    sides = {"lower": bounds.lower, "upper": bounds.upper} if bounds else {}
    matrices = np.reshape(list(sides.values()), (-1, size, size))
    write_specimens(path, Specimens(list(sides), matrices), "bound", **notes)


def read_bounds(path: Path) -> Bounds | None:
    matrices = read_specimens(path).matrices
    return Bounds(*matrices) if len(matrices) else None


def write_law(path: Path, law: Law | None, size: int, units: tables.Units) -> None:
    if law is None:
        tables.write_table(path, {"name": np.array([], dtype=str)}, law=None, size=size)
        return
    inner, sides = (law.unit, law.bounds) if isinstance(law, Bounded) else (law, None)
    name = next(name for name, family in FAMILIES.items() if isinstance(inner, family))
    bounds = sides and [sides.lower, sides.upper]
    tables.write_object(path, inner, unit_of=units, law=name, size=size, bounds=bounds)


def read_law(path: Path) -> Law | None:
    notes = tables.read_notes(path)
    if notes["law"] is None:
        return None
    inner = tables.read_object(path, FAMILIES[notes["law"]])
    return (
        inner if isinstance(inner, Wishart) else Bounded(inner, Bounds(*np.array(notes["bounds"])))
    )


def write_comparison(path: Path, candidates: Sequence[Candidate]) -> None:
    """Best first."""
    columns = {
        "law": [each.name for each in candidates],
        "converged": [each.law is not None for each in candidates],
        "score": [each.score for each in candidates],
        "spread_error": [each.spread_error for each in candidates],
        "spread_ratios": [each.spread_ratios for each in candidates],
    }
    tables.write_table(path, columns)


def load(folder: str | Path) -> Law:
    """The law of a finished study, from its folder in the results."""
    path = Path(folder).expanduser() / "law.parquet"
    if not path.is_file() or (law := read_law(path)) is None:
        raise InputError(f"{folder} holds no law; it takes a finished study of several specimens")
    return law
