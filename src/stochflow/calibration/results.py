"""A study's tables at a level of probability, and reading them back."""

from pathlib import Path
from typing import Any

import numpy as np

from stochflow.calibration.methods.edges import pile, tail
from stochflow.calibration.methods.prediction import SCORES, from_grid
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import marginal
from stochflow.runtime.columns import Columns, floats, stacked
from stochflow.runtime.tables import read_columns

PARAMETER_KINDS = {"parameter": str, **floats("mean", "std", "lower", "median", "upper", "best")}
PARAMETER_KINDS |= floats("prior_lower", "prior_upper", "pile", "edge", "prior_tail")


def parameter_table(samples: Columns, notes: dict[str, Any], level: float) -> Columns:
    rows, tails = [], np.array([1 - level, 1 + level]) / 2
    for name, best in notes["best"].items():
        draws, prior = samples[name], marginal(notes["priors"][name])
        size, (piled, edge) = np.abs(draws).max() or 1, pile(prior, draws)
        moments = draws.mean(), size * (draws / size).std(ddof=1)
        quantiles = np.quantile(draws, [tails[0], 0.5, tails[1]])
        pressure = piled, np.nan if edge is None else edge, tail(prior, draws)
        values = name, *moments, *quantiles, best, *prior.quantile(tails), *pressure
        rows.append(dict(zip(PARAMETER_KINDS, values, strict=True)))
    return stacked(rows, PARAMETER_KINDS)


def prediction_table(curves: Columns, level: float) -> Columns:
    table = {name: column for name, column in curves.items() if "@" not in name}
    model, new = (
        np.array([curves[f"{name}@{k}"] for k in range(len(SCORES))]) for name in ("model", "new")
    )
    table["median"] = from_grid(model, 0.5)
    for prefix, grid in ("model_", model), ("", new):
        table[f"{prefix}lower"] = from_grid(grid, (1 - level) / 2)
        table[f"{prefix}upper"] = from_grid(grid, (1 + level) / 2)
    return table


def series_of(predictions: Columns) -> dict[tuple[str, str], Columns]:
    """By specimen and output, each in the order of its positions."""
    specimens, outputs = predictions["specimen"], predictions["output"]
    changes = (specimens[1:] != specimens[:-1]) | (outputs[1:] != outputs[:-1])
    series = {}
    for rows in np.split(np.arange(len(outputs)), np.flatnonzero(changes) + 1):
        rows = rows[np.argsort(predictions["position"][rows], kind="stable")]
        own = {name: column[rows] for name, column in predictions.items()}
        series[specimens[rows[0]], outputs[rows[0]]] = own
    return series


def posterior(folder: str | Path) -> dict[str, Array]:
    """A study's samples as one chain, for `arviz.convert_to_dataset`."""
    samples = read_columns(Path(folder) / "samples.parquet")
    return {name: draws[None] for name, draws in samples.items()}
