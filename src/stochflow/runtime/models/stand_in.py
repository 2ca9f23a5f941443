"""A surrogate study as a model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.numerics.rational import Surrogate
from stochflow.runtime.tables import read_object


class StandIn:
    takes_any = False

    def __init__(self, name: str, path: Path) -> None:
        self.surrogate = read_object(path, Surrogate)
        self.label, self.optional = f"the surrogate '{name}'", list(self.surrogate.constants)
        self.arguments = [*self.surrogate.variables, *self.optional]

    def __call__(self, arguments: Mapping[str, Any]) -> Any:
        """A variable that a data column fills, such as a coordinate, gives an output per row."""
        self.surrogate.check_constants(arguments)
        columns = np.broadcast_arrays(*(arguments[name] for name in self.surrogate.variables))
        points = np.stack(columns, axis=-1).reshape(-1, len(columns))
        values = self.surrogate(points).reshape(*columns[0].shape, -1)
        return dict(zip(self.surrogate.outputs, np.moveaxis(values, -1, 0), strict=True))
