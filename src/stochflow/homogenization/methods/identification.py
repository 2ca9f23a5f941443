"""A stiffness from measured stress-strain pairs, within bounds (Das 2008, section 5.4.2).

Fewer independent load cases than strain components leave many stiffnesses that fit equally well.
The rule is then to take the one nearest to a combination of the two bounds, in the scale U. It has
as much of their symmetry as the data allow: one tensile test gives back an isotropic material.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from stochflow.homogenization.methods.bounds import Bounds
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import pack, power, unpack

MOST_NOISY_TURN = 0.1  # in radians
RULE_WEIGHT = 1e-3  # against the data, where the bounds keep them from being met


@dataclass(frozen=True)
class Identified:
    stiffness: Array
    load_cases: int
    """Independent ones."""
    undetermined: Array
    """Whether the data leave each entry of the upper triangle open."""
    misfit: float
    free_misfit: float
    """Of the stresses, relative and in the energy norm: within the bounds, and without them."""


def identify(strains: Array, stresses: Array, bounds: Bounds) -> Identified:
    """Least squares over the rows, which are the readings."""
    size, root = strains.shape[1], power(bounds.lower + bounds.upper, 0.5)
    inverse = np.linalg.inv(root)
    basis = unpack(np.eye(size * (size + 1) // 2))
    basis /= np.linalg.norm(basis, axis=(1, 2), keepdims=True)
    directions = bounds.root @ basis @ bounds.root
    scale = np.linalg.norm(stresses @ inverse)

    def equations(strain: Array, stress: Array) -> tuple[Array, Array]:
        """Linear in the coordinates of U."""
        matrix = (strain @ directions @ inverse).reshape(len(basis), -1).T
        return matrix / scale, np.ravel((stress - strain @ bounds.lower) @ inverse) / scale

    def misfit(coordinates: Array) -> float:
        return float(np.linalg.norm(measured[0] @ coordinates - measured[1]))

    measured = equations(strains, stresses)
    noise = misfit(np.linalg.lstsq(*measured)[0])
    cases = _load_cases(strains @ root, stresses @ inverse, noise)
    matrix, target = equations(cases @ strains, cases @ stresses)
    unloaded = size - len(cases)
    right = np.linalg.svd(matrix).Vh[::-1]
    open_directions = right[: unloaded * (unloaded + 1) // 2].T

    rule, aim = _rule(bounds, basis)
    coordinates = np.linalg.lstsq(matrix, target)[0]
    coordinates += (
        open_directions @ np.linalg.lstsq(rule @ open_directions, aim - rule @ coordinates)[0]
    )
    free_misfit = misfit(coordinates)
    if not _is_inside(np.tensordot(coordinates, basis, 1)):
        weight = RULE_WEIGHT * np.linalg.norm(matrix, 2)
        rows, values = np.vstack([matrix, weight * rule]), np.append(target, weight * aim)
        coordinates = _barrier_least_squares(rows, values, basis)

    entries = pack(directions).T
    openness = np.linalg.norm(entries @ open_directions, axis=1) / np.linalg.norm(entries, axis=1)
    stiffness = bounds.lower + np.tensordot(coordinates, directions, 1)
    return Identified(stiffness, len(cases), openness > 0.01, misfit(coordinates), free_misfit)


def _load_cases(strains: Array, stresses: Array, noise: float) -> Array:
    """Combinations of the readings, a row per independent load.

    A reading adds a load if its stress and its strain both turn away from those of the loads so
    far, by more than noise would, and it is not itself so small as to be noise.
    """
    sides = np.array([side / np.linalg.norm(side, axis=1).max() for side in (strains, stresses)])
    sizes, rests = np.linalg.norm(sides, axis=2), sides.copy()
    pivots: list[int] = []
    least_turn = np.clip(100 * noise, 1e-5, MOST_NOISY_TURN)
    while len(pivots) < strains.shape[1]:
        lengths = np.linalg.norm(rests, axis=2)
        is_new = np.all(lengths > least_turn * sizes, axis=0) & (
            lengths.max(axis=0) > least_turn / 5
        )
        if not is_new.any():
            break
        pivots.append(int(np.argmax(is_new * lengths.prod(axis=0))))
        directions = rests[:, pivots[-1:]] / lengths[:, pivots[-1:], None]
        rests -= rests @ directions.mT @ directions
    joint = np.hstack(list(sides))
    return np.asarray(np.linalg.qr(joint @ np.linalg.pinv(joint[pivots])).Q.T)


def _rule(bounds: Bounds, basis: Array) -> tuple[Array, Array]:
    """Equations for lying in the span of the bounds and, far more weakly, midway between them."""
    identity = np.eye(len(bounds.lower))
    middle, origin = (
        np.sum(basis * unit, axis=(1, 2)) for unit in (identity / 2, bounds.to_unit(0 * identity))
    )
    across = linalg.null_space(np.array([middle, origin]), rcond=1e-6).T
    rows = np.vstack([across, 1e-4 * np.eye(len(basis))])
    return rows, rows @ middle


def _is_inside(unit: Array) -> bool:
    values = np.linalg.eigvalsh(unit)
    return bool(values[0] > 0 and values[-1] < 1)


def _barrier_least_squares(matrix: Array, target: Array, basis: Array) -> Array:
    """Minimise ‖matrix x − target‖² / 2μ − ln det U − ln det(I − U) as μ falls.

    That function is self-concordant, so Newton steps damped by their decrement stay inside.
    """
    identity = np.eye(basis.shape[-1])
    coordinates = np.trace(basis, axis1=1, axis2=2) / 2
    start = np.sum((matrix @ coordinates - target) ** 2)
    for weight in np.sqrt(start * np.logspace(0, -11, 23)):
        for _ in range(50):
            unit = np.tensordot(coordinates, basis, 1)
            roots = power(np.array([unit, identity - unit]), -0.5)
            lower, upper = ((root @ basis @ root).reshape(len(basis), -1).T for root in roots)
            rows = np.vstack([matrix / weight, lower, -upper])
            residual = (target - matrix @ coordinates) / weight
            step = np.linalg.lstsq(rows, np.r_[residual, identity.ravel(), identity.ravel()])[0]
            decrement = np.linalg.norm(rows @ step)
            coordinates = coordinates + step / (1 + decrement)
            if decrement < 0.01:
                break
    return np.asarray(coordinates)
