"""Bounds that follow from the volume fractions alone. `fractions` has a row per specimen."""

import numpy as np

from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.elasticity import DIMENSION, is_solid, moduli
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import symmetrize


def voigt(fractions: Array, stiffnesses: Array) -> Array:
    return np.tensordot(fractions, stiffnesses, 1)


def reuss(fractions: Array, stiffnesses: Array) -> Array:
    """(5.8). Any share of pores makes it zero."""
    solid = is_solid(stiffnesses)
    is_dense = ~fractions[:, ~solid].any(axis=1)
    compliances = voigt(fractions[is_dense][:, solid], np.linalg.inv(stiffnesses[solid]))
    bounds = np.zeros((len(fractions), *stiffnesses.shape[1:]))
    bounds[is_dense] = symmetrize(np.linalg.inv(compliances))
    return bounds


def reuss_voigt(fractions: Array, stiffnesses: Array) -> Bounds:
    """Bounds that hold for every row, whichever phase is the stiffer in whichever direction."""
    distinct = np.unique(fractions, axis=0)
    return Bounds.around(reuss(distinct, stiffnesses), voigt(distinct, stiffnesses))


def hashin_shtrikman(fractions: Array, stiffnesses: Array) -> tuple[Array, Array]:
    """Lower and upper bulk and shear moduli of an isotropic mixture of isotropic phases.

    Each is ⟨1 / (m + m*)⟩⁻¹ − m*, with m* from the least or the greatest moduli of the phases,
    which need not belong to one phase (Walpole 1966).
    """
    dimension, phases = DIMENSION[stiffnesses.shape[-1]], moduli(stiffnesses)
    present = phases[fractions.any(axis=0)]

    def bound(bulk: float, shear: float) -> Array:
        if shear <= 0:
            return moduli(reuss(fractions, stiffnesses))
        top = dimension**2 * bulk + 2 * (dimension + 1) * (dimension - 2) * shear
        constraint = shear * np.array(
            [2 - 2 / dimension, top / (2 * dimension * (bulk + 2 * shear))]
        )
        return np.asarray(1 / (fractions @ (1 / (phases + constraint))) - constraint)

    return bound(*present.min(axis=0)), bound(*present.max(axis=0))
