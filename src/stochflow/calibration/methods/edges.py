"""Whether a posterior presses against its prior."""

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Marginal

MOST_PILE, LEAST_TAIL, LARGEST_PILE = 1.6, 1e-3, 100.0


def pile(prior: Marginal, draws: Array) -> tuple[float, float | None]:
    """The likelihood at the prior's worse edge over that in the posterior's middle, and the edge.

    It is 1 if the data say nothing, 1.3 for a peak on the edge, and 2.1 for a peak far outside.
    """
    places = prior.cdf(draws)
    piles: list[tuple[float, float | None]] = [(0.0, None)]
    for edge, distances in zip(prior.support, (places, 1 - places), strict=True):
        if abs(edge) < 1e300:
            near, low, high = np.quantile(
                distances, [max(0.05, min(50 / len(draws), 0.2)), 0.25, 0.75]
            )
            share = np.mean(distances <= near)
            piles.append((min(2 * share * (high - low) / max(near, 1e-300), LARGEST_PILE), edge))
    return max(piles, key=lambda each: each[0])


def tail(prior: Marginal, draws: Array) -> float:
    """The prior's probability beyond the posterior median, on a side where it has no edge."""
    place = float(prior.cdf(np.median(draws, keepdims=True))[0])
    sides = zip(prior.support, (place, 1 - place), strict=True)
    return min((each for edge, each in sides if abs(edge) >= 1e300), default=0.5)
