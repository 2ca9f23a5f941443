"""Which approximants are tried: all of the paper's, or the default's spread of orders."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array, evenly_chosen
from stochflow.surrogate.methods.grid import Grid
from stochflow.surrogate.methods.pade import Candidates, Orders, Pade
from stochflow.surrogate.methods.spectrum import FEWEST_NODES

DAMPINGS = 1e-8, 1e-5, 1e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 0.3
USUAL_DEGREES = {1: 12, 2: 8, 3: 6, 4: 4}  # of Q, by the number of its variables; then 2
NUMERATORS = {1: 20, 2: 10}  # then 6
ALIKE = 1e-4
MOST_TERMS = 500
MOST_CANDIDATES = 50_000


@dataclass(frozen=True)
class Options:
    """The config's keys of these names."""

    method: Literal["pade-legendre", "collocation"] = "pade-legendre"
    choice: Literal["balanced", "paper"] = "balanced"
    norms: Literal["discrete", "exact"] = "discrete"
    orders: Sequence[int] | None = None
    max_denominator: int | None = None
    smoother: int = 0
    limit: bool = True

    @property
    def is_automatic(self) -> bool:
        return self.method != "collocation" and self.choice != "paper" and not self.orders


def propose(
    grid: Grid, values: Array, rough: list[bool], options: Options
) -> tuple[Pade, Candidates]:
    is_papers = options.choice == "paper"
    is_polynomial = options.method == "collocation" or (options.is_automatic and not any(rough))
    varied = [is_papers or count >= min(FEWEST_NODES, max(grid.shape)) for count in grid.shape]
    varied = rough if options.is_automatic and any(rough) else varied
    degree = options.orders[2] if options.orders else options.max_denominator
    pade = _problem(grid, values, varied, is_papers, 0 if is_polynomial else degree)
    if is_polynomial:
        wanted = [collocation(pade)]
    elif options.orders:
        wanted = [_solvable(pade, Orders(*options.orders))]
    else:
        wanted = every_order(pade) if is_papers else spread_orders(pade)
    return pade, pade.candidates(wanted, () if is_papers else DAMPINGS)


def _solvable(pade: Pade, orders: Orders) -> Orders:
    if (top := pade.levels.max()) < max(orders.M + orders.K, orders.L):
        raise InputError(
            f"the nodes resolve degrees up to {top}, which M + K or L in `orders` exceeds; lower "
            "them, or add nodes"
        )
    if pade.spare_equations(np.array(orders)) < 0:
        raise InputError(
            f"K = {orders.K} gives too few equations for a denominator of degree {orders.L}; "
            "raise K in `orders`, or lower L"
        )
    return orders


def _problem(
    grid: Grid, values: Array, rough: Sequence[bool], is_total: bool, degree: int | None
) -> Pade:
    """Q depends on the rough variables, and P keeps its full degree in the others.

    M is the total degree, as in the paper, or the degree in each variable, in proportion to its
    nodes. `degree` is the highest of Q.
    """
    tops, indices = (np.array(grid.shape) - 1) * rough, np.indices(grid.shape).T * rough
    if is_total:
        levels = indices.sum(axis=-1)
    else:
        levels = (-(-indices * tops.max() // np.maximum(tops, 1))).max(axis=-1)
    degree = USUAL_DEGREES.get(sum(rough), 2) if degree is None else degree
    terms = np.indices(np.minimum(tops, degree) + 1).reshape(len(tops), -1).T
    terms = terms[terms.sum(axis=1) <= degree]
    if len(terms) > MOST_TERMS:
        raise InputError(
            f"a denominator of degree {degree} has {len(terms):,} terms, and the limit is "
            f"{MOST_TERMS}; lower its degree"
        )
    terms = terms[np.argsort(terms.sum(axis=1), kind="stable")]
    return Pade(grid, values, np.ascontiguousarray(levels.T), terms)


def collocation(pade: Pade) -> Orders:
    return Orders(int(pade.levels.max()), 0, 0)


def _overdetermined(pade: Pade, tried: list[Orders]) -> list[Orders]:
    spare = pade.spare_equations(np.array(tried, dtype=int).reshape(-1, 3))
    return [each for each, count in zip(tried, spare, strict=True) if count > 0 or not each.L]


def every_order(pade: Pade) -> list[Orders]:
    top, degree = max(pade.grid.shape) - 1, int(pade.terms[-1].sum())
    if (count := top**2 * degree // 2) > MOST_CANDIDATES:
        raise InputError(
            f"`choice: paper` would try about {count:,} approximants, and the limit is "
            f"{MOST_CANDIDATES:,}; lower `max_denominator`, or fix the `orders`"
        )
    polynomials = [Orders(m, 0, 0) for m in sorted({*range(1, top + 1), collocation(pade).M})]
    triples = product(range(1, top), range(1, top), range(1, degree + 1))
    return polynomials + _overdetermined(
        pade, [Orders(*each) for each in triples if sum(each[:2]) <= top]
    )


def spread_orders(pade: Pade) -> list[Orders]:
    """K takes all degrees above M. L is even, since a jump takes a complex pair of poles."""
    top, degree = collocation(pade).M, int(pade.terms[-1].sum())
    variables = int(np.count_nonzero(pade.terms.max(axis=0)))
    sizes = np.bincount(pade.levels.ravel(), pade.grid.project(pade.values).ravel() ** 2)
    # One degree of equations is enough in several variables, unless symmetry empties it.
    least_k = 1 if variables > 1 and sizes[-1] > sizes[-2] / 100 else 2
    below, most = np.arange(2, top + 1 - least_k), NUMERATORS.get(variables, 6)
    # Dense near the top, where the best orders lie when the nodes are many.
    spread = {*below[-most // 3 :].tolist(), *below[evenly_chosen(len(below), most)].tolist()}
    tried = [
        Orders(m, (top - m) * bool(each), each)
        for m in sorted(spread)
        for each in range(0, min(degree, m) + 1, 2)
    ]
    if variables == 1:
        lines = _distinct_lines(pade.values, int(pade.terms[-1].argmax()))
        tried = [each for each in tried if each.K * lines > each.L or not each.L]
    return [collocation(pade), *_overdetermined(pade, tried)]


def _distinct_lines(values: Array, axis: int) -> int:
    """Grid lines that differ only in level and scale give the same equations."""
    steps = np.diff(values.swapaxes(axis, -1)).reshape(-1, values.shape[axis] - 1)
    return int(np.linalg.matrix_rank(steps, rtol=ALIKE))
