"""Fast evaluation of a chaos with few outputs.

A polynomial of degree p is a bilinear form uᵀ C v in the monomials u and v of about half that
degree. These are far fewer than its terms, and a matrix product does the rest of the work.
"""

from dataclasses import replace
from functools import lru_cache
from math import comb, prod

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.basis import Basis

HIGHEST_ORDER = 10  # the change to monomials cancels about four digits here
MOST_TERMS = 1100
MOST_OUTPUTS = 4


def suits(basis: Basis, outputs: int) -> bool:
    return (
        2 <= basis.order <= HIGHEST_ORDER and basis.size <= MOST_TERMS and outputs <= MOST_OUTPUTS
    )


def evaluate(basis: Basis, coefficients: Array, germ: Array) -> Array:
    """The shapes are those of `Chaos`."""
    *blocks, _, outputs = coefficients.shape
    low, high = _halves(basis)
    conversion, rows, columns = _bilinear_layout(basis)
    form = np.zeros((*blocks, outputs, low.size, high.size))
    form[..., rows, columns] = coefficients.swapaxes(-1, -2) @ conversion
    form = form.reshape(*blocks, -1, high.size)

    result = np.empty((*germ.shape[:-1], outputs))
    for chunk in high.chunks(len(germ), prod(blocks)):
        v = _monomials(germ[chunk].T, high).swapaxes(0, -2)
        partial = (form @ v).reshape(*blocks, outputs, low.size, -1)
        values = np.einsum("...oan,...an->...on", partial, v[..., : low.size, :])
        result[chunk] = values.swapaxes(0, -2).T
    return result


def _halves(basis: Basis) -> tuple[Basis, Basis]:
    return replace(basis, order=basis.order // 2), replace(basis, order=(basis.order + 1) // 2)


def _monomials(x: Array, basis: Basis) -> Array:
    """In the basis' order: those ending in x_v are x_v times a prefix of the degree before."""
    values = np.empty((basis.size, *x.shape[1:]))
    values[0] = 1
    values[1 : len(x) + 1] = x
    previous, filled = 1, len(x) + 1
    for degree in range(1, basis.order):
        start = filled
        for variable in range(len(x)):
            count = comb(degree + variable, degree)
            parents = values[previous : previous + count]
            np.multiply(parents, values[1 + variable], out=values[filled : filled + count])
            filled += count
        previous = start
    return values


@lru_cache(8)
def _bilinear_layout(basis: Basis) -> tuple[Array, Array, Array]:
    """Each term's monomial coefficients, and each monomial's row and column in C."""
    b, powers = basis.family.recurrence, np.eye(basis.order + 1)
    powers[1] /= b(1)
    for k in range(1, basis.order):
        powers[k + 1] = (np.roll(powers[k], 1) - b(k) * powers[k - 1]) / b(k + 1)
    conversion = np.ones((basis.size, basis.size))
    for degrees in basis.indices.T:
        conversion *= powers[np.ix_(degrees, degrees)]

    high = _halves(basis)[1]
    right = np.diff(np.minimum(basis.indices.cumsum(axis=1), high.order), prepend=0)
    place = {tuple(index): number for number, index in enumerate(high.indices.tolist())}
    rows, columns = (
        [place[tuple(index)] for index in side.tolist()] for side in (basis.indices - right, right)
    )
    return conversion, np.array(rows), np.array(columns)
