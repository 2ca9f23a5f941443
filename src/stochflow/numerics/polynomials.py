"""Orthonormal polynomials in one variable, with the distribution that makes them orthonormal."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import sqrt
from typing import Literal

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array

FamilyName = Literal["hermite", "legendre"]


@dataclass(frozen=True)
class Family:
    """Polynomials with x ψₖ = bₖ₊₁ ψₖ₊₁ + bₖ ψₖ₋₁, and their germ's distribution."""

    recurrence: Callable[[int], float]
    roots: Callable[[int], tuple[Array, Array]]
    cdf: Callable[[Array], Array]
    quantile: Callable[[Array], Array]
    from_normal: Callable[[Array], Array]
    draw: Callable[[np.random.Generator, tuple[int, ...]], Array]

    def values(self, x: Array, order: int) -> Array:
        """ψ₀(x) … ψ_order(x), along a new first axis."""
        b = self.recurrence
        psi = np.empty((order + 1, *x.shape))
        psi[0] = 1
        if order:
            np.multiply(x, 1 / b(1), out=psi[1])
        for k in range(1, order):
            np.multiply(x, psi[k], out=psi[k + 1])
            psi[k + 1] -= b(k) * psi[k - 1]
            psi[k + 1] *= 1 / b(k + 1)
        return psi

    def gauss(self, count: int) -> tuple[Array, Array]:
        """Gauss nodes, and weights that sum to one."""
        nodes, weights = self.roots(count)
        return nodes, weights / weights.sum()


HERMITE = Family(
    recurrence=sqrt,
    roots=cache(special.roots_hermitenorm),
    cdf=special.ndtr,
    quantile=special.ndtri,
    from_normal=lambda normal: normal,
    draw=lambda rng, shape: rng.standard_normal(shape),
)
LEGENDRE = Family(
    recurrence=lambda k: k / sqrt(4 * k * k - 1),
    roots=cache(special.roots_legendre),
    cdf=lambda x: (x + 1) / 2,
    quantile=lambda probability: 2 * probability - 1,
    from_normal=lambda normal: special.erf(normal / sqrt(2)),
    draw=lambda rng, shape: rng.uniform(-1, 1, shape),
)
FAMILIES: dict[FamilyName, Family] = {"hermite": HERMITE, "legendre": LEGENDRE}
