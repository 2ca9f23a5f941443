"""A study's grid, in its variables' own units, and the table of its runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent, Marginal
from stochflow.numerics.limits import check_product
from stochflow.numerics.rational import Box
from stochflow.runtime.models.outputs import Runs
from stochflow.runtime.tables import write_matrix
from stochflow.surrogate.methods.domain import covering_box
from stochflow.surrogate.methods.grid import Cdfs, Grid
from stochflow.surrogate.settings import Domain

MOST_VALUES = 100_000_000
MOST_LISTED = 100


@dataclass(frozen=True)
class Layout:
    variables: list[str]
    constants: Mapping[str, float]
    marginals: list[Marginal]
    box: Box
    grid: Grid

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        domain = Domain(parameters=settings["parameters"], nodes=settings["nodes"])
        laws = Independent.of(domain.parameters)
        box, marginals = covering_box(laws.marginals), list(laws.marginals.values())
        return cls(laws.names, laws.constants, marginals, box, Grid(domain.shape))

    @property
    def cdfs(self) -> Cdfs:
        def cdf(k: int, unit: Array) -> Array:
            points = self.box.from_unit(np.outer(unit, np.ones(len(self.variables))))
            return self.marginals[k].cdf(points[:, k])

        return [partial(cdf, k) for k in range(len(self.variables))]

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        points = np.column_stack([each.quantile(rng.random(count)) for each in self.marginals])
        return points.clip(self.box.lower, self.box.upper)

    @property
    def points(self) -> Array:
        return self.box.from_unit(self.grid.points)

    @property
    def axes(self) -> list[Array]:
        return [np.unique(column) for column in self.points.T]

    @property
    def header(self) -> list[str]:
        """Of grid.csv. A space keeps a spreadsheet from taking a name for a formula."""
        names = *self.variables, *self.constants
        return [" " * name.startswith(("=", "+", "-", "@")) + name for name in names]

    def describe(self, point: Array) -> str:
        return ", ".join(f"{name} = {x:.9g}" for name, x in zip(self.variables, point, strict=True))

    def write_runs(self, path: Path, points: Array, runs: Runs, **notes: Any) -> None:
        """The points and a column per output. The first failures go in the notes."""
        if not runs.names:
            raise InputError(f"every run failed, the first because {runs.failures[0]}")
        if shared := set(runs.names) & set(self.variables):
            raise InputError(f"`{shared.pop()}` is both a variable and an output; rename one")
        within_limit(runs, len(points))
        failures = [
            {"point": self.describe(points[row]), "cause": cause}
            for row, cause in list(runs.failures.items())[:MOST_LISTED]
        ]
        names, values = [*self.variables, *runs.names], np.hstack([points, runs.values])
        write_matrix(path, names, values, failed=len(runs.failures), failures=failures, **notes)


def within_limit(runs: Runs, points: int) -> Array:
    """The values of some runs, unless those of so many points would be too many."""
    remedy = "lower `nodes`, or return fewer outputs"
    check_product(MOST_VALUES, remedy, runs=points, outputs=len(runs.names))
    return runs.values
