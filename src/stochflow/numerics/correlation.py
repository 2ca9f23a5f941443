"""Rank correlation, and the normal correlation that reproduces it (Das 2008, section 3.2.2)."""

import numpy as np

from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array, standardize

SMALLEST_EIGENVALUE = 1e-10


def ranks(values: Array) -> Array:
    """Ranks from 0 within each column; tied values share their mean rank."""
    result = np.empty(values.shape[::-1])
    for column, ranked in zip(np.ascontiguousarray(values.T), result, strict=True):
        order = np.argsort(column)
        edges = np.flatnonzero(np.diff(column[order], prepend=-np.inf, append=np.inf))
        ranked[order] = np.repeat((edges[:-1] + edges[1:] - 1) / 2, np.diff(edges))
    return result.T


def correlation(values: Array) -> Array:
    """Pearson's correlation of the columns; a constant column is correlated with itself only."""
    deviations = standardize(values)
    matrix = deviations.T @ deviations / (len(values) - 1)
    np.fill_diagonal(matrix, 1)
    return np.asarray(matrix)


def rank_correlation(values: Array) -> Array:
    """Spearman's correlation of the columns."""
    return correlation(ranks(values))


def normal_correlation(spearman: Array) -> Array:
    """2 sin(π ρ / 6), which need not be positive definite even where ρ is."""
    return np.asarray(2 * np.sin(np.pi / 6 * spearman))


def nearest_correlation(matrix: Array) -> Array:
    """The positive-definite correlation matrix nearest in the Frobenius norm.

    The solution is (A + diag y)₊, where y minimizes the smooth convex dual
    ½‖(A + diag y)₊‖² − Σy (Malick 2004). A is shifted so that the result passes Cholesky.
    """
    from scipy.optimize import minimize  # slow to import, and most steps never come here

    floor = SMALLEST_EIGENVALUE * np.eye(len(matrix))
    shifted = (matrix + matrix.T) / 2 - floor
    diagonal = 1 - SMALLEST_EIGENVALUE

    def positive_root(y: Array) -> Array:
        eigenvalues, vectors = np.linalg.eigh(shifted + np.diag(y))
        return np.asarray(vectors[:, eigenvalues > 0] * np.sqrt(eigenvalues[eigenvalues > 0]))

    def dual(y: Array) -> tuple[float, Array]:
        root = positive_root(y)
        eigenvalues = np.sum(root**2, axis=0)
        return eigenvalues @ eigenvalues / 2 - diagonal * y.sum(), np.sum(
            root**2, axis=1
        ) - diagonal

    start = diagonal - np.diag(shifted)
    solution = minimize(dual, start, jac=True, method="L-BFGS-B", options={"gtol": 1e-7, "ftol": 0})
    root = positive_root(solution.x)
    squares = np.sum(root**2, axis=1)
    if np.abs(squares - diagonal).max() > 1e-4:
        raise ConvergenceError("the rank correlation could not be repaired; use `density: mixture`")
    root *= np.sqrt(diagonal / squares)[:, None]
    return np.asarray(root @ root.T + floor)
