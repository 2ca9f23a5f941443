"""Importance sampling for a prediction whose variance lies in a tail of the prior.

Plain draws seldom get there, so they understate both the utility and its standard error.
"""

from math import log

import numpy as np

from stochflow.design.methods.priors import FURTHEST_SCORE, Prior
from stochflow.design.methods.problem import Response
from stochflow.numerics.arrays import Array, ratio

PILOT, ROUNDS = 4096, 4
NEAREST, FURTHEST = 1.4, 3.5  # a shift's length, in standard scores


def shifted(scores: Array, shift: Array) -> Array:
    """With every other row moved. The rest keep each weight below two."""
    return np.asarray(scores + np.outer(np.arange(len(scores)) % 2, shift))


def log_excess(scores: Array, shift: Array, dispersion: float = 1.0) -> Array:
    """The density of `shifted(dispersion × normal scores)` over that of normal scores."""
    moved = (scores @ shift - shift @ shift / 2) / dispersion**2
    widened = (1 - dispersion**-2) * (scores**2).sum(axis=-1) / 2 - len(shift) * log(dispersion)
    return np.asarray(np.logaddexp(0, moved) - log(2) + widened)


@np.errstate(all="ignore")
def tail_shift(
    prediction: Response, prior: Prior, weights: Array | None, rng: np.random.Generator
) -> Array:
    """The mean score, weighted by the prediction's squared deviation (the cross-entropy method).

    It is zero where plain draws will do. Without `weights` all components count alike.
    """
    none = shift = np.zeros(len(prior.moments[0]))
    for _ in range(ROUNDS if prior.has_tails else 0):
        seeds = prior.seeds(PILOT, rng)
        scores = shifted(prior.dispersion * seeds.scores, shift)
        values = prediction(prior.points(scores.clip(-FURTHEST_SCORE, FURTHEST_SCORE), seeds.cells))
        is_sound = np.isfinite(values).all(axis=1)
        scores, values = scores[is_sound], values[is_sound] - values[is_sound][0]
        chances = np.exp(-log_excess(scores, shift, prior.dispersion))
        squares = (values - chances @ values / chances.sum()) ** 2
        own = ratio(np.ones(values.shape[1]), chances @ squares) if weights is None else weights
        shares = chances * (squares * own).sum(axis=1)
        shift = ratio(shares, shares.sum()) @ scores
        if not (length := np.linalg.norm(shift)) > NEAREST:
            return none
        shift *= min(FURTHEST / length, 1)
    return shift
