"""Simulated data, and draws of each data set's posterior at any level of noise.

In standard scores, the prior is a mixture of narrow normal components N(m, h²I). The model is
nearly linear across one, so the component's evidence is known in closed form and a draw of its
posterior is a least-squares fit to perturbed data (randomized maximum likelihood, Oliver et al.
1996). Components all over the prior find every mode. With h = 0 this is plain weighting of prior
draws, which small noise collapses onto one draw.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from stochflow.design.methods.components import Bank, Reader, slopes_at
from stochflow.design.methods.priors import FURTHEST_SCORE
from stochflow.design.methods.triangles import triangle
from stochflow.numerics.arrays import Array

PARTICLES, MOST_ITERATIONS = 16, 10
SURPRISE = (
    0.25  # in noise standard deviations: a fit ends once its last step was this well foretold
)


@dataclass(frozen=True)
class Posteriors:
    """A row of particles per data set, the truth first: it is a draw of its own posterior."""

    scores: Array
    cells: Array
    weights: Array
    """Each row sums to one, or is zero if the model fails at the truth."""


def posteriors(bank: Bank, read: Reader, rng: np.random.Generator) -> Posteriors:
    """The bank's readings and those of `read` have standard, independent errors."""
    (count, size), sensors = bank.truths.shape, bank.values.shape[1]
    offsets = rng.standard_normal((count, PARTICLES, size))
    errors = np.moveaxis(rng.standard_normal((sensors, count, PARTICLES)), 0, 2)
    data = bank.true_values + errors[:, 0]
    chosen, log_factors = _choose(_screen(bank, data), bank.priorities)
    chosen, errors[:, 0] = chosen.ravel(), 0
    scores, log_evidence = _fit(
        bank,
        read,
        chosen,
        data.repeat(PARTICLES, axis=0),
        offsets.reshape(len(chosen), size),
        errors.reshape(len(chosen), sensors),
    )
    logs = (log_evidence + bank.log_weights[chosen]).reshape(count, -1) + log_factors
    logs = np.where(np.isfinite(logs) & np.isfinite(logs[:, :1]), logs, -np.inf)
    weights = np.exp(logs - logs.max(axis=1, keepdims=True).clip(-1e300))
    return Posteriors(
        scores.reshape(count, PARTICLES, size),
        bank.cells[chosen].reshape(count, -1),
        weights / weights.sum(axis=1, keepdims=True).clip(1),
    )


def _screen(bank: Bank, data: Array) -> Array:
    """Roughly, the log weight of each component for each data set. The error of the
    linearizations counts as noise, and is known at the truths."""
    count, sensors = data.shape
    is_sound = np.isfinite(bank.slopes).all(axis=(1, 2))
    values, slopes = np.nan_to_num(bank.values, posinf=0, neginf=0), bank.slopes.copy()
    slopes[~is_sound] = 0
    foretold = values[:count] + _times(slopes[:count], bank.truths - bank.centres[:count])
    misses = np.nan_to_num(bank.true_values - foretold, posinf=0, neginf=0)
    sizes = np.linalg.norm(misses, axis=1, keepdims=True) + 1e-300
    misses *= np.minimum(np.quantile(sizes, 0.9), sizes) / sizes
    covariances = bank.width**2 * slopes @ slopes.swapaxes(1, 2) + 2 * misses.T @ misses / count
    diagonal = np.arange(sensors)
    covariances[:, diagonal, diagonal] = covariances[:, diagonal, diagonal] * (1 + 1e-10) + 1
    roots = np.linalg.cholesky(covariances)
    whiteners = np.linalg.inv(roots)
    padded = np.column_stack([np.nan_to_num(data, posinf=0, neginf=0), -np.ones(count)])
    rows = np.dstack([whiteners, _times(whiteners, values)]).transpose(1, 2, 0)
    # Tails heavier than a normal's, for a model that bends more than usual here.
    freedom, logs, scratch = 10 + 2 * sensors, *np.zeros((2, count, len(values)))
    for row in np.ascontiguousarray(rows):
        logs += np.square(np.matmul(padded, row, out=scratch), out=scratch)
    logs += freedom
    np.multiply(np.log(logs, out=logs), -(freedom + sensors) / 2, out=logs)
    logs += np.where(is_sound, bank.log_weights, -np.inf) - np.log(
        roots[:, diagonal, diagonal]
    ).sum(axis=1)
    return np.asarray(logs)


