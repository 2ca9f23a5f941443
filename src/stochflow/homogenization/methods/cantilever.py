"""A clamped beam of unit width under a parabolic end load, in 9-node elements (Das 2008, 5.4.5)."""

from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import numpy as np
import skfem
from scipy.linalg import lapack

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import pack, unpack

STATIONS, ELEMENTS_ACROSS = 18, 4


@dataclass(frozen=True)
class Cantilever:
    stations: Array
    """Places along the centre line, the tip last."""
    bands: Array
    """The stiffness matrix is linear in the material's six entries: its lower band for each."""
    load: Array
    watched: Array
    volume: float
    edges: tuple[Array, Array]
    """Of the elements, in x and in y."""

    @classmethod
    def build(cls, length: float, height: float, force: float) -> Self:
        """`force` acts downward, along −y."""
        along = STATIONS * ceil(length / height / 4)
        edges = (
            np.linspace(0, length, along + 1),
            np.linspace(-height, height, ELEMENTS_ACROSS + 1) / 2,
        )
        mesh = skfem.MeshQuad.init_tensor(*edges)
        basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementQuad2()), intorder=4)
        x, y = (basis.doflocs / [[length], [height]]).round(9)
        free = np.lexsort((y, x))[np.sum(x == 0) :]  # by columns of nodes, for a narrow band

        end = basis.boundary(lambda points: np.isclose(points[0], length), intorder=4)
        traction = skfem.LinearForm(lambda v, w: v[1] * ((height / 2) ** 2 - w.x[1] ** 2))
        load = -force * 6 / height**3 * traction.assemble(end)[free]
        matrices = [_elasticity(unit).assemble(basis)[free][:, free] for unit in unpack(np.eye(6))]
        width = max(np.max(np.subtract(*matrix.nonzero())) for matrix in matrices) + 1
        bands = [[np.pad(each.diagonal(-k), (0, k)) for k in range(width)] for each in matrices]

        is_vertical = np.isin(free, basis.split_indices()[1])
        centre_line = np.flatnonzero(is_vertical & (y[free] == 0))
        stride = len(centre_line) // STATIONS
        watched = centre_line[stride - 1 :: stride]
        stations = basis.doflocs[0, free[watched]]
        return cls(stations, np.array(bands).mT.copy(), load, watched, length * height, edges)

    def bend(self, stiffnesses: Array) -> tuple[Array, Array]:
        """For each 3 × 3 stiffness: the deflections, and the mean strain energy density."""
        deflections = np.empty((len(stiffnesses), len(self.watched)))
        energies = np.empty(len(stiffnesses))
        for row, entries in enumerate(pack(stiffnesses)):
            band = np.tensordot(entries, self.bands, 1).T
            _, displacement, failed = lapack.dpbsv(band, self.load, lower=True, overwrite_ab=True)
            if failed:
                raise InputError(
                    "a stiffness is too near to singular to bend; set `cantilever: false`"
                )
            deflections[row] = displacement[self.watched]
            energies[row] = self.load @ displacement / (2 * self.volume)
        return deflections, energies


def _strain(field: Any) -> Any:
    return field.grad[0, 0], field.grad[1, 1], field.grad[0, 1] + field.grad[1, 0]


def _elasticity(material: Array) -> Any:
    return skfem.BilinearForm(
        lambda u, v, _: np.einsum("ij,i...,j...->...", material, _strain(u), _strain(v))
    )
