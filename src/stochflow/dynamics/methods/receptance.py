"""The receptance of a part's modes, with or without damping that couples them."""

from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array, in_passes

VALUES_PER_SOLVE, VALUES_PER_ITERATION = 500_000, 16_000
MODES_PER_FORCE, MOST_ITERATIONS, RESIDUAL = 12, 30, 1e-11
MOST_DAMPERS, DETUNING = 24, 1e-8


@dataclass(frozen=True)
class Sample:
    """Draws of a part's modes. Each array has a first axis of draws, which may be one for all."""

    stiffness: Array
    mass: Array
    shapes: Array
    viscous: Array
    """Of each mode alone, as is `structural`."""
    structural: Array
    viscous_factor: Array
    """F, of a further damping FᵀF. Each row acts like one damper."""
    structural_factor: Array

    def receptance(self, omega: Array, columns: int) -> Array:
        """Shape (points, columns, draws, frequencies): the forces are at the first points."""
        # k − ω² m + i (ω c + d) as one real product, which makes no large temporaries.
        terms = np.broadcast_arrays(self.stiffness, self.mass, self.viscous, self.structural)
        rates = np.array([np.ones_like(omega), -(omega**2), 1j * omega, np.full(len(omega), 1j)])
        dynamic = (np.stack(terms, axis=-1) @ rates.view(float)).view(complex)
        if np.any((self.viscous + self.structural == 0) & (self.stiffness > 0)):
            # On a part's undamped resonance, the assembly's response is still finite.
            least = DETUNING * self.stiffness[..., None]
            dynamic = np.where(abs(dynamic) < least, least, dynamic)
        factors = self.viscous_factor, self.structural_factor
        if not (rank := sum(each.shape[1] for each in factors)):
            return _uncoupled(np.reciprocal(dynamic, out=dynamic), self.shapes, columns)
        is_few = rank <= min(MOST_DAMPERS, dynamic.shape[1] // 4)
        arrays, found = (dynamic, self.shapes, *factors), []
        for draw in range(max(map(len, arrays))):
            diagonal, rows, *own = (each[draw % len(each)] for each in arrays)
            dampers = [
                (factor, 1j * rate)
                for factor, rate in zip(own, (omega, np.ones_like(omega)), strict=True)
                if len(factor)
            ]
            found.append((_few_dampers if is_few else _coupled)(diagonal, dampers, rows, columns))
        return np.stack(found, axis=2)


Dampers = list[tuple[Array, Array]]
"""Real matrices, each with its complex multiplier at every frequency."""


def _uncoupled(flexibility: Array, shapes: Array, columns: int) -> Array:
    _, size, frequencies = flexibility.shape
    pairs = (shapes[:, :, None] * shapes[:, None, :columns]).reshape(len(shapes), -1, size)
    found: Array = (pairs @ flexibility.view(float)).view(complex)
    return found.reshape(len(found), -1, columns, frequencies).transpose(1, 2, 0, 3)


def _few_dampers(diagonal: Array, dampers: Dampers, rows: Array, columns: int) -> Array:
    """Woodbury's identity: each damper is a point of the part, and its force is solved for."""
    rates = np.hstack([np.tile(rate[:, None], len(factor)) for factor, rate in dampers])[..., None]
    shapes, rank = np.vstack([*(factor for factor, _ in dampers), rows]), rates.shape[1]
    bare = _uncoupled(1 / diagonal[None], shapes[None], rank + columns)[:, :, 0].transpose(2, 0, 1)
    pulled = rates * bare[:, :rank]
    forces = np.linalg.solve(np.eye(rank) + pulled[..., :rank], pulled[..., rank:])
    return np.asarray(bare[:, rank:, rank:] - bare[:, rank:, :rank] @ forces).transpose(1, 2, 0)


def _coupled(diagonal: Array, dampers: Dampers, rows: Array, columns: int) -> Array:
    """What iteration leaves open is solved directly."""
    (size, count), couplings = diagonal.shape, [(each.T @ each, rate) for each, rate in dampers]
    for matrix, rate in couplings:
        diagonal = diagonal + np.outer(matrix.diagonal(), rate)
        np.fill_diagonal(matrix, 0)
    found = np.full((len(rows), columns, count), np.nan, complex)
    if size >= MODES_PER_FORCE * (columns + 1):
        for own in in_passes(np.arange(count), size, VALUES_PER_ITERATION):
            within = [(matrix, rate[own]) for matrix, rate in couplings]
            for column, force in enumerate(rows[:columns]):
                found[:, column, own] = rows @ _iterate(diagonal.take(own, 1), within, force)
    left = np.flatnonzero(~np.isfinite(found).all(axis=(0, 1)))
    for own in in_passes(left, size**2, VALUES_PER_SOLVE):
        matrices = np.zeros((len(own), size, size), complex)
        matrices.imag = sum(rate.imag[own, None, None] * matrix for matrix, rate in couplings)
        matrices[:, range(size), range(size)] = diagonal.T[own]
        found[..., own] = (rows @ np.linalg.solve(matrices, rows[:columns].T)).transpose(1, 2, 0)
    return found


def _iterate(diagonal: Array, couplings: Dampers, force: Array) -> Array:
    """Conjugate gradients for complex symmetric systems, a frequency per column; NaN if unfinished.

    Damping couples modes weakly beside the diagonal, so a few products replace a factorization.
    """
    inverse, weights = np.reciprocal(diagonal), 1 / abs(diagonal)
    residual = force[:, None] + np.zeros_like(diagonal)
    goal, direction = RESIDUAL**2 * (force**2 @ weights), inverse * residual
    motion, product = np.zeros_like(diagonal), np.sum(residual * direction, axis=0)
    is_open = goal > 0
    with np.errstate(all="ignore"):
        for _ in range(MOST_ITERATIONS):
            pushed = diagonal * direction
            for matrix, rate in couplings:
                pushed += rate * (matrix @ direction.view(float)).view(complex)
            length = np.where(is_open, product / np.sum(direction * pushed, axis=0), 0)
            motion += length * direction
            residual -= length * pushed
            is_open = ~(np.sum((residual.real**2 + residual.imag**2) * weights, axis=0) <= goal)
            if not is_open.any():
                break
            eased = inverse * residual
            before, product = product, np.sum(residual * eased, axis=0)
            direction = eased + np.where(is_open, product / before, 0) * direction
    return np.where(is_open, np.nan, motion)
