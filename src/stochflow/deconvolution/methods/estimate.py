"""What either method says of an episode."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from stochflow.deconvolution.methods.statistics import statistics
from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class Estimate:
    times: Array
    curve: Array
    """Rows: the estimate, and the band's lower and upper edge."""
    output: Array
    """The output that the estimated input gives."""
    statistics: Array
    """Rows as in `curve`, and a column per statistic."""
    usual_share: float = np.nan
    """The probability that the input is one bout like those of the training."""
    unexplained: str = ""
    """Why the population cannot explain the episode, if it cannot."""
    by_sensor: Array = field(default_factory=lambda: np.empty(0))
    """A row per possible sensor: its parameters, its share, and its input where the curve peaks."""

    @classmethod
    def from_draws(
        cls, times: Array, draws: Array, output: Array, level: float, point: Array | None = None
    ) -> Self:
        """Without a `point` estimate: the draws' mean curve, and their statistics' medians."""
        tails = [0.5, (1 - level) / 2, (1 + level) / 2]
        curve, values = np.quantile(draws, tails, axis=0), statistics(times, draws)
        curve[0] = draws.mean(axis=0) if point is None else point
        # A rate that most draws lack has no estimate; it is not that of the few that have it.
        known = np.mean(np.isfinite(values), axis=0) > 0.5
        summary = np.full((3, values.shape[1]), np.nan)
        summary[:, known] = np.nanquantile(values[:, known], tails, axis=0)
        if point is not None:
            summary[0] = np.where(known, statistics(times, point[None])[0], np.nan)
        return cls(times, _enclosing(curve), output, _enclosing(summary))


def _enclosing(rows: Array) -> Array:
    """Where most draws are zero, their mean lies outside their quantiles."""
    return np.array([rows[0], np.minimum(rows[0], rows[1]), np.maximum(rows[0], rows[2])])
