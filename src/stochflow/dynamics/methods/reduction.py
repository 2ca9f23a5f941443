"""From a part's matrices to its modes: all of a small one, and the low ones of a large one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse import linalg as sparse_linalg

from stochflow.dynamics.methods.modal import (
    MASSLESS,
    NOT_DEFINITE,
    ROUNDING,
    Modal,
    cleaned,
    damping_factor,
    diagonalize,
)
from stochflow.errors import ConvergenceError, InputError
from stochflow.numerics.arrays import Array

Matrix = Any
Solve = Callable[[Array], Array]
KEPT_WHOLE, MOST_DENSE, FEWEST_MODES, MOST_MODES = 200, 3000, 20, 1000
MARGIN, LAST_ROUND = 2.0, 2
BAND_BYTES = 1.1e9


@dataclass(frozen=True)
class Matrices:
    """Sparse or dense, and symmetric."""

    stiffness: Matrix
    mass: Matrix
    viscous: Matrix | None = None
    structural: Matrix | None = None


def reduce(
    matrices: Matrices,
    top: float,
    points: Sequence[int] | None = None,
    fixed: Sequence[int] = (),
    modes: int | None = None,
) -> Modal:
    """With shapes at every degree of freedom, counted from 0, and valid up to the frequency `top`.

    Without `points`, no mode is left out. With them, a large part keeps its modes up to twice
    `top`, or else the number given, and the residual flexibility at those points.
    """
    size = matrices.stiffness.shape[0]
    is_free = np.any([each.diagonal() for each in vars(matrices).values() if each is not None], 0)
    is_free[list(fixed)] = False
    if not len(free := np.flatnonzero(is_free)):
        raise InputError("none of its degrees of freedom is free; fix fewer")
    stiffness, mass, viscous, structural = (
        None if each is None else sparse.csr_array(each, dtype=float)[free][:, free]
        for each in vars(matrices).values()
    )
    assert stiffness is not None and mass is not None  # noqa: PT018
    shift = _shift(stiffness.diagonal(), mass.diagonal(), top)
    dampers = [each for each in (viscous, structural) if each is not None]
    basis: Matrix = sparse.eye_array(len(free), format="csr")
    loose, trusted = np.zeros((len(free), 0)), inf
    if points is not None and len(free) > max(KEPT_WHOLE, 3 * (modes or 0)):
        loaded = np.flatnonzero(np.isin(free, points))
        basis, trusted = _low_basis(stiffness, mass, dampers, shift, loaded, MARGIN * top, modes)
    elif len(free) > MOST_DENSE:
        raise InputError(f"all modes can be kept of up to {MOST_DENSE:,} dof; lower `modes`")
    elif np.any(mass.diagonal() == 0):
        basis, loose = _split_loose(stiffness, mass, dampers, shift)
    stiffnesses, masses, shapes = _modes_within(basis, stiffness, mass, shift)
    stiffnesses, masses = (np.pad(each, (0, loose.shape[1])) for each in (stiffnesses, masses))
    shapes = np.hstack([shapes, loose])
    factors = [
        np.zeros((0, len(masses)))
        if each is None
        else damping_factor(shapes.T @ (each @ shapes), name)
        for each, name in [(viscous, "damping"), (structural, "structural damping")]
    ]
    everywhere = np.zeros((size, len(masses)))
    everywhere[free] = shapes
    return Modal(stiffnesses, masses, shift, everywhere, factors[0], factors[1], trusted)


def _shift(stiffness: Array, mass: Array, top: float) -> float:
    """Near the band, and within reach of the diagonals. Their median ignores penalty springs."""
    if not (has_both := (stiffness > 0) & (mass > 0)).any():
        return top**2 or 1.0
    typical = np.quantile(stiffness[has_both] / mass[has_both], 0.5, method="lower")
    return float(np.clip(top**2, 1e-10 * typical, typical))


def _split_loose(
    stiffness: Matrix, mass: Matrix, dampers: list[Matrix], shift: float
) -> tuple[Array, Array]:
    """A basis of the motions that meet stiffness or mass, and one of those that meet neither."""
    sizes = abs((stiffness + shift * mass).diagonal())
    damped = sum(abs(each.diagonal()) for each in dampers) * shift**0.5
    scales = np.diag(np.where(sizes > 0, sizes, damped) ** -0.5)
    has_mass = mass.diagonal() != 0
    massless = scales[:, ~has_mass]
    values, vectors = np.linalg.eigh(massless.T @ (stiffness @ massless))
    turned, is_loose = massless @ vectors, abs(values) < ROUNDING * len(values)
    if not is_loose.any():
        return scales, turned[:, :0]
    return np.hstack([scales[:, has_mass], turned[:, ~is_loose]]), turned[:, is_loose]


def _modes_within(
    basis: Matrix, stiffness: Matrix, mass: Matrix, shift: float
) -> tuple[Array, Array, Array]:
    if not basis.shape[1]:
        return np.zeros(0), np.zeros(0), basis
    projected = [sparse.csr_array(basis.T @ (each @ basis)).toarray() for each in (stiffness, mass)]
    _, masses, vectors = diagonalize(projected[0], projected[1], shift)
    shapes = basis @ vectors
    gross = np.sum(abs(shapes) * (abs(stiffness) @ abs(shapes)), axis=0)
    return *cleaned(np.sum(shapes * (stiffness @ shapes), axis=0), masses, gross), shapes


def _low_basis(
    stiffness: Matrix,
    mass: Matrix,
    dampers: list[Matrix],
    shift: float,
    points: Array,
    cutoff: float,
    modes: int | None,
) -> tuple[Array, float]:
    """The low modes, the responses to a force at each point, and to those responses' inertia."""
    if np.any(mass.diagonal() < 0) or (
        mass.nnz > np.count_nonzero(mass.diagonal()) and not _is_semidefinite(mass)
    ):
        raise InputError("its mass is indefinite; check the signs")
    shifted = sparse.csr_array(stiffness + shift * mass)
    if (solve := factorize(shifted)) is None:
        raise InputError(NOT_DEFINITE)
    basis, trusted = _low_modes(mass, shifted, solve, shift, cutoff, modes)
    forces = np.zeros((len(basis), len(points)))
    forces[points, np.arange(len(points))] = 1
    forces = np.hstack([forces, *(each @ basis for each in dampers)])
    for _ in range(2):
        if forces.size:
            added = _orthonormal(solve(forces), basis, shifted)
            basis, forces = np.hstack([basis, added]), mass @ added
    return basis, trusted


