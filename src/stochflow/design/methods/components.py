"""The prior as a mixture of narrow normal components, across each of which the model is linear."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Self

import numpy as np

from stochflow.design.methods.priors import FURTHEST_SCORE, Prior
from stochflow.design.methods.tails import log_excess, shifted
from stochflow.numerics.arrays import Array

DATA_SETS, COMPONENTS, WIDEST = 128, 2048, 0.95
OVERLAP = 48  # components that explain a usual data set
Reader = Callable[[Array, Array], Array]
"""Readings at (scores, cells)."""


def component_width(prior: Prior, sensors: int, is_shifted: bool) -> float:
    """The data keep a share of about h √(2 − h²) of the components, per direction they inform."""
    directions = max(min(sensors, len(prior.moments[0])), 1)
    overlap = OVERLAP if sensors >= len(prior.moments[0]) else 3 * OVERLAP  # for the tails
    overlap *= 3 if is_shifted else 1  # such components weigh unequally, so fewer of them count
    kept = min(overlap / min(COMPONENTS, prior.size), 0.5) ** (1 / directions)
    return min(sqrt(1 - sqrt(1 - kept**2)), WIDEST)


def component_dispersion(prior: Prior, sensors: int) -> float:
    """More components in the tails, unless a direction is free: there they add variance."""
    return prior.dispersion if sensors >= len(prior.moments[0]) else 1.0


def slopes_at(read: Reader, scores: Array, cells: Array, values: Array, step: float) -> Array:
    """(points, readings, parameters), by forward differences."""
    count, size = scores.shape
    shifted = read((scores[:, None] + step * np.eye(size)).reshape(-1, size), cells.repeat(size))
    differences = shifted.reshape(count, size, values.shape[1]) - values[:, None]
    return np.asarray(differences.swapaxes(1, 2) / step)


@dataclass(frozen=True)
class Bank:
    """Linearized components. The first `DATA_SETS` are those in which the truths lie."""

    width: float
    step: float
    centres: Array
    cells: Array
    log_weights: Array
    values: Array
    slopes: Array
    truths: Array
    true_values: Array
    priorities: Array
    """A logarithm for each data set and each of the other components."""

    @classmethod
    def of(
        cls,
        read: Reader,
        prior: Prior,
        width: float,
        dispersion: float,
        shift: Array,
        step: float,
        rng: np.random.Generator,
    ) -> Self:
        # Components that kept apart, as stratified ones do, would overstate the variance.
        own, others = prior.seeds(DATA_SETS, rng), prior.seeds(COMPONENTS, rng, stratified=False)
        narrowing = sqrt(1 - width**2)
        scores = shifted(np.vstack([own.scores, dispersion * others.scores]), narrowing * shift)
        cells = np.concatenate([own.cells, others.cells])
        log_weights = -log_excess(scores, narrowing * shift, dispersion)
        if dispersion > 1:  # the model need not hold where the prior has no mass
            is_far = (np.abs(scores).max(axis=1) > FURTHEST_SCORE) & (
                np.arange(len(cells)) >= DATA_SETS
            )
            scores[is_far], log_weights[is_far] = 0, -np.inf
        centres = narrowing * scores
        offsets = shifted(rng.standard_normal(own.scores.shape), width * shift)
        truths = centres[:DATA_SETS] + width * offsets
        values = read(centres, cells)
        slopes = slopes_at(read, centres, cells, values, step)
        true_values = read(truths, own.cells)
        priorities = rng.standard_exponential((DATA_SETS, COMPONENTS), dtype=np.float32)
        return cls(
            width,
            step,
            centres,
            cells,
            log_weights,
            values,
            slopes,
            truths,
            true_values,
            priorities,
        )
