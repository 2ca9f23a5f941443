"""A study's runs: the points of each block, and the model that is run on them."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent
from stochflow.propagation.methods.sampling import design
from stochflow.propagation.settings import Runs
from stochflow.runtime.blocks import Blocks
from stochflow.runtime.files import fingerprints
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.step import Step
from stochflow.runtime.tables import MatrixRows, read_units


def draws_from(settings: Runs, samples: int) -> int:
    """The runs of a study whose `inputs` have so many samples."""
    if (draws := settings.draws or samples) > samples:
        raise InputError(
            f"`draws` is {draws:,}, but the study '{settings.inputs}' has {samples:,} samples; "
            "raise its `draws`, or lower these"
        )
    return draws


class Campaign:
    def __init__(self, step: Step) -> None:
        self.step, self.settings = step, Runs.model_validate(step.settings)
        self.laws = Independent.of(self.settings.parameters)
        self.source = MatrixRows(step.inputs["inputs"]) if self.settings.inputs else None
        inputs, model = self.source.names if self.source else [], UserModel(step)
        self.data = self._data(model, inputs)
        self.runner = model.runner(self.laws.names, self.laws.constants, self.data, inputs=inputs)
        places = self.runner.columns.values()
        if inputs and all(isinstance(each, int) and each < len(self.laws.names) for each in places):
            raise InputError(
                f"{model.solver.label} takes nothing from the study '{self.settings.inputs}'; give "
                f"it the argument `inputs`, or one named after a column such as '{inputs[0]}'"
            )
        widths = [len(self.laws.names) + len(inputs), *map(len, self.data.values())]
        draws = draws_from(self.settings, len(self.source)) if self.source else None
        self.blocks = Blocks(draws or self.settings.own_draws, max(widths))
        self.points = lru_cache(1)(self._points)

    def _data(self, model: UserModel, inputs: list[str]) -> dict[str, Array]:
        if not self.settings.data:
            return {}
        from stochflow.runtime.reading.table import read_table  # slow to import

        renamed = [new for new, old in self.settings.rename.items() if old in inputs]
        filled = [*self.settings.parameters, *inputs, *renamed, *["inputs"] * bool(inputs)]
        return model.data(read_table(self.settings.data, self.settings), filled)

    @cached_property
    def _design(self) -> Any:
        blocks = self.blocks
        return design(
            self.settings.sampling, blocks.draws, len(self.laws.names), blocks.size, self.step.rng
        )

    def _points(self, block: int) -> Array:
        points, start = self.laws.quantile(self._design(block)), block * self.blocks.size
        if self.source:
            points = np.hstack([points, self.source.between(start, start + len(points))])
        return points

    @cached_property
    def units(self) -> dict[str, str]:
        return (read_units(self.step.inputs["inputs"]) if self.source else {}) | self.settings.units

    @property
    def parameters(self) -> dict[str, int]:
        """Where in a point each of the model's single uncertain arguments is."""
        named = {
            name: place for name, place in self.runner.columns.items() if isinstance(place, int)
        }
        return dict(sorted(named.items(), key=lambda item: item[1]))

    def notes(self, parameters: list[str], outputs: list[str]) -> dict[str, Any]:
        files = [*self.settings.model_files, *filter(None, [self.settings.data])]
        rising = {name: values for name, values in self.data.items() if np.all(np.diff(values) > 0)}
        return {
            "draws": self.blocks.draws,
            "sampling": self.settings.sampling,
            "parameters": parameters,
            "outputs": outputs,
            "axis": dict(list(rising.items())[:1]),
            "inputs": fingerprints(files),
        }