def _is_semidefinite(mass: Matrix) -> bool:
    diagonal = mass.diagonal()
    return (
        factorize(mass + sparse.diags_array(1e-6 * diagonal + 1e-12 * diagonal.max())) is not None
    )


def _low_modes(
    mass: Matrix, shifted: Matrix, solve: Solve, shift: float, cutoff: float, modes: int | None
) -> tuple[Array, float]:
    """In rounds, until one finds nothing that is wanted: a single one can miss repeated modes."""
    most = min(int(np.count_nonzero(mass.diagonal())), mass.shape[0] - 1)
    found, squares, count = np.zeros((mass.shape[0], 0)), np.zeros(0), modes or FEWEST_MODES
    while count := min(count, most - len(squares)):
        masses, vectors = _lanczos(mass, shifted, solve, found, count)
        has_mass = masses > MASSLESS / (shift + squares.min(initial=inf))
        if not len(new := (1 / masses[has_mass] - shift).clip(0)):
            break
        if len(squares) and new.min() >= (
            np.sort(squares)[:modes][-1] * (1 - 1e-8) if modes else cutoff**2
        ):
            return found, float(np.sqrt(new.min()))
        found, squares = np.hstack([found, vectors[:, has_mass]]), np.append(squares, new)
        if not modes and np.count_nonzero(squares < cutoff**2) > MOST_MODES:
            raise InputError(
                f"it has over {MOST_MODES:,} modes below twice the top frequency; lower that"
            )
        short = 0 if modes else cutoff / (np.sqrt(new.max()) + 1e-300)
        growth = np.clip(1.3 * short - 1, 0.5, 3) if short > 1 else 0
        count = max(min(int(len(squares) * growth), MOST_MODES + 1 - len(squares)), LAST_ROUND)
    return found, inf


def _lanczos(
    mass: Matrix, shifted: Matrix, solve: Solve, known: Array, count: int
) -> tuple[Array, Array]:
    """The largest m of M x = m (K + sM) x but for the known x. M need not be definite."""
    inertia = mass @ known
    inertia /= np.sqrt(np.sum(known * inertia, axis=0))
    operator: Any = partial(sparse_linalg.LinearOperator, mass.shape, dtype=float)
    rest = operator(lambda x: mass @ x - inertia @ (x @ inertia))
    start = np.random.default_rng(known.shape[1]).standard_normal(len(known))
    try:
        return sparse_linalg.eigsh(
            rest, count, shifted, Minv=operator(solve), which="LA", v0=start, tol=1e-10
        )
    except sparse_linalg.ArpackError as error:
        raise ConvergenceError(f"its modes were not found ({error}); set `modes`") from None


def _orthonormal(vectors: Array, basis: Array, product: Matrix) -> Array:
    """What the vectors add to an orthonormal basis, in the given inner product."""
    vectors = vectors / np.sqrt(np.sum(vectors * (product @ vectors), axis=0) + 1e-300)
    for _ in range(2):  # once leaves rounding errors of the size of what was taken out
        vectors = vectors - basis @ (basis.T @ (product @ vectors))
        values, turn = np.linalg.eigh(vectors.T @ (product @ vectors))
        vectors = vectors @ (turn[:, values > 1e-13] / np.sqrt(values[values > 1e-13]))
    return np.asarray(vectors)


def factorize(matrix: Matrix) -> Solve | None:
    """None unless it is positive definite. A band that fits is faster than SuperLU, and smaller."""
    matrix = sparse.csr_array(matrix)
    entries, size = sparse.tril(matrix).tocoo(), matrix.shape[0]
    orders = [np.arange(size), csgraph.reverse_cuthill_mckee(matrix, symmetric_mode=True)]
    widths = [
        abs((places := order.argsort())[entries.row] - places[entries.col]).max(initial=0)
        for order in orders
    ]
    if 8.0 * size * min(widths) > BAND_BYTES:
        return _factorize_sparse(matrix)
    order = orders[int(np.argmin(widths))]
    rows, columns = (places := order.argsort())[entries.row], places[entries.col]
    band = np.zeros((min(widths) + 1, size), order="F")
    band[abs(rows - columns), np.minimum(rows, columns)] = entries.data
    band, failed = linalg.lapack.dpbtrf(band, lower=1, overwrite_ab=1)
    return (
        None
        if failed
        else lambda forces: linalg.lapack.dpbtrs(band, forces[order], lower=1)[0][places]
    )


def _factorize_sparse(matrix: Matrix) -> Solve | None:
    try:
        factors = sparse_linalg.splu(
            matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
        )
    except RuntimeError:
        return None
    return factors.solve if np.all(factors.U.diagonal() > 0) else None
