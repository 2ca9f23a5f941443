"""The banded matrix that takes an input on a grid to the readings. All costs are linear in time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from stochflow.deconvolution.methods.series import Grid
from stochflow.numerics.arrays import Array

NODES_PER_BLOCK = 192


@dataclass(frozen=True)
class Design:
    blocks: list[tuple[slice, slice, Array]]
    """Readings, unknowns, and the dense matrix between them."""
    size: int
    width: int

    @classmethod
    def build(cls, grid: Grid, times: Array, taps: Array) -> Self:
        """With several rows of `taps`, as many inputs add up, and their unknowns alternate."""
        taps = np.atleast_2d(taps)[:, : grid.size]
        (inputs, length), (nodes, shares) = taps.shape, grid.locate(times)
        padded = np.pad(
            taps[:, ::-1], [(0, 0), (NODES_PER_BLOCK + 1, NODES_PER_BLOCK + 1)]
        ).T.ravel()
        edges = [0, *np.flatnonzero(np.diff(nodes // NODES_PER_BLOCK)) + 1, len(nodes)]
        blocks = []
        for rows in map(slice, edges[:-1], edges[1:]):
            first, stop = max(nodes[rows][0] - length + 1, 0), nodes[rows][-1] + 2
            shifted = sliding_window_view(padded, (stop - first) * inputs)[::inputs]
            offsets = NODES_PER_BLOCK + length + first - nodes[rows]
            matrix = shifted[offsets] + shares[rows, None] * (
                shifted[offsets - 1] - shifted[offsets]
            )
            blocks.append((rows, slice(first * inputs, stop * inputs), matrix))
        return cls(blocks, grid.size * inputs, min(max(length, 2) + 1, grid.size) * inputs)

    def __matmul__(self, unknowns: Array) -> Array:
        return np.concatenate([matrix @ unknowns[columns] for _, columns, matrix in self.blocks])

    def normal_equations(self, weights: Array, readings: Array) -> tuple[Array, Array]:
        """DᵀWD as LAPACK's lower band, and DᵀWy."""
        band, right = np.zeros((self.size, self.width)), np.zeros(self.size)
        for rows, columns, matrix in self.blocks:
            scaled, count = np.sqrt(weights[rows, None]) * matrix, matrix.shape[1]
            gram = np.zeros((count, count + self.width))
            gram[:, :count] = scaled.T @ scaled
            band[columns] += as_strided(
                gram, (count, self.width), (sum(gram.strides), gram.itemsize)
            )
            right[columns] += (weights * readings)[rows] @ matrix
        return band.T, right
