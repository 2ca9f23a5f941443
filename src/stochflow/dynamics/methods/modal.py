"""A part in its own modes.

Mode j has the stiffness kⱼ and the mass mⱼ, scaled so that kⱼ + s mⱼ = 1 for a shift s. A
rigid-body mode has kⱼ = 0 and a massless one mⱼ = 0, so free parts and singular masses need no
other care. A loose mode has neither, as when a bare spring moves as a whole. Those come last.
"""

from dataclasses import dataclass

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array

ROUNDING, EXPORT_ROUNDING, MASSLESS = 4e-15, 5e-6, 1e-13
MOST_RIGID, CLEAR_GAP = 6, 30
NOT_DEFINITE = (
    "its stiffness is indefinite, or some motion meets neither stiffness nor mass; check the "
    "signs, and export it with all digits"
)


@dataclass(frozen=True)
class Modal:
    stiffness: Array
    mass: Array
    shift: float
    shapes: Array
    """A row per degree of freedom that was kept, and a column per mode, lowest first."""
    viscous: Array
    """F, of a damping matrix FᵀF in these modes. It has no rows if there is none."""
    structural: Array
    trusted: float
    """The circular frequency up to which no mode is missing."""

    @property
    def loose(self) -> int:
        return int(np.count_nonzero((self.stiffness == 0) & (self.mass == 0)))

    @property
    def frequencies(self) -> Array:
        """Circular, of the modes that have mass."""
        return np.sqrt(self.stiffness[self.mass > 0] / self.mass[self.mass > 0])


def diagonalize(stiffness: Array, mass: Array, shift: float) -> tuple[Array, Array, Array]:
    """k, m and the modes, of one pair of matrices or of a stack."""
    try:
        inverse = np.linalg.inv(np.linalg.cholesky(stiffness + shift * mass))
    except np.linalg.LinAlgError:
        raise InputError(NOT_DEFINITE) from None
    masses, vectors = np.linalg.eigh(-inverse @ mass @ inverse.mT)
    return 1 + shift * masses, -masses, inverse.mT @ vectors


def cleaned(stiffness: Array, mass: Array, gross: Array) -> tuple[Array, Array]:
    """With rounding errors made zero. `gross` is |φ|ᵀ |K| |φ|, whose terms cancel in φᵀKφ."""
    if np.any(stiffness < -EXPORT_ROUNDING * gross - 1e-12):
        raise InputError("its stiffness is indefinite; check the signs, and any preload")
    if mass.min() < -EXPORT_ROUNDING * abs(mass).max():
        raise InputError("its mass is indefinite; check the signs")
    mass = np.where(mass > MASSLESS * mass.max(), mass, 0)
    noise = ROUNDING * (gross + len(mass))
    is_rigid = stiffness <= noise
    if np.any(stiffness < -noise):
        is_rigid[: _blurred_rigid_modes(stiffness[mass > 0] / mass[mass > 0])] = True
    return np.where(is_rigid, 0, stiffness), mass


def _blurred_rigid_modes(squares: Array) -> int:
    """An export with few digits scatters them about zero, below a gap in the spectrum."""
    blur, fewest = -squares[0], np.count_nonzero(squares <= 0)
    most = max(fewest, np.count_nonzero(squares[:MOST_RIGID] < CLEAR_GAP**2 * blur))
    gaps = (np.append(squares[1:], np.inf) / np.maximum(squares, blur))[fewest - 1 : most]
    if gaps.max() < CLEAR_GAP:
        raise InputError(
            "its stiffness is indefinite, or has too few digits to tell rigid-body modes from the "
            "others; check the signs, and export it with all digits"
        )
    return int(fewest + gaps.argmax())


def damping_factor(projected: Array, name: str) -> Array:
    """F with FᵀF = the matrix, and as many rows as its rank."""
    scale = np.sqrt(np.maximum(abs(projected.diagonal()), 1e-14 * abs(projected).max() + 1e-300))
    values, vectors = np.linalg.eigh(projected / scale / scale[:, None])
    if values[0] < -1e-4 * max(values[-1], 1e-6):
        raise InputError(f"its {name} is indefinite, and would create energy; check the signs")
    kept = values > 1e-13 * values[-1].clip(1e-3)
    return np.asarray((vectors[:, kept] * np.sqrt(values[kept])).T * scale)
