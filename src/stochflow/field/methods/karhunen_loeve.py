"""Karhunen-Loève reduction (Das 2008, section 2.2.1)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from stochflow.errors import InputError
from stochflow.field.methods.recipe import KEPT_POINT_VARIANCE, KEPT_VARIANCE
from stochflow.numerics.arrays import Array, centre, ratio, spread

NEGLIGIBLE_VARIANCE = 1e-13  # of the first mode's: what rounding leaves in a Gram matrix
WIDEST_SCALES = 1e4  # beyond this ratio of standard deviations, quiet points would be lost in it


@dataclass(frozen=True)
class KarhunenLoeve:
    """Y ≈ mean + scale · Σₖ √λₖ Zₖ vectors[k], with uncorrelated Zₖ of unit variance."""

    mean: Array
    scale: Array
    vectors: Array
    spectrum: Array
    """Eigenvalues, largest first: those of the kept modes, then any others that were computed."""
    total_variance: float

    @property
    def count(self) -> int:
        return len(self.vectors)

    @property
    def modes(self) -> Array:
        """The field's change per standard deviation of each variable."""
        return np.asarray(np.sqrt(self.spectrum[: self.count, None]) * self.vectors * self.scale)

    def scores(self, realizations: Array) -> Array:
        """The variables Z of each realization."""
        projected = (realizations - self.mean) @ (self.vectors / self.scale).T
        return ratio(projected, np.sqrt(self.spectrum[: self.count]))

    def aligned_with(self, other: "KarhunenLoeve") -> "KarhunenLoeve":
        """The same modes with the other's signs, padded to its count with modes of no variance."""
        shared = min(self.count, other.count)
        vectors, spectrum = other.vectors.copy(), np.zeros(other.count)
        overlap = np.einsum("kp,kp->k", self.vectors[:shared], vectors[:shared])
        vectors[:shared] = np.copysign(1, overlap)[:, None] * self.vectors[:shared]
        spectrum[:shared] = self.spectrum[:shared]
        return replace(self, vectors=vectors, spectrum=spectrum)


def karhunen_loeve(
    realizations: Array,
    modes: int | None = None,
    variance: float = KEPT_VARIANCE,
    point_variance: float = KEPT_POINT_VARIANCE,
    scale: Array | None = None,
) -> KarhunenLoeve:
    """Keep `modes` modes, or enough for the given shares of the total and of each point's variance.

    Each mode's first large entry is positive. The eigenproblem has the size of the smaller side,
    realizations or points.
    """
    mean, deviations = centre(realizations)
    stds = spread(deviations)
    if not stds.any():
        raise InputError("no point varies between realizations; check `columns` and `detrend`")
    if scale is None:
        is_wide = stds.max() > WIDEST_SCALES * stds[stds > 0].min()
        scale = np.where(is_wide & (stds > 0), stds, 1)
    if np.any(scale != 1):
        deviations /= scale
    spectrum, vectors = _eigenpairs(deviations, modes)
    variances = (stds / scale) ** 2
    vectors[:, stds == 0] = 0
    if modes is None:
        kept = np.cumsum(spectrum[:, None] * vectors**2, axis=0)
        enough = kept.sum(axis=1) >= variance * variances.sum()
        enough &= np.all(kept >= point_variance * variances, axis=1)
        vectors = vectors[: np.count_nonzero(~enough) + 1]
    return KarhunenLoeve(mean, scale, _with_fixed_signs(vectors), spectrum, float(variances.sum()))


def _eigenpairs(deviations: Array, modes: int | None) -> tuple[Array, Array]:
    rows, points = deviations.shape
    tall = deviations.T if rows < points else deviations
    if modes is not None and tall.shape[1] > max(30 * modes, 300):
        values, vectors = _leading_eigenpairs(np.ascontiguousarray(tall), modes)
    else:
        values, vectors = np.linalg.eigh(tall.T @ tall)
    kept = np.argsort(-values)[: np.count_nonzero(values > NEGLIGIBLE_VARIANCE * values.max())]
    values, vectors = values[kept[:modes]], vectors.T[kept[:modes]]
    if rows < points:
        vectors = vectors @ deviations / np.sqrt(values)[:, None]
    return values / (rows - 1), vectors


def _leading_eigenpairs(tall: Array, count: int) -> tuple[Array, Array]:
    """Of tallᵀ tall, by Lanczos, which is bound by memory. A steep spectrum takes so few steps that
    forming the product would cost more; each block of rows is then used twice from the cache."""
    from scipy.linalg import blas  # slow to import, and small studies never come here
    from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

    size: int = tall.shape[1]
    blocks = np.array_split(tall, tall.size // 50_000 + 1)
    start: Array = np.random.default_rng(0).standard_normal(size)

    def solve(product: Callable[[Array], Array], restarts: int | None) -> tuple[Array, Array]:
        operator = LinearOperator((size, size), product, dtype=float)  # type: ignore[call-overload]
        return eigsh(operator, count, which="LA", v0=start, tol=1e-12, maxiter=restarts)

    try:
        return solve(lambda vector: reduce(np.add, (rows @ vector @ rows for rows in blocks)), 2)
    except ArpackNoConvergence:
        return solve(partial(blas.dsymv, 1.0, (tall.T @ tall).T), None)


def _with_fixed_signs(vectors: Array) -> Array:
    # Not the largest entry: in a symmetric field two of opposite sign tie for that.
    sizes = np.abs(vectors)
    first_large = np.argmax(sizes > 0.6 * sizes.max(axis=1, keepdims=True), axis=1)
    return np.asarray(np.sign(vectors[np.arange(len(vectors)), first_large])[:, None] * vectors)