def _choose(logs: Array, priorities: Array) -> tuple[Array, Array]:
    """Each truth's component and some others, with the logarithms of the factors that make up for
    the rest (priority sampling, Duffield et al. 2007)."""
    count = len(logs)
    keys = logs[:, count:] + priorities
    best = np.argpartition(keys, -PARTICLES, axis=1)[:, -PARTICLES:]
    best = np.take_along_axis(best, (-np.take_along_axis(keys, best, 1)).argsort(axis=1), 1)
    threshold = np.take_along_axis(keys, best[:, -1:], 1)
    chosen = np.column_stack([np.arange(count), count + best[:, :-1]])
    return chosen, (threshold - np.take_along_axis(logs, chosen, 1)).clip(0)


def _times(matrices: Array, vectors: Array) -> Array:
    return np.asarray(np.einsum("nij,nj->ni", matrices, vectors))


def _fit(
    bank: Bank, read: Reader, chosen: Array, data: Array, offsets: Array, errors: Array
) -> tuple[Array, Array]:
    """Gauss-Newton from each chosen centre. Gives the particles and their components' log
    evidence, which is −∞ where a fit does not settle. Truths stay where they are."""
    centres, cells, width = bank.centres[chosen], bank.cells[chosen], bank.width
    scores, values, slopes = centres.copy(), bank.values[chosen], bank.slopes[chosen]
    own, reach = slice(None, None, PARTICLES), width * (4 + sqrt(centres.shape[1]))
    scores[own], values[own] = bank.truths, bank.true_values
    slopes[own] = slopes_at(read, scores[own], cells[own], values[own], bank.step)
    log_evidence, rows = np.full(len(chosen), -np.inf), np.arange(len(chosen))
    for _ in range(MOST_ITERATIONS):
        rows = rows[
            np.isfinite(slopes[rows]).all(axis=(1, 2)) & np.isfinite(data[rows]).all(axis=1)
        ]
        misfits = data[rows] - values[rows] - _times(slopes[rows], centres[rows] - scores[rows])
        moves, logs = _update(width * slopes[rows], misfits, offsets[rows], errors[rows])
        is_truth = rows % PARTICLES == 0
        log_evidence[rows[is_truth]] = logs[is_truth]
        rows, moves, logs = rows[~is_truth], moves[~is_truth], logs[~is_truth]

        steps = centres[rows] + width * moves - scores[rows]
        shares = reach / np.linalg.norm(steps, axis=1).clip(reach)
        reached = (scores[rows] + shares[:, None] * steps).clip(
            -FURTHEST_SCORE - 2, FURTHEST_SCORE + 2
        )
        foretold = values[rows] + _times(slopes[rows], steps)
        scores[rows], values[rows] = reached, read(reached, cells[rows])
        is_done = (np.linalg.norm(values[rows] - foretold, axis=1) < SURPRISE) & (shares == 1)
        log_evidence[rows[is_done]] = logs[is_done]
        if not len(rows := rows[~is_done]):
            break
        slopes[rows] = slopes_at(read, scores[rows], cells[rows], values[rows], bank.step)
    return scores, log_evidence


def _update(slopes: Array, misfits: Array, offsets: Array, errors: Array) -> tuple[Array, Array]:
    """For misfits = slopes x + error, with x and error standard normal: the draw of x's posterior
    that minimizes |slopes x − misfits − errors|² + |x − offsets|², and the misfits' log density."""
    count, sensors, size = slopes.shape
    system = np.zeros((count, sensors + size + 1, size + 2))
    system[:, :sensors] = np.dstack([slopes, misfits, misfits + errors])
    system[:, sensors:-1, :size], system[:, sensors:-1, -1] = np.eye(size), offsets
    upper = triangle(system)
    moves = upper[:, :size, -1].copy()
    for k in reversed(range(size)):
        moves[:, k] /= upper[:, k, k]
        moves[:, :k] -= upper[:, :k, k] * moves[:, k, None]
    diagonal = np.abs(upper.diagonal(axis1=1, axis2=2))
    return moves, -np.log(diagonal[:, :size]).sum(axis=1) - diagonal[:, size] ** 2 / 2
