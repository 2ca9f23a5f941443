"""A field study's tables, and the fitted model that loads from them."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from stochflow.errors import InputError
from stochflow.field.methods.chain import DENSITIES, Fit
from stochflow.field.methods.intervals import Intervals
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.field.methods.model import FieldModel
from stochflow.field.methods.recipe import Recipe
from stochflow.field.methods.selection import Comparison
from stochflow.numerics.arrays import Array, evenly_chosen
from stochflow.runtime import tables

if TYPE_CHECKING:
    import pandas as pd

ROWS_PER_BATCH = 1_000_000
MOMENTS = ["mean", "std"]


@dataclass(frozen=True)
class FittedField:
    points: list[str]
    model: FieldModel
    units: Mapping[str, str | None] = dataclasses.field(default_factory=dict)

    def sample(self, draws: int, seed: int | np.random.Generator | None = None) -> "pd.DataFrame":
        """New realizations, with the columns of samples.parquet."""
        import pandas as pd  # slow to import, and the steps that use this module never need it

        return pd.DataFrame(
            self.model.sample(draws, np.random.default_rng(seed)), columns=self.points
        )


def load(folder: str | Path) -> FittedField:
    """The model in a study's results folder."""
    if not (path := Path(folder).expanduser() / "model.parquet").is_file():
        raise InputError(f"{folder} holds no fitted field; give the folder of a finished study")
    return read_model(path)


def read_model(path: Path) -> FittedField:
    return FittedField(
        tables.read_notes(path)["points"],
        tables.read_object(path, FieldModel),
        tables.read_units(path),
    )


def read_recipe(comparison: Path) -> Recipe:
    return Recipe(**tables.read_notes(comparison)["recipe"])


def read_fit(inputs: Mapping[str, Path]) -> Fit:
    recipe = read_recipe(inputs["comparison"])
    return Fit(
        tables.read_matrix(inputs["realizations"]),
        recipe,
        tables.read_object(inputs["reduction"], KarhunenLoeve),
        tables.read_object(inputs["density"], DENSITIES[recipe.density]),
        read_model(inputs["model"]).model,
    )


def write_comparison(path: Path, comparison: Comparison) -> None:
    recipes = comparison.recipes
    measures = {
        name: value for name, value in vars(comparison).items() if isinstance(value, np.ndarray)
    }
    columns = {
        "model": [recipe.label for recipe in recipes],
        **{
            key: [getattr(recipe, key) for recipe in recipes]
            for key in ("density", "order", "components")
        },
        **{name: pa.array(values, from_pandas=True) for name, values in measures.items()},
        "chosen": np.arange(len(recipes)) == comparison.chosen,
    }
    tables.write_table(path, columns, recipe=asdict(comparison.recipe))


def write_terms(path: Path, model: FieldModel) -> None:
    variables, degrees = zip(*model.terms(), strict=True)
    columns = {
        "term": np.arange(len(degrees)),
        "order": [int(each.sum()) for each in degrees],
        "variables": list(variables),
        "degrees": list(degrees),
    }
    tables.write_table(path, columns, basis=model.expansion.basis.name)


def write_coefficients(path: Path, field: FittedField, margins: Array | None = None) -> None:
    """A row per point, component and term."""
    values, terms = field.model.coefficients(), field.model.term_numbers()
    components, rows, points = values.shape
    names, step = pa.array(field.points), max(ROWS_PER_BATCH // (components * rows), 1)

    def batches() -> Iterator[dict[str, Any]]:
        for start in range(0, points, step):
            chunk = slice(start, start + step)
            value = values[..., chunk].transpose(2, 0, 1)
            point, component, row = np.indices(value.shape).reshape(3, -1)
            batch = {
                "point": names.take(start + point),
                "component": component,
                "term": terms[row, start + point],
                "value": value.ravel(),
            }
            if margins is not None:
                margin = margins[..., chunk].transpose(2, 0, 1).ravel()
                batch |= {"lower": batch["value"] - margin, "upper": batch["value"] + margin}
            yield batch

    tables.write_batches(path, batches(), field.units)


def write_intervals(
    outputs: Mapping[str, Path], field: FittedField, intervals: Intervals, /, **notes: Any
) -> None:
    write_coefficients(outputs["coefficients"], field, intervals.coefficient_margins)
    weights = field.model.expansion.weights
    components = {
        "component": np.arange(len(weights)),
        "weight": weights,
        "lower": np.maximum(weights - intervals.weight_margins, 0),
        "upper": np.minimum(weights + intervals.weight_margins, 1),
    }
    tables.write_table(outputs["components"], components)
    moments = {
        "point": np.repeat(field.points, 2),
        "statistic": MOMENTS * len(field.points),
        "value": field.model.moments().T.ravel(),
        "lower": intervals.moments[0].T.ravel(),
        "upper": intervals.moments[1].T.ravel(),
    }
    notes |= {key: getattr(intervals, key) for key in ("memory", "block_length", "failures")}
    tables.write_table(outputs["moments"], moments, unit_of=field.units, **notes)
    sizes = dict(zip([*MOMENTS, "coefficients"], intervals.shrinkage.T.copy(), strict=True))
    tables.write_table(
        outputs["shrinkage"], {"realizations": intervals.realizations.astype(int), **sizes}
    )


def read_moments(path: Path) -> dict[str, Array]:
    """For each statistic, its values, lower bounds and upper bounds as three rows."""
    table = tables.read_columns(path)
    stacked = np.array([table["value"], table["lower"], table["upper"]])
    return {name: stacked[:, table["statistic"] == name] for name in MOMENTS}


def read_ensemble(path: Path, most_parts: int = 200, most_rows: int = 100) -> tuple[Array, Array]:
    """Some draws of many of an ensemble's models, and the replicate of each."""
    parts: Sequence[Path] = tables.parts(path)
    values = np.vstack(
        [tables.read_matrix(parts[k], most_rows) for k in evenly_chosen(len(parts), most_parts)]
    )
    return values[:, :-1], values[:, -1]
