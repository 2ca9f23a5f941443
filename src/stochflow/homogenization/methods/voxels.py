"""Bilinear and trilinear finite elements, one per pixel, fully integrated and never assembled.

A displacement is a flat array: every node's x, then every node's y, and so on. x runs along an
image's last axis.
"""

from dataclasses import dataclass
from functools import cache
from math import prod
from typing import Any

import numpy as np

from stochflow.homogenization.methods.elasticity import DIMENSION, VOIGT, is_solid
from stochflow.numerics.arrays import Array, in_passes, tensor_grid

VALUES_IN_CACHE = 32_768


@cache
def corners(dimension: int) -> Array:
    """Offsets of an element's nodes along the image's axes."""
    return tensor_grid(*[np.arange(2)] * dimension)


@cache
def strain_operators(dimension: int) -> Array:
    """Strain at each Gauss point from the element's displacements: (point, strain, dof)."""
    offsets = corners(dimension)[:, ::-1]
    points = 0.5 + (offsets - 0.5) / np.sqrt(3)
    hats = np.where(offsets, points[:, None], 1 - points[:, None])
    slopes = hats.prod(axis=-1, keepdims=True) / hats * (2 * offsets - 1)
    operators = np.zeros((len(points), len(VOIGT[dimension]), dimension, len(offsets)))
    for strain, (i, j) in enumerate(VOIGT[dimension]):
        operators[:, strain, i], operators[:, strain, j] = slopes[..., j], slopes[..., i]
    return operators.reshape(len(points), len(VOIGT[dimension]), -1)


def element_matrix(stiffness: Array) -> Array:
    operators = strain_operators(DIMENSION[len(stiffness)])
    return np.asarray(np.mean(operators.mT @ stiffness @ operators, axis=0))


@dataclass(frozen=True)
class Batch:
    """Elements of one material, few enough for their forces to stay in the cache."""

    dofs: Array
    matrix: Array
    loads: Array


@dataclass(frozen=True)
class Mesh:
    size: int
    batches: list[Batch]

    def add_forces(self, displacement: Array, total: Array) -> None:
        """total += K u."""
        # add.at is thirty times slower on the equal, but not identical, dtype that SciPy returns.
        displacement = displacement.view(float)
        for batch in self.batches:
            dofs = batch.dofs.astype(np.intp)
            np.add.at(
                total, dofs.ravel(), (displacement.take(dofs, mode="wrap") @ batch.matrix).ravel()
            )

    def load(self, case: int) -> Array:
        """The nodal forces of a uniform unit strain."""
        total = np.zeros(self.size)
        for batch in self.batches:
            np.add.at(total, batch.dofs.ravel(), np.tile(batch.loads[case], len(batch.dofs)))
        return total

    def work(self, displacement: Array) -> Array:
        """That of each case's load on a displacement."""
        sums = [b.loads @ (np.ones(len(b.dofs)) @ displacement.take(b.dofs)) for b in self.batches]
        return np.asarray(np.sum(sums, axis=0))


def mesh(image: Array, stiffnesses: Array, nodes: tuple[int, ...]) -> Mesh:
    """Leave out the phases with no stiffness. With as many nodes as pixels, the mesh wraps."""
    count, batches = prod(nodes), []
    numbers = np.arange(count, dtype=np.int32).reshape(nodes)
    extra = [(0, side + 1 - size) for side, size in zip(image.shape, nodes, strict=True)]
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(numbers, extra, "wrap"), image.shape)
    elements = np.flatnonzero(is_solid(stiffnesses)[image])
    elements = elements[np.argsort(image.flat[elements], kind="stable")]
    phases, starts = np.unique(image.flat[elements], return_index=True)
    components = count * np.arange(image.ndim, dtype=np.int32)[:, None]
    for phase, members in zip(phases, np.split(elements, starts)[1:], strict=True):
        matrix = element_matrix(stiffnesses[phase])
        loads = stiffnesses[phase] @ strain_operators(image.ndim).mean(axis=0)
        for part in in_passes(members, len(matrix), VALUES_IN_CACHE):
            pixels: Any = np.unravel_index(part, image.shape)
            own = windows[..., *pixels].reshape(-1, len(part)).T
            dofs = np.add(own[:, None], components, order="C").reshape(len(part), -1)
            batches.append(Batch(dofs, matrix, loads))
    return Mesh(image.ndim * count, batches)
