"""Quadratic programs with a banded matrix and non-negative unknowns."""

from typing import Any

import numpy as np
from scipy.linalg import blas, get_lapack_funcs

from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array


def solve_nonnegative(band: Array, right: Array, tolerance: float = 1e-8) -> Array:
    """Minimise ½ xᵀA x − rightᵀx over x ≥ 0, where `band` is A's lower band in LAPACK's layout.

    Residuals are in double precision, so the factors, which are most of the work, can be in single
    unless A is too ill conditioned for that.
    """
    if right.max() <= 0:
        return np.zeros_like(right)
    scaled = np.asfortranarray(band / band[0].max())
    for precision, most in (np.float32, 25), (np.float64, 100):
        found = _interior_point(
            scaled, right / right.max(), scaled.astype(precision), tolerance, most
        )
        if found is not None:
            return np.asarray(found * (right.max() / band[0].max()))
    raise ConvergenceError("the non-negative solve did not converge; raise `weights`")


def _interior_point(
    band: Array, right: Array, rounded: Array, tolerance: float, most: int
) -> Array | None:
    """Mehrotra's predictor-corrector, which takes about ten factorizations."""
    routines: Any = get_lapack_funcs(("pbtrf", "pbtrs"), (rounded,))
    factorize, substitute = routines

    def times(vector: Array) -> Array:
        return np.asarray(blas.dsbmv(len(band) - 1, 1.0, band, vector, lower=True))

    def direction(target: Array) -> tuple[Array, float]:
        """Toward x z = x z + target, with the longest step that keeps both positive."""
        move = substitute(factor, target / x - residual, lower=True)[0]
        step = np.array([move, (target - z * move) / x])
        return step, 1 / max(np.max(-step / point), 1e-9)

    ones, factor = np.ones_like(right), np.empty_like(rounded)
    point = np.array([ones / times(ones).max(), ones]) / 4
    for _ in range(most):
        x, z = point
        residual, gap = times(x) - right - z, x @ z
        allowed = tolerance * abs(right @ x)
        if gap <= allowed and np.abs(residual).max() <= 100 * tolerance:
            return np.where(x * band[0] > z, x, 0)
        factor[:] = rounded
        factor[0] += z / x
        factor, failed = factorize(factor, lower=True, overwrite_ab=True)
        if failed:
            break
        step, reach = direction(-x * z)
        centring = (np.dot(*(point + min(reach, 1) * step)) / gap) ** 3
        aim = max(centring * gap, allowed / 10) / len(x)  # the residual must keep up with the gap
        step, reach = direction(aim - x * z - step[0] * step[1])
        point = point + min(0.995 * reach, 1) * step
    return None
