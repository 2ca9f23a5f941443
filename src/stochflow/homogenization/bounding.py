"""A study's bounds, checked against its specimens, and the classical bounds beside them."""

from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.methods import classical
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.elasticity import is_isotropic, moduli
from stochflow.homogenization.results import Specimens
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import is_positive_definite

ROUNDING = 1e-6


def huet_bounds(specimens: Specimens, subc: Array, kubc: Array) -> tuple[Bounds, Array]:
    """Bounds on every specimen, and Huet's own, tighter ones on the material's effective stiffness.

    The specimens join in, so that a solve's error cannot put one outside.
    """
    bounds = Bounds.around(*(np.vstack([side, specimens.matrices]) for side in (subc, kubc)))
    is_regular = is_positive_definite(subc).all()
    lower = np.linalg.inv(np.linalg.inv(subc).mean(axis=0)) if is_regular else 0 * subc[0]
    return bounds, np.array([lower, kubc.mean(axis=0)])


def refuse_outside(specimens: Specimens, bounds: Bounds) -> None:
    excess = bounds.excess(specimens.matrices)
    if (is_outside := excess.max(axis=1) > ROUNDING).any():
        first, others = is_outside.argmax(), is_outside.sum() - 1
        side = "below the lower" if excess[first, 0] > ROUNDING else "above the upper"
        raise InputError(
            f"{specimens.names[first]} lies {side} bound, by {100 * excess[first].max():.2g}% of "
            f"the upper one{f', and {others} more lie outside' if others else ''}; widen `bounds`, "
            "or check the units"
        )


def moduli_table(specimens: Specimens, stiffnesses: Array) -> dict[str, Any]:
    """Each specimen's bulk and shear modulus, with the bounds at its own volume fractions."""
    fractions = specimens.fractions
    values = {
        "value": moduli(specimens.matrices),
        "reuss": moduli(classical.reuss(fractions, stiffnesses)),
        "voigt": moduli(classical.voigt(fractions, stiffnesses)),
    }
    if all(map(is_isotropic, stiffnesses)):
        values["hs_lower"], values["hs_upper"] = classical.hashin_shtrikman(fractions, stiffnesses)
    columns = {
        "specimen": specimens.names * 2,
        "modulus": np.repeat(["bulk", "shear"], len(fractions)),
    }
    return columns | {name: pairs.T.ravel() for name, pairs in values.items()}
