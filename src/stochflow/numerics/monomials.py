"""Fast evaluation of a chaos with few outputs.

A polynomial of degree p is a bilinear form uᵀ C v in the monomials u and v of about half that
degree, and v needs only some of them. These are far fewer than its terms, and a matrix product
does the rest of the work.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import prod

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.basis import Basis

HIGHEST_ORDER = 10  # the change to monomials cancels about four digits here
MOST_TERMS = 1100
MOST_OUTPUTS = 4
POINTS_PER_PASS = 16_000


def suits(basis: Basis, outputs: int) -> bool:
    return (
        2 <= basis.order <= HIGHEST_ORDER and basis.size <= MOST_TERMS and outputs <= MOST_OUTPUTS
    )


@dataclass(frozen=True)
class _Layout:
    """A table of monomials, in which u and v are ranges of rows."""

    size: int
    variables: list[int]
    products: list[tuple[int, int, int]]
    """Rows in the order of their making: each one, and its two factors."""
    u: slice
    v: slice
    places: tuple[list[int], list[int]]
    """Of each monomial of the polynomial, in C."""


def evaluate(basis: Basis, coefficients: Array, germ: Array) -> Array:
    """The shapes are those of `Chaos`."""
    *blocks, _, outputs = coefficients.shape
    layout, width = _layout(basis), max(min(POINTS_PER_PASS // prod(blocks), len(germ)), 32)
    table = np.ones((layout.size, *blocks, width))
    rows, u, v = list(table), table[layout.u].swapaxes(0, -2), table[layout.v].swapaxes(0, -2)
    form = np.zeros((*blocks, outputs, u.shape[-2], v.shape[-2]))
    form[..., *layout.places] = coefficients.swapaxes(-1, -2) @ _conversion(basis)
    form = form.reshape(*blocks, -1, v.shape[-2])

    products = np.empty((*form.shape[:-1], width))
    result = np.empty((*germ.shape[:-1], outputs))
    for start in range(0, len(germ), width):
        points = germ[start : start + width].T
        count = points.shape[-1]
        table[layout.variables, ..., :count] = points
        for row, first, second in layout.products:
            np.multiply(rows[first], rows[second], out=rows[row])
        partial = np.matmul(form, v, out=products).reshape(*blocks, outputs, -1, width)[..., :count]
        own = result[start : start + count].T.swapaxes(0, -2)
        np.einsum("...oan,...an->...on", partial, u[..., :count], out=own)
    return result


@lru_cache(8)
def _conversion(basis: Basis) -> Array:
    """Each term's monomial coefficients."""
    b, powers = basis.family.recurrence, np.eye(basis.order + 1)
    powers[1] /= b(1)
    for k in range(1, basis.order):
        powers[k + 1] = (np.roll(powers[k], 1) - b(k) * powers[k - 1]) / b(k + 1)
    conversion = np.ones((basis.size, basis.size))
    for degrees in basis.indices.T:
        conversion *= powers[np.ix_(degrees, degrees)]
    return conversion


def _factors(basis: Basis) -> Array:
    """For each monomial, one that leaves at most half the order; greedily, from few of them."""
    halves = replace(basis, order=(basis.order + 1) // 2).indices
    rests = basis.indices - halves[:, None]
    serves = (rests.min(axis=2) >= 0) & (rests.sum(axis=2) <= basis.order // 2)
    urgency, factors = serves.sum(axis=0) ** -4.0, np.empty_like(basis.indices)
    while urgency.any():
        best = np.argmax(serves @ urgency)
        factors[serves[best] & (urgency > 0)] = halves[best]
        urgency[serves[best]] = 0
    return factors


@lru_cache(8)
def _layout(basis: Basis) -> _Layout:
    factors = _factors(basis)
    sides = [list(map(tuple, side.tolist())) for side in (basis.indices - factors, factors)]
    low, chosen = (
        list(map(tuple, replace(basis, order=basis.order // 2).indices.tolist())),
        set(sides[1]),
    )
    table = sorted(low, key=chosen.__contains__) + sorted(chosen - set(low))
    ranges = [slice(0, len(low)), slice(len(table) - len(chosen), len(table))]
    if len(chosen) < len(low):  # the matrix product is the faster way to sum, so it gets the more
        sides, ranges = sides[::-1], ranges[::-1]
    row = {powers: number for number, powers in enumerate(table)}
    units = np.eye(basis.dimension, dtype=int)
    variables, products = [row[tuple(unit)] for unit in units], []
    for powers in sorted(table, key=sum)[basis.dimension + 1 :]:
        variable = int(np.argmax(powers))
        products.append((row[powers], row[tuple(powers - units[variable])], variables[variable]))
    first, second = (
        [row[each] - own.start for each in side] for side, own in zip(sides, ranges, strict=True)
    )
    return _Layout(len(table), variables, products, ranges[0], ranges[1], (first, second))
