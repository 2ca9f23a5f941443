"""What a design is chosen for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stochflow.design.methods.noise import Noise
from stochflow.design.methods.priors import Prior
from stochflow.numerics.arrays import Array

Design = tuple[int, ...]
"""Candidates, in ascending order."""
Response = Callable[[Array], Array]
"""A row of outputs for each row of parameters."""
VALUES_PER_CALL = 4_000_000


@dataclass(frozen=True)
class Problem:
    model: Response
    """What every candidate would read, without noise."""
    prediction: Response
    prior: Prior
    noise: Noise

    @property
    def candidates(self) -> int:
        return len(self.noise.std)

    def read(self, points: Array, sensors: Array) -> Array:
        """The model at some candidates. One with a method `selected` is spared the others."""
        if not len(points) or not len(sensors):
            return np.empty((len(points), len(sensors)))
        if hasattr(self.model, "selected"):
            return np.asarray(self.model.selected(points, sensors))
        parts = np.array_split(points, -(-len(points) * self.candidates // VALUES_PER_CALL))
        return np.concatenate([self.model(part)[:, sensors] for part in parts])
