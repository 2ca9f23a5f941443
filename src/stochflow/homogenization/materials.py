"""The arrays that a config's phases, bounds and given law stand for."""

from itertools import product

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.given_settings import Phase
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.classical import reuss_voigt
from stochflow.homogenization.methods.elasticity import DIMENSION, in_plane, isotropic
from stochflow.homogenization.settings import Limits, Materials
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import is_positive_definite, symmetrize


def phase_stiffnesses(settings: Materials, dimension: int) -> Array:
    def stiffness(label: str, phase: Phase) -> Array:
        if phase.stiffness is None:
            matrix = isotropic(phase.E or 0, phase.nu or 0)
        elif not is_positive_definite(matrix := symmetrize(np.array(phase.stiffness))):
            raise InputError(
                f"the `stiffness` of phase {label} is not positive definite; correct it"
            )
        if dimension == 3 and len(matrix) == 3:
            raise InputError(f"the `stiffness` of phase {label} is 3 × 3; volumes need a 6 × 6 one")
        return matrix if dimension == 3 else in_plane(matrix, settings.plane)

    stiffnesses = np.array([stiffness(*item) for item in (settings.phases or {}).items()])
    if not stiffnesses.any():
        raise InputError("every phase is a pore; give the solid's `E`")
    return stiffnesses


def given_bounds(settings: Limits, size: int | None) -> Bounds | None:
    """`size` is that of the study's other matrices, if it has any."""
    if isinstance(given := settings.bounds, str):
        return None
    if given.fractions:
        if size not in (None, *DIMENSION):
            raise InputError(
                f"`fractions` cannot bound {size} × {size} matrices; give `lower` and `upper`"
            )
        stiffnesses = phase_stiffnesses(settings, DIMENSION[size or 3])
        return reuss_voigt(_corners(given.fractions, list(settings.phases or ())), stiffnesses)
    upper = symmetrize(np.array(given.upper))
    lower = symmetrize(np.array(given.lower)) if given.lower else np.zeros_like(upper)
    if size not in (None, len(upper)):
        raise InputError(
            f"the `bounds` are {len(upper)} × {len(upper)} and the matrices {size} × {size}; "
            "correct the bounds"
        )
    if not is_positive_definite(lower, -1e-12) or not is_positive_definite(upper - lower):
        raise InputError(
            "the `bounds` need 0 ≤ lower < upper in the positive-definite sense; correct them"
        )
    return Bounds(lower, upper)


def _corners(ranges: dict[str, tuple[float, float]], labels: list[str]) -> Array:
    """Both bounds are monotone along a line of fractions, so their extremes are at the corners."""
    rest = [label for label in labels if label not in ranges]
    if len(rest) != 1 or sum(map(max, ranges.values())) > 1 + 1e-12:
        raise InputError(
            "`fractions` must leave out exactly one of the `phases` and sum to at most 1; "
            "correct it"
        )
    corners = np.array(list(product(*(ranges.get(label, [0.0]) for label in labels))))
    corners[:, labels.index(rest[0])] = (1 - corners.sum(axis=1)).clip(0)
    return corners
