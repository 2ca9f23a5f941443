"""Stiffness in Voigt order with engineering shear: (xx, yy, xy) or (xx, yy, zz, yz, xz, xy)."""

import numpy as np

from stochflow.numerics.arrays import Array

VOIGT = {2: [(0, 0), (1, 1), (0, 1)], 3: [(0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1)]}
DIMENSION = {3: 2, 6: 3}
IN_PLANE, ACROSS = [0, 1, 5], [2, 3, 4]


def _normal_components(dimension: int) -> Array:
    return np.array([float(i == j) for i, j in VOIGT[dimension]])


def from_moduli(bulk: float, shear: float, dimension: int) -> Array:
    normal = _normal_components(dimension)
    lame = bulk - 2 * shear / dimension
    return np.asarray(lame * np.outer(normal, normal) + shear * np.diag(1 + normal))


def isotropic(young: float, poisson: float) -> Array:
    return from_moduli(young / (3 - 6 * poisson), young / (2 + 2 * poisson), 3)


def in_plane(stiffness: Array, plane: str = "stress") -> Array:
    """The 3 × 3 stiffness in the xy plane, under plane `stress` or `strain`."""
    if stiffness.shape[-1] == 3:
        return stiffness
    inside = stiffness[..., IN_PLANE, :][..., IN_PLANE]
    if plane == "strain":
        return inside
    coupling = stiffness[..., IN_PLANE, :][..., ACROSS]
    compliance = np.linalg.pinv(stiffness[..., ACROSS, :][..., ACROSS], hermitian=True)
    return np.asarray(inside - coupling @ compliance @ coupling.mT)


def moduli(stiffness: Array) -> Array:
    """Bulk and shear modulus of the stiffness averaged over all rotations, along the last axis."""
    size = stiffness.shape[-1]
    dimension = DIMENSION[size]
    normal = _normal_components(dimension)
    bulk = normal @ stiffness @ normal / dimension**2
    trace = np.diagonal(stiffness, axis1=-2, axis2=-1) @ (2 - normal)
    return np.stack([bulk, (trace - dimension * bulk) / (2 * size - 2)], axis=-1)


def is_solid(stiffnesses: Array) -> Array:
    return np.asarray(stiffnesses.any(axis=(1, 2)))


def is_isotropic(stiffness: Array) -> bool:
    bulk, shear = moduli(stiffness)
    averaged = from_moduli(bulk, shear, DIMENSION[len(stiffness)])
    return bool(np.abs(stiffness - averaged).max() <= 1e-4 * stiffness.max())


def young_modulus(stiffness: Array, directions: Array) -> Array:
    """Along each unit vector, a row of `directions`. It is zero where the material is cut."""
    pairs = VOIGT[DIMENSION[stiffness.shape[-1]]]
    stress = np.array([directions[:, i] * directions[:, j] for i, j in pairs])
    floor = 1e-12 * np.abs(stiffness).max(initial=1e-100) * np.eye(len(pairs))
    return np.asarray(1 / np.sum(stress * np.linalg.solve(stiffness + floor, stress), axis=-2))
