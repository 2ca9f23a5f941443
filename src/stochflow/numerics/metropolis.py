"""Metropolis-Hastings on a box, one short chain per draw (Das 2008, section 2.4.3)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class ChainEnds:
    points: Array
    acceptance: float


def metropolis_in_box(
    log_density: Callable[[Array], Array],
    starts: Array,
    box: tuple[Array, Array],
    rng: np.random.Generator,
    steps: int = 300,
    reach: float = 0.3,
) -> ChainEnds:
    """Run a chain from each start, proposing uniformly within `reach` times the box's sides.

    The proposal is cut at the walls, so its volume varies and enters the acceptance ratio.
    """
    lower, upper = box
    half = reach * (upper - lower)

    def window(points: Array) -> tuple[Array, Array]:
        return np.maximum(points - half, lower), np.minimum(points + half, upper)

    def log_weight(points: Array) -> Array:
        low, high = window(points)
        return np.asarray(log_density(points) - np.log(high - low).sum(axis=1))

    points, weights, accepted = starts.copy(), log_weight(starts), 0.0
    for _ in range(steps):
        proposals = rng.uniform(*window(points))
        proposed = log_weight(proposals)
        moves = -rng.standard_exponential(len(points)) < proposed - weights
        points[moves], weights[moves] = proposals[moves], proposed[moves]
        accepted += moves.mean()
    return ChainEnds(points, accepted / steps)
