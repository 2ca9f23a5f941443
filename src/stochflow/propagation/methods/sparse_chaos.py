"""A sparse polynomial chaos of a model's runs, its cross-validated error and its Sobol indices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import block_diag

from stochflow.numerics.arrays import Array, centre, ratio, spread
from stochflow.numerics.distributions import Marginal
from stochflow.numerics.resampling import Mapper, in_turn
from stochflow.propagation.methods.orthonormal import Polynomials, products
from stochflow.propagation.methods.selection import Problem, select

HIGHEST_DEGREE, MOST_UNIVARIATE = 30, 400
FOLDS, ENOUGH_HELD_OUT, FOLD_TOLERANCE = 5, 500, 1e-6
MOST_SELECTIONS, MOST_DIRECTIONS = 6, 12
LARGEST_ERROR = 0.25
POINTS_PER_PASS = 4096


@dataclass(frozen=True)
class SparseChaos:
    """y = Σₜ coefficients[t] Πᵥ ψ(terms[t, v], xᵥ). The first term is the constant."""

    polynomials: Polynomials
    terms: Array
    coefficients: Array
    """Shape (terms, outputs)."""
    residual: Array
    """Each output's mean squared residual on the runs."""
    error: Array
    """Its mean squared error on runs held out from the choice of terms too, over its variance."""
    sway: Array
    """The share of the variance that hangs on the outermost runs, or lies beyond them."""
    runs: int

    def __call__(self, points: Array) -> Array:
        chunks = np.array_split(points, len(points) // POINTS_PER_PASS + 1)
        return np.vstack(
            [products(self.polynomials(each), self.terms).T @ self.coefficients for each in chunks]
        )

    def with_failures(self, share: float) -> Self:
        """Where runs failed, the chaos is a guess. They tend to be the extreme ones, and a tail
        holds about five times its share of the variance."""
        return replace(self, sway=self.sway + 5 * share)

    @property
    def is_sound(self) -> Array:
        """Whether an output's chaos is close enough to say anything about it."""
        return np.asarray((self.error <= LARGEST_ERROR) & (self.sway <= LARGEST_ERROR))

    @property
    def mean(self) -> Array:
        return np.asarray(self.coefficients[0])

    @property
    def variance(self) -> Array:
        return np.asarray(np.sum(self.coefficients[1:] ** 2, axis=0) + self.residual)

    @property
    def mean_error(self) -> Array:
        share = np.sqrt(self.error / self.runs) + self.sway / 2
        return np.asarray(share * np.sqrt(self.variance) + 1e-14 * abs(self.mean))

    @property
    def share_error(self) -> Array:
        """Of the variance, relative to it, and so of any Sobol index."""
        return _share_error(self.error, self.sway, self.runs)

    def indices(self) -> tuple[Array, Array]:
        """First-order and total Sobol indices, each of shape (variables, outputs).

        The residual is shared out like the smaller half of the terms, whose series it continues.
        """
        squares, involved = self.coefficients[1:] ** 2, self.terms[1:] > 0
        ranks = squares.argsort(axis=0).argsort(axis=0)
        is_small = ranks < len(squares) - np.count_nonzero(squares, axis=0) // 2
        tail = np.where(is_small, squares, 0)
        shares = ratio(squares + self.residual * ratio(tail, tail.sum(axis=0)), self.variance)
        alone = involved & (involved.sum(axis=1, keepdims=True) == 1)
        return alone.T @ shares, involved.T @ shares


def _share_error(error: Array, sway: Array, runs: int) -> Array:
    """From the coefficients' errors, from not knowing where the residual belongs, and the tails."""
    return np.asarray(2 * np.sqrt(error / runs) + error / 2 + sway + 1e-12)


@dataclass(frozen=True)
class _Fit:
    """Of a group of standardized outputs."""

    terms: Array
    coefficients: Array
    residual: Array
    sway: Array


def fit_chaos(
    marginals: Sequence[Marginal],
    points: Array,
    outputs: Array,
    tolerance: float = 1e-10,
    mapper: Mapper = in_turn,
    validate: bool = True,
) -> SparseChaos:
    """`outputs` has shape (runs, outputs). Where there are many, neighbours share their terms.

    Terms are added until the residual is down to `tolerance` of the variance, or no more help.
    To `validate` takes up to five more fits; without it, the errors are NaN.
    """
    (runs, variables), (means, deviations) = points.shape, centre(outputs)
    degree = max(min(HIGHEST_DEGREE, MOST_UNIVARIATE // variables, runs // 3), 3)
    scales = spread(deviations)
    targets = np.array_split(ratio(deviations, scales), min(len(means), MOST_SELECTIONS), axis=1)
    inner = _inner_runs(marginals, points)

    def fitted(tail: float) -> tuple[Polynomials, Array, list[_Fit]]:
        psi = (polynomials := Polynomials.of(marginals, degree, tail))(points)
        return (
            polynomials,
            psi,
            list(mapper(lambda k: _fit(psi, targets[k], inner, tail, tolerance), len(targets))),
        )

    # Polynomials that are not nearly exact may swing beyond the last runs. Then they stop there.
    options = [fitted(0)]
    if any(fit.sway.max() > 10 / runs for fit in options[0][2]):
        options.append(fitted(min(2 / runs, 0.1)))
    polynomials, psi, fits = min(
        options,
        key=lambda each: sum(_share_error(fit.residual, fit.sway, runs).sum() for fit in each[2]),
    )

    terms, places = np.unique(np.vstack([fit.terms for fit in fits]), axis=0, return_inverse=True)
    coefficients = np.zeros((len(terms), len(means)))
    np.add.at(
        coefficients, places.ravel(), block_diag(*(fit.coefficients for fit in fits)) * scales
    )
    coefficients[0] += means
    residual, sway = np.hstack([[fit.residual, fit.sway] for fit in fits])
    error = np.full(len(means), np.nan)
    if validate:
        error = _cross_validate(psi, targets, max(tolerance, FOLD_TOLERANCE), mapper)
    return SparseChaos(polynomials, terms, coefficients, residual * scales**2, error, sway, runs)


def _inner_runs(marginals: Sequence[Marginal], points: Array) -> Array:
    """All but the few that lie furthest out in an unbounded variable."""
    tails = [
        abs(each.cdf(x) - 0.5)
        for each, x in zip(marginals, points.T, strict=True)
        if np.isinf(each.support).any()
    ]
    order = np.argsort(-np.max([np.zeros(len(points)), *tails], axis=0), kind="stable")
    return order[min(10 * len(tails), len(points) // 10) :]


def _fit(psi: Array, targets: Array, inner: Array, tail: float, tolerance: float) -> _Fit:
    terms, coefficients = _regress(psi, targets, tolerance)
    values = products(psi, terms).T
    residuals = targets - values @ coefficients
    sway = tail / 2 * np.max(targets**2, axis=0)
    if not tail and len(inner) < len(values):
        change = np.linalg.lstsq(values[inner], residuals[inner])[0]
        sway = np.sum(abs(change * (2 * coefficients + change))[1:], axis=0)
    return _Fit(terms, coefficients, np.mean(residuals**2, axis=0), sway)


def _cross_validate(psi: Array, targets: list[Array], tolerance: float, mapper: Mapper) -> Array:
    """Folds are consecutive rows: every fifth of a Sobol sequence would be no fair sample."""
    runs = psi.shape[-1]
    folds = min(FOLDS, -(-ENOUGH_HELD_OUT * FOLDS // runs))

    def error(task: int) -> Array:
        group, held = targets[task // folds], np.arange(runs) * FOLDS // runs == task % folds
        terms, coefficients = _regress(psi[..., ~held], group[~held], tolerance)
        predicted = products(psi[..., held], terms).T @ coefficients
        return np.asarray(np.mean((group[held] - predicted) ** 2, axis=0))

    errors = list(mapper(error, len(targets) * folds))
    return np.concatenate(
        [np.mean(errors[k : k + folds], axis=0) for k in range(0, len(errors), folds)]
    )


def _regress(psi: Array, targets: Array, tolerance: float) -> tuple[Array, Array]:
    leading = targets
    if targets.shape[1] > MOST_DIRECTIONS:
        vectors, values, _ = np.linalg.svd(targets, full_matrices=False)
        leading = (vectors * values)[:, :MOST_DIRECTIONS]
    terms = np.zeros((1, psi.shape[1]), np.uint8)
    if size := np.sqrt(np.vdot(leading, leading) / len(leading)):
        terms = select(Problem(np.ascontiguousarray(psi), leading / size), tolerance)
    values = products(psi, terms)
    return terms, np.linalg.solve(values @ values.T, values @ targets)
