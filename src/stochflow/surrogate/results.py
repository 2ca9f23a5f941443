"""The tables that describe a study's fits, and the surrogate for use in Python."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from stochflow.numerics.arrays import Array
from stochflow.numerics.rational import Surrogate
from stochflow.runtime.columns import Columns
from stochflow.runtime.tables import read_object
from stochflow.surrogate.methods.fit import Fit


def load(folder: str | Path) -> Surrogate:
    """The surrogate in a study's results folder."""
    return read_object(Path(folder) / "model.parquet", Surrogate)


def _with_flags(columns: Columns) -> Columns:
    poles = np.asarray(columns["pole"])
    return columns | {"pole": pa.array(poles == 1, mask=np.isnan(poles))}


def candidates_table(names: Sequence[str], fits: Sequence[Fit]) -> Columns:
    outputs = np.repeat(names, [len(each.candidates["M"]) for each in fits])
    columns = {
        key: np.concatenate([each.candidates[key] for each in fits]) for key in fits[0].candidates
    }
    return _with_flags({"output": outputs} | columns)


def fits_table(surrogate: Surrogate, fits: Sequence[Fit], values: Array, checks: Array) -> Columns:
    """A row per output. `checks` holds the validation runs: their points, then their outputs."""
    rows = [
        each.chosen
        | {
            "front_size": each.candidates["front"].max(),
            "roughness": each.roughness,
            "mean_error": each.mean_error,
            "largest_error": each.largest_error,
            "lower_limit": each.limits[0],
            "upper_limit": each.limits[1],
        }
        for each in fits
    ]
    columns = {key: [row[key] for row in rows] for key in rows[0] if key != "chosen"}
    columns["range"] = np.nanmax(values, axis=0) - np.nanmin(values, axis=0)
    points, truth = np.split(checks[~np.isnan(checks).any(axis=1)], [len(surrogate.variables)], 1)
    errors = np.abs(surrogate(points) - truth) if len(points) else np.full((1, len(fits)), np.nan)
    columns |= {"measured_mean_error": errors.mean(0), "measured_largest_error": errors.max(0)}
    return _with_flags({"output": surrogate.outputs} | columns)
