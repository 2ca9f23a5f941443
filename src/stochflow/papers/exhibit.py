"""What an exhibit's function is given, what it returns, and how that is stored."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

from matplotlib.figure import Figure
from pydantic import TypeAdapter

from stochflow.numerics.arrays import Array
from stochflow.runtime import style, tables
from stochflow.runtime.files import atomic, write_text
from stochflow.runtime.report import finite_or_none


@dataclass(frozen=True)
class Stored:
    """A finished study."""

    folder: Path

    @cached_property
    def summary(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "summary.json").read_text("utf-8")))

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.summary["settings"])

    def path(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"

    def columns(self, table: str) -> dict[str, Array]:
        return tables.read_columns(self.path(table))

    def rows(self, table: str) -> list[dict[str, Any]]:
        return tables.read_rows(self.path(table))

    def matrix(self, table: str) -> Array:
        return tables.read_matrix(self.path(table))

    def notes(self, table: str) -> dict[str, Any]:
        return tables.read_notes(self.path(table))


@dataclass(frozen=True)
class Made:
    content: Figure | Sequence[Mapping[str, Any]]
    """A figure, or a table's rows."""
    values: Mapping[str, float] = field(default_factory=dict)
    """Ours, under the names that the catalogue gives the published ones."""


def maker(recipe: Mapping[str, Any]) -> Callable[..., Made]:
    """The exhibit's function with its options, which the catalogue holds as they were typed."""
    module, name = f"stochflow.papers.{recipe['made_by']}".rsplit(".", 1)
    hints = get_type_hints(function := getattr(import_module(module), name))
    options = recipe["options"].items()
    return partial(
        function, **{key: TypeAdapter(hints[key]).validate_python(value) for key, value in options}
    )


def make(recipe: Mapping[str, Any], folders: Sequence[Path], outputs: Mapping[str, Path]) -> None:
    studies = [Stored(folder) for folder in folders]
    is_simulated = any(study.summary["simulated"] for study in studies)
    stands_in = is_simulated and bool(recipe["data"])
    label = (
        f"Simulated stand-in for {recipe['data']}" if stands_in else "Simulated data" * is_simulated
    )
    with style.applied():
        made = maker(recipe)(*studies)
        if isinstance(made.content, Figure):
            if label:
                made.content.supxlabel(label, x=0.995, ha="right", size="small", color=style.MUTED)
            with atomic(outputs["png"]) as png, atomic(outputs["pdf"]) as pdf:
                style.save(made.content, png, pdf)
        else:
            columns = {name: [row[name] for row in made.content] for name in made.content[0]}
            tables.write_table(outputs["table"], columns, label=label)
    values = finite_or_none({name: float(value) for name, value in made.values.items()})
    write_text(
        outputs["ours"], json.dumps({"label": label, "stands_in": stands_in, "values": values})
    )
