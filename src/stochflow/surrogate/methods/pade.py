"""Padé-Legendre approximants P/Q of data u (Chantrasmi and Iaccarino, section 1.2).

Q, of degree L, makes the Legendre coefficients of Qu small from degree M + 1 to M + K. P is the
part of Qu up to degree M.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.surrogate.methods.grid import Grid, outer


class Orders(NamedTuple):
    M: int
    K: int
    L: int


@dataclass(frozen=True)
class Candidates:
    orders: Array
    """A row (M, K, L) for each."""
    dampings: Array
    denominators: Array
    """A row of coefficients for each, in the order of `Pade.terms`."""


@dataclass(frozen=True)
class Pade:
    grid: Grid
    values: Array
    levels: Array
    """The degree that each Legendre term counts as, for M and K."""
    terms: Array
    """The denominators' multi-indices as rows, by rising total degree."""

    @cached_property
    def _products(self) -> Array:
        """A row of Legendre coefficients for u times each of Q's terms."""
        rows = np.empty((len(self.terms), self.values.size))
        for row, term in zip(rows, self.terms, strict=True):
            factors = [basis[:, k] for basis, k in zip(self.grid.bases, term, strict=True)]
            row[:] = self.grid.project(outer(factors) * self.values).ravel()
        return rows

    def term_count(self, degree: int | Array) -> Array:
        return np.asarray(np.searchsorted(self.terms.sum(axis=1), degree, "right"))

    def kept_count(self, degree: int | Array) -> Array:
        counts = np.bincount(self.levels.ravel()).cumsum()
        return np.asarray(counts[np.minimum(degree, len(counts) - 1)])

    def is_collocation(self, orders: Array) -> Array:
        return np.asarray(orders[..., 0] >= self.levels.max())

    def spare_equations(self, orders: Array) -> Array:
        """Beyond those that fix Q up to a factor."""
        m, k, degree = orders.T
        return np.asarray(self.kept_count(m + k) - self.kept_count(m) - self.term_count(degree) + 1)

    def spare_on_lines(self, orders: Array) -> Array:
        """The least share of a grid line's data that P and Q leave free. Where the response is
        a product or a sum over its variables, all lines repeat the same few equations."""
        m, _, degree = orders.T
        lines = [
            np.moveaxis(self.levels, k, -1).reshape(-1, n)[0] for k, n in enumerate(self.grid.shape)
        ]
        shares = [((line > m[:, None]).sum(1) - degree) / len(line) for line in lines if line.any()]
        return np.asarray(np.min(shares, axis=0))

    def candidates(self, wanted: Sequence[Orders], dampings: Sequence[float]) -> Candidates:
        """The paper's denominator for each of the orders, and one for each damping."""
        labels = [(each, 0.0) for each in wanted if not each.L]
        rows = [np.ones(1)] * len(labels)
        for orders, triangle in self._systems([each for each in wanted if each.L]):
            size = self.term_count(orders.L)
            labels += [(orders, damping) for damping in (0.0, *dampings)]
            rows += [*_denominators(triangle[:size, :size], np.array(dampings))]
        table = np.zeros((len(rows), len(self.terms)))
        for padded, row in zip(table, rows, strict=True):
            padded[: len(row)] = row
        listed, damped = map(np.array, zip(*labels, strict=True))
        return Candidates(listed, damped, table)

    def _systems(self, wanted: Sequence[Orders]) -> Iterator[tuple[Orders, Array]]:
        """The triangular factor of each one's equations. A lower M only adds rows to it, and a
        lower L takes its leading block."""
        groups: dict[int, list[Orders]] = defaultdict(list)
        for orders in sorted(wanted, reverse=True):
            groups[orders.M + orders.K].append(orders)
        levels = self.levels.ravel()
        for top, group in groups.items():
            triangle = np.zeros((len(self.terms),) * 2)
            for orders in group:
                if top > orders.M:
                    added = self._products[:, (levels > orders.M) & (levels <= top)]
                    triangle = np.asarray(np.linalg.qr(np.vstack([triangle, added.T]), "r"))
                    top = orders.M
                yield orders, triangle

    def series(self, candidates: Candidates, rows: Array) -> tuple[Array, Array]:
        """The Legendre coefficients of P and of Q, with a first axis for the rows."""
        q = candidates.denominators[rows]
        numerators = (q @ self._products) * (self.levels.ravel() <= candidates.orders[rows, :1])
        used = self.terms[: self.term_count(candidates.orders[rows, 2].max())]
        denominators = np.zeros((len(q), *(used.max(axis=0) + 1)))
        denominators[:, *used.T] = q[:, : len(used)]
        return numerators.reshape(-1, *self.grid.shape), denominators


def _denominators(system: Array, dampings: Array) -> Array:
    """First the last right singular vector of A. Then, with q₀ = 1, the q that minimizes
    ‖Aq‖² + (damping ‖A‖)² ‖q‖², which draws Q towards a constant and so away from zero."""
    _, sizes, vectors = np.linalg.svd(system)
    shrunk = vectors[:, 0] / ((sizes / (sizes[0] or 1)) ** 2 + dampings[:, None] ** 2)
    rows = np.vstack([vectors[-1], shrunk @ vectors])
    return np.asarray(rows / np.copysign(np.linalg.norm(rows, axis=1), rows[:, 0])[:, None])
