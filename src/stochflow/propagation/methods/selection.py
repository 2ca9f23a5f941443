"""Choosing the few terms of a polynomial chaos that the runs support.

Each round adds the most promising terms to a working set and drops the least useful ones. The set
grows even while it explains little, since many terms of one size show only when most are in. The
best subset met on the way is kept, by

    n ln(RSS · amplification) + Σ cost · n / (n − k).

A term costs twice the logarithm of the number of terms up to
its degree: the more there are to choose from, the better one fits by chance.
"""

from dataclasses import dataclass
from functools import cache
from math import comb, log

import numpy as np
from scipy.linalg import blas, lapack

from stochflow.numerics.arrays import Array
from stochflow.numerics.basis import Basis
from stochflow.propagation.methods.orthonormal import products

FIRST_SIZE, MOST_TERMS, MOST_STEMS = 20, 400, 300
ROUNDING = 1e-14


@dataclass(frozen=True)
class Problem:
    psi: Array
    """Shape (degrees, variables, runs)."""
    targets: Array
    """Shape (runs, columns), with a mean square of one over all columns together."""

    @property
    def runs(self) -> int:
        return len(self.targets)

    def costs(self, degrees: Array) -> Array:
        return np.asarray(_costs(self.psi.shape[1])[degrees.clip(max=255)])


@cache
def _costs(variables: int) -> Array:
    return np.array([2 * log(comb(variables + degree, degree)) for degree in range(256)])


@cache
def _low_terms(variables: int, most: int, highest: int) -> Array:
    order = max(k for k in range(1, highest + 1) if k == 1 or comb(variables + k, k) <= most)
    return Basis("legendre", variables, order).indices.astype(np.uint8)


def amplification(traces: Array | float, terms: Array | int, runs: int) -> Array:
    """By about how much the true error exceeds that on the runs, from tr G⁻¹ of the Gram matrix.

    High degrees in a normal variable fit the runs well and swing widely beyond them, where they
    have most of their variance. Held-out runs do not show it, but n tr G⁻¹ far exceeds k.
    """
    return np.asarray(1 + np.maximum(runs * traces - terms, 0) / 10)


def _distinct(terms: Array) -> Array:
    """In the order of first appearance."""
    keys = terms.view(f"V{terms.shape[1]}").ravel().tolist()
    return np.frombuffer(b"".join(dict.fromkeys(keys)), np.uint8).reshape(-1, terms.shape[1])


@dataclass(frozen=True)
class Subset:
    members: Array
    score: float
    error: float


