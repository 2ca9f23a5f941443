"""Joining any number of parts through their receptances (Das 2008, section 4.4).

Each link makes two points move together, and carries equal and opposite forces λ. With B the signed
incidence of the links, (B H Bᵀ) λ = B H f and u = H (f − Bᵀλ).
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import csgraph

from stochflow.dynamics.methods.elimination import eliminate, least_norm, profile, size_of
from stochflow.numerics.arrays import Array

Point = tuple[int, int]
"""A part's number, and the number of one of its points."""
VALUES_PER_PASS, FEWEST_PER_PASS, MOST_PER_PASS = 1_000_000, 128, 8192


@dataclass(frozen=True)
class Coupling:
    joints: Sequence[Sequence[Point]]
    loads: Sequence[tuple[Point, float]]
    outputs: Sequence[Point]
    last: Sequence[tuple[Point, Point]] = ()
    """Further links, which have no pivot until the others of their first part are eliminated."""

    @cached_property
    def links(self) -> list[tuple[Point, Point]]:
        """None that the others imply, in an order that keeps B H Bᵀ near its diagonal."""
        joined = DisjointSet(point for joint in self.joints for point in joint)
        links = [
            (first, other)
            for first, *others in self.joints
            for other in others
            if joined.merge(first, other)
        ]
        if not links:
            return list(self.last)
        order = csgraph.reverse_cuthill_mckee(sparse.csr_array(_neighbours(links)), True)
        places = {links[k]: place for place, k in enumerate(order)}
        done = {part: place for link, place in places.items() for part, _ in link}
        places |= {link: done.get(link[0][0], 0) for link in self.last}
        return sorted(places, key=places.__getitem__)

    @cached_property
    def _ends(self) -> dict[int, list[tuple[int, int, int]]]:
        """By part: each link that ends on it, the point and the sign."""
        ends = defaultdict(list)
        for number, link in enumerate(self.links):
            for (part, point), sign in zip(link, (1, -1), strict=True):
                ends[part].append((number, point, sign))
        return ends

    def response(self, receptances: Sequence[Array]) -> Array:
        """Shape (outputs, draws, frequencies), from each part's receptance.

        Those have shape (points, columns, draws, frequencies).
        The columns must include the points with a joint or a load.
        """
        draws, frequencies = np.broadcast_shapes(*(each.shape[2:] for each in receptances))
        result = np.zeros((len(self.outputs), draws, frequencies), complex)
        width = min(
            max(VALUES_PER_PASS // (len(self.links) ** 2 + 1), FEWEST_PER_PASS), MOST_PER_PASS
        )
        rows, columns = max(width // frequencies, 1), min(width, frequencies)
        spread = [
            np.broadcast_to(each, (*each.shape[:2], draws, frequencies)) for each in receptances
        ]
        for row, column in product(range(0, draws, rows), range(0, frequencies, columns)):
            window = ..., slice(row, row + rows), slice(column, column + columns)
            with np.errstate(all="ignore"):
                self._solve([each[window] for each in spread], result[window])
        return result

    def _solve(self, parts: list[Array], result: Array) -> None:
        forces: list[dict[int, Any]] = [defaultdict(float) for _ in parts]
        for (part, point), value in self.loads:
            forces[part][point] += value
        term = np.empty(result.shape[1:], complex)

        def add_motion(total: Array, part: int, point: int, sign: int = 1) -> None:
            for column, force in forces[part].items():
                np.multiply(parts[part][point, column], force, out=term)
                (np.add if sign > 0 else np.subtract)(total, term, out=total)

        if self.links:
            gaps = np.zeros((len(self.links), *term.shape), complex)
            for gap, (first, second) in zip(gaps, self.links, strict=True):
                add_motion(gap, *first)
                add_motion(gap, *second, -1)
            carried = self._carried(parts, gaps.reshape(len(gaps), -1)).reshape(gaps.shape)
            for link, force in zip(self.links, carried, strict=True):
                for (part, point), operation in zip(link, (np.subtract, np.add), strict=True):
                    forces[part][point] = operation(forces[part][point], force)
        for total, output in zip(result, self.outputs, strict=True):
            add_motion(total, *output)

    def _carried(self, parts: list[Array], gaps: Array) -> Array:
        upper, scales = self._interface(parts)
        carried, doubted = eliminate(upper, gaps.copy(), self._profile, scales)
        if doubted.any():
            upper = self._interface(parts)[0][..., doubted]
            carried[:, doubted] = least_norm(upper, gaps[:, doubted], scales[:, doubted])
        return carried

    @cached_property
    def _profile(self) -> list[int]:
        return profile(_neighbours(self.links))

    def _interface(self, parts: list[Array]) -> tuple[Array, Array]:
        """The upper triangle of B H Bᵀ, and the size of the terms on its diagonal."""
        size, shape = len(self.links), parts[0].shape[2:]
        upper, scales = np.zeros((size, size, *shape), complex), np.zeros((size, *shape))
        for part, ends in self._ends.items():
            for (row, first, sign), (column, second, other) in product(ends, ends):
                if row <= column:
                    entry = upper[row, column]
                    (np.add if sign == other else np.subtract)(
                        entry, parts[part][first, second], out=entry
                    )
            for row, point, _ in ends:
                scales[row] += size_of(parts[part][point, point])
        return upper.reshape(size, size, -1), scales.reshape(size, -1)


def _neighbours(links: Sequence[tuple[Point, Point]]) -> Array:
    """Which links share a part."""
    parts = np.array(links)[..., 0]
    return np.asarray((parts[:, None, :, None] == parts[None, :, None, :]).any(axis=(2, 3)))
