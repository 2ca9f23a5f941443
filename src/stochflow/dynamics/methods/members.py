"""Euler-Bernoulli beams and axial rods, by finite elements.

A member is meshed once, with unit length, rigidity and mass. Its properties only scale its modes.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from stochflow.dynamics.methods.reduction import Matrices
from stochflow.numerics.arrays import Array

HELD = {"free": [], "pinned": [0], "sliding": [1], "clamped": [0, 1]}
BENDING = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])
BEAM_MASS = (
    np.array([[156, 22, 54, -13], [22, 4, 13, -3], [54, 13, 156, -22], [-13, -3, -22, 4]]) / 420
)
STRETCHING, ROD_MASS = np.array([[1, -1], [-1, 1]]), np.array([[2, 1], [1, 2]]) / 6


@dataclass(frozen=True)
class Mesh:
    kind: Literal["beam", "rod"]
    elements: int

    @property
    def per_node(self) -> int:
        """A beam's node has a deflection and a slope, stored times the element's length."""
        return 2 if self.kind == "beam" else 1

    @property
    def size(self) -> int:
        return self.per_node * (self.elements + 1)

    def matrices(self) -> Matrices:
        own = (BENDING, BEAM_MASS) if self.kind == "beam" else (STRETCHING, ROD_MASS)
        dofs = self.per_node * np.arange(self.elements)[:, None] + np.arange(2 * self.per_node)
        rows, columns = (
            each.ravel() for each in np.broadcast_arrays(dofs[..., None], dofs[:, None])
        )
        scales = float(self.elements) ** (2 * self.per_node - 1), 1 / self.elements
        return Matrices(
            *(
                sparse.csr_array((np.tile(scale * element.ravel(), self.elements), (rows, columns)))
                for element, scale in zip(own, scales, strict=True)
            )
        )

    def held(self, first: str, last: str) -> list[int]:
        """The degrees of freedom that the supports at the two ends fix."""
        starts = (0, first), (self.size - self.per_node, last)
        return [start + dof for start, end in starts for dof in HELD[end] if dof < self.per_node]

    def at(self, shapes: Array, places: Array, is_slope: bool) -> Array:
        """A row of shapes for each place, which runs from 0 to 1."""
        scaled = places.clip(0, 1) * self.elements
        element = np.minimum(scaled.astype(int), self.elements - 1)
        x = scaled - element
        weights = [1 - x, x]
        if is_slope:
            slopes = [6 * x * (x - 1), (1 - x) * (1 - 3 * x), 6 * x * (1 - x), x * (3 * x - 2)]
            weights = [self.elements * each for each in slopes]
        elif self.kind == "beam":
            weights = [
                (1 + 2 * x) * (1 - x) ** 2,
                x * (1 - x) ** 2,
                x**2 * (3 - 2 * x),
                x**2 * (x - 1),
            ]
        rows = self.per_node * element[:, None] + np.arange(len(weights))
        return np.asarray(np.einsum("wd,dwn->dn", weights, shapes[rows]))

    def scales(self, properties: dict[str, Array]) -> tuple[Array, Array]:
        """Of the stiffness and of the mass, from E, density, length and a section."""
        area, inertia = section(properties)
        length = properties["length"]
        rigidity = inertia / length**2 if self.kind == "beam" else area
        return properties["E"] * rigidity / length, properties["density"] * area * length


def section(properties: dict[str, Array]) -> tuple[Array, Array]:
    """The area and its second moment, of a disc, a rectangle, or as given."""
    if "radius" in properties:
        return np.pi * properties["radius"] ** 2, np.pi * properties["radius"] ** 4 / 4
    if "width" in properties:
        area = properties["width"] * properties["height"]
        return area, area * properties["height"] ** 2 / 12
    return properties["area"], properties.get("inertia", np.zeros(1))