def select(problem: Problem, tolerance: float) -> Array:
    """The terms, constant first. The search ends early at a mean squared error of `tolerance`."""
    runs = problem.runs
    most = max(min(runs // 2, MOST_TERMS), 1)
    working = best = np.zeros((1, problem.psi.shape[1]), np.uint8)
    residuals, lowest, size, stalled = problem.targets, np.inf, min(FIRST_SIZE, most), 0
    while stalled < 2:
        pool = _distinct(np.vstack([working, _promising(problem, working, residuals, size + 20)]))
        values = products(problem.psi, pool)
        gram, moments = values @ values.T, values @ problem.targets
        costs = problem.costs(pool.sum(axis=1))
        chosen = _forward(gram, moments, costs, len(working), size + size // 3, runs)
        kept, found = _backward(gram[chosen][:, chosen], moments[chosen], costs[chosen], size, runs)
        # With terms to spare or no room for more, a round must gain a tenth to earn another.
        is_ample = size == most or (found.error < 0.01 and 3 * len(found.members) < 2 * size)
        stalled += is_ample and found.score > lowest - 0.1 * runs
        if found.score < lowest:
            best, lowest = pool[chosen[found.members]], found.score
            if found.error <= tolerance:
                break
        kept = chosen[kept]
        coefficients = np.linalg.solve(gram[kept][:, kept], moments[kept])
        working, residuals = pool[kept], problem.targets - values[kept].T @ coefficients
        size = min(size + size // 2, most)
    return best


def _promising(problem: Problem, working: Array, residuals: Array, count: int) -> Array:
    """Among a stem times any degree of a further variable; one matrix product tries them all.

    Stems are the low terms, the working ones, and those with one variable taken out.
    """
    psi, (degrees, variables, runs) = problem.psi, problem.psi.shape
    rows, taken = np.nonzero(working)
    shortened = working[rows]
    shortened[np.arange(len(rows)), taken] = 0
    low = _low_terms(variables, MOST_STEMS if variables > 4 else 15, degrees - 1)
    stems = _distinct(np.vstack([low, working, shortened]))
    stems = stems[np.count_nonzero(stems, axis=1) < variables]
    values, gains = products(psi, stems), np.zeros((len(stems), (degrees - 1) * variables))
    leading = np.linalg.eigh(residuals.T @ residuals)[1][:, -2:]
    for direction in (residuals @ leading).T:
        gains += ((values * direction) @ psi[1:].reshape(-1, runs).T) ** 2
    gains = gains.reshape(len(stems), -1, variables) / (np.vdot(residuals, residuals) + 1e-300)
    gains -= problem.costs(stems.sum(axis=1, dtype=int)[:, None] + np.arange(1, degrees))[..., None]
    gains = np.where(stems[:, None] > 0, -np.inf, gains).ravel()
    # A term can come from each of its variables, and may be a working one.
    top = np.argpartition(-gains, min(4 * count, len(gains) - 1))[: 4 * count]
    top = top[np.argsort(-gains[top], kind="stable")]
    stem, degree, variable = np.unravel_index(
        top[gains[top] > -np.inf], (len(stems), degrees - 1, variables)
    )
    terms = stems[stem]
    terms[np.arange(len(terms)), variable] = degree + 1
    return _distinct(terms)[: 2 * count]


def _forward(gram: Array, moments: Array, costs: Array, given: int, most: int, runs: int) -> Array:
    """The first `given` terms, then the best one at a time: a pivoted Cholesky factorization."""
    most = max(min(most, len(gram), runs - 2), given)
    joined = np.hstack([gram, moments])
    factor = np.empty((most, joined.shape[1]))
    factor[:given] = blas.dtrsm(
        1.0, np.linalg.cholesky(gram[:given, :given]), joined[:given], lower=1
    )
    terms, targets = factor[:, : len(gram)], factor[:, len(gram) :]
    lengths = gram.diagonal() - np.vecdot(terms[:given].T, terms[:given].T)
    left, rss = (moments - terms[:given].T @ targets[:given]).T, runs - np.sum(targets[:given] ** 2)
    chosen, shortest = list(range(given)), 1e-5 * np.maximum(gram.diagonal(), runs)
    for k in range(given, most):
        lengths[lengths < shortest] = np.inf
        scores = np.vecdot(left.T, left.T) / lengths * (runs / max(rss, 1e-300)) - costs
        scores[lengths == np.inf] = -np.inf
        best = int(scores.argmax())
        if rss < ROUNDING * runs or lengths[best] == np.inf:
            break
        factor[k] = (joined[best] - terms[:k, best] @ factor[:k]) / lengths[best] ** 0.5
        lengths -= terms[k] ** 2
        left -= targets[k, :, None] * terms[k]
        rss -= targets[k] @ targets[k]
        chosen.append(best)
    return np.array(chosen)


def _backward(
    gram: Array, moments: Array, costs: Array, most: int, runs: int
) -> tuple[Array, Subset]:
    """Drop terms one at a time. Gives the `most` that stay longest, and the best subset of them."""
    inverse = lapack.dpotrs(lapack.dpotrf(gram)[0], np.eye(len(gram)))[0]
    coefficients = inverse @ moments
    fitted = 2 * np.vdot(coefficients, moments) - np.vdot(coefficients, gram @ coefficients)
    rss, trace, cost = max(runs - fitted, 0) + ROUNDING * runs, inverse.trace(), costs.sum()
    barred, best = np.zeros(len(gram)), Subset(np.zeros(1, int), np.inf, np.inf)
    for size in range(len(gram), 0, -1):
        if size == min(most, len(gram)):
            kept = np.flatnonzero(barred == 0)
        error = rss / runs * float(amplification(trace, size, runs))
        if size <= most and (score := runs * (log(error) + cost / (runs - size))) < best.score:
            best = Subset(np.flatnonzero(barred == 0), score, error)
        if size == 1 or runs * log(rss / runs) > best.score:
            break
        pivots = inverse.diagonal() + barred
        sums = rss + np.vecdot(coefficients, coefficients) / pivots
        traces = trace - np.vecdot(inverse.T, inverse.T) / pivots
        scores = (
            np.log(sums * amplification(traces, size - 1, runs)) - costs / (runs - size) + barred
        )
        worst = int(scores[1:].argmin()) + 1  # the constant stays
        rss, trace, cost, barred[worst] = sums[worst], traces[worst], cost - costs[worst], np.inf
        column = inverse[:, worst].copy()
        coefficients -= column[:, None] * (coefficients[worst] / column[worst])
        inverse = blas.dger(-1 / column[worst], column, column, a=inverse, overwrite_a=1)
    return kept, best
