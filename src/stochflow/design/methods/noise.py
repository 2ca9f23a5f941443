"""The sensors' errors: normal, and perhaps correlated."""

from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class Noise:
    """Two sensors' errors have the correlation `share` × exp(−distance between their `places`)."""

    std: Array
    """Of each candidate."""
    share: float = 0.0
    places: Array | None = None
    """A row per candidate, in correlation lengths. Without them all distances are zero."""

    def correlation(self, first: Array, second: Array) -> Array:
        """Candidates of shapes (..., m) and (..., n) give (..., m, n)."""
        first, second = first[..., :, None], second[..., None, :]
        if self.places is None:
            return np.where(first == second, 1.0, self.share)
        distances = np.linalg.norm(self.places[first] - self.places[second], axis=-1)
        return np.where(first == second, 1.0, self.share * np.exp(-distances))

    def unmixing(self, sensors: Array) -> Array:
        """The matrix that makes these sensors' standardized errors independent."""
        return np.asarray(np.linalg.inv(np.linalg.cholesky(self.correlation(sensors, sensors))))

    def whitener(self, sensors: Array) -> Array:
        return np.asarray(self.unmixing(sensors) / self.std[sensors])

    def innovations(self, scaled: Array, sensors: Array) -> Array:
        """Given each candidate's reading over its `std`, along the last axis: what it reads beyond
        what the errors of `sensors` foretell, in standard deviations of the error that is left."""
        if not self.share or not len(sensors):
            return scaled
        across = self.correlation(sensors, np.arange(len(self.std)))
        slopes = np.linalg.solve(across[:, sensors], across)
        left = (1 - (slopes * across).sum(axis=0)).clip(1e-15)
        return np.asarray((scaled - scaled[..., sensors] @ slopes) / np.sqrt(left))
