"""A finished study's tables, as the figures and the report need them. Most are optional."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.homogenization import results
from stochflow.homogenization.methods.windows import ScatterLaw, scatter_law, unconstrained
from stochflow.numerics.arrays import Array, ratio
from stochflow.runtime import tables

MOST_SAMPLES = 50_000


def read_cantilever(path: Path) -> dict[str, Any]:
    values = tables.read_matrix(path, MOST_SAMPLES)
    columns = {"trace": values[:, 0], "energy": values[:, 1], "deflections": values[:, 2:]}
    return columns | tables.read_notes(path)


class Stored:
    def __init__(self, inputs: Mapping[str, Path]) -> None:
        self.inputs = inputs
        self.specimens = results.read_specimens(inputs["specimens"])
        self.notes = tables.read_notes(inputs["specimens"])
        self.bounds = results.read_bounds(inputs["bounds"])
        self.law = results.read_law(inputs["law"]) if "law" in inputs else None
        self.size = self.specimens.matrices.shape[-1]

    def rows(self, name: str) -> list[dict[str, Any]]:
        return tables.read_rows(self.inputs[name]) if name in self.inputs else []

    def matrices(self, name: str) -> Array:
        if name not in self.inputs:
            return np.empty((0, self.size, self.size))
        return results.read_matrices(self.inputs[name], MOST_SAMPLES)

    @cached_property
    def samples(self) -> Array:
        return self.matrices("samples")

    @cached_property
    def cantilever(self) -> dict[str, Any] | None:
        beam = read_cantilever(self.inputs["cantilever"]) if "cantilever" in self.inputs else None
        return beam if beam and len(beam["trace"]) else None

    @cached_property
    def traces_by_side(self) -> dict[int, Array]:
        """Of the windows solved for the purpose and, at their own side, of the specimens."""
        if "scatter" not in self.inputs:
            return {}
        windows = results.read_specimens(self.inputs["scatter"])
        traces, sides = np.trace(windows.matrices, axis1=1, axis2=2), windows.details["side"]
        groups = {int(side): traces[sides == side] for side in np.unique(sides)}
        groups[round(self.notes["side"])] = np.trace(self.specimens.matrices, axis1=1, axis2=2)
        return dict(sorted(groups.items()))

    @cached_property
    def scatter(self) -> tuple[Array, Array, Array]:
        """Sides with several windows, their counts, and the traces' coefficients of variation."""
        groups = {side: each for side, each in self.traces_by_side.items() if len(each) > 1}
        rows = [(side, len(each), each.std(ddof=1), each.mean()) for side, each in groups.items()]
        sides, counts, stds, means = np.reshape(rows, (-1, 4)).T
        scatters = ratio(stds, means)
        if len(sides) and self.notes.get("has_set_fractions"):
            shape = results.read_microstructure(self.inputs["microstructure"]).shapes[0]
            scatters = unconstrained(sides, scatters, shape[0], len(shape))
            return sides[sides < shape[0]], counts[sides < shape[0]], scatters[sides < shape[0]]
        return sides, counts, scatters

    @cached_property
    def scatter_law(self) -> ScatterLaw | None:
        return scatter_law(*self.scatter)


def modulus_name(settings: Mapping[str, Any], size: int) -> str:
    """Of the stress over the strain along it, with no other stress in the plane or volume."""
    return (
        "The plane-strain modulus"
        if (size, settings["plane"]) == (3, "strain")
        else "Young's modulus"
    )
