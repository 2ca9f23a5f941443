"""A propagation study's stored tables, and its chaos as a Python object."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.propagation.methods.sparse_chaos import SparseChaos
from stochflow.propagation.methods.statistics import Estimate
from stochflow.runtime import tables
from stochflow.runtime.columns import Columns, floats, stacked


@dataclass(frozen=True)
class Expansion:
    parameters: list[str]
    outputs: list[str]
    chaos: SparseChaos

    def __call__(self, **parameters: Any) -> dict[str, Array]:
        """Each output at the parameters' values, which are broadcast together."""
        columns = np.broadcast_arrays(*(parameters[name] for name in self.parameters))
        values = self.chaos(np.stack(columns, axis=-1).reshape(-1, len(columns)))
        return dict(zip(self.outputs, values.T.reshape(-1, *columns[0].shape), strict=True))

    def sensitivity(self) -> Columns:
        """NaN for an output that does not vary, or that the chaos cannot follow."""
        chaos = self.chaos
        is_known = chaos.is_sound & (chaos.variance > 0)
        first, total, error = (
            np.where(is_known, each, np.nan) for each in (*chaos.indices(), chaos.share_error)
        )
        rows = [
            {
                "output": name,
                "parameter": self.parameters,
                "first": first[:, k],
                "total": total[:, k],
                "error": error[k],
            }
            for k, name in enumerate(self.outputs)
        ]
        return stacked(rows, {"output": str, "parameter": str} | floats("first", "total", "error"))

    def estimates(self) -> Mapping[str, list[Estimate]]:
        chaos, std = self.chaos, np.sqrt(self.chaos.variance)
        pairs = {
            "chaos_mean": (chaos.mean, chaos.mean_error),
            "chaos_std": (std, std * chaos.share_error / 2),
            "chaos_variance": (chaos.variance, chaos.variance * chaos.share_error),
        }
        return {
            self.outputs[k]: [
                Estimate(name, value[k], error[k]) for name, (value, error) in pairs.items()
            ]
            for k in np.flatnonzero(chaos.is_sound)
        }


def first_finished(samples: Path, count: int, failed: Array) -> Array:
    """The rows of the first `count` runs that did not fail, or of all there are."""
    rows, kept, start = tables.MatrixRows(samples), list[Array](), 0
    while start < len(rows) and (wanted := count - sum(map(len, kept))) > 0:
        stop = min(start + count, len(rows))
        kept.append(rows.between(start, stop)[~np.isin(np.arange(start, stop), failed)][:wanted])
        start = stop
    return np.vstack(kept)


def read_runs(path: Path) -> tuple[dict[str, Any], Array]:
    """From the table of failures: what was run, and which runs failed."""
    return tables.read_notes(path), tables.read_columns(path)["run"]


def load(folder: str | Path) -> Expansion:
    """The chaos of a finished study, from its folder in the results."""
    path = Path(folder).expanduser() / "chaos.parquet"
    if not path.is_file():
        raise InputError(
            f"{folder} holds no chaos.parquet; give the folder of a study that fits one"
        )
    return tables.read_object(path, Expansion)
