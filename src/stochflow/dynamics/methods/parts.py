"""Uncertain parts, which give samples of their receptance between their points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stochflow.dynamics.methods.dispersion import germ, random_diagonal
from stochflow.dynamics.methods.members import Mesh
from stochflow.dynamics.methods.modal import Modal, diagonalize
from stochflow.dynamics.methods.takagi import RandomReceptance
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent

Rng = np.random.Generator | None
VALUES_PER_SOLVE = 500_000


@dataclass(frozen=True)
class Sample:
    """Draws of a part's modes. Each array has a first axis of draws, which may be one for all."""

    stiffness: Array
    mass: Array
    shapes: Array
    viscous: Array
    """A diagonal, or a matrix."""
    structural: Array

    def receptance(self, omega: Array, columns: int) -> Array:
        """Shape (points, columns, draws, frequencies): the forces are at the first points."""
        shapes, size = self.shapes, self.shapes.shape[-1]
        if self.viscous.ndim == self.structural.ndim == 2:
            loss = self.viscous[..., None] * omega + self.structural[..., None]
            spring = self.stiffness[..., None] - self.mass[..., None] * omega**2
            flexibility = np.reciprocal(spring + 1j * loss).view(float)
            pairs = (shapes[:, :, None] * shapes[:, None, :columns]).reshape(len(shapes), -1, size)
            found: Array = (pairs @ flexibility).view(complex)
            return found.reshape(len(found), -1, columns, len(omega)).transpose(1, 2, 0, 3)
        arrays = np.broadcast_arrays(
            *(
                _as_matrices(each)
                for each in (self.stiffness, self.mass, self.viscous, self.structural)
            )
        )
        count = max(len(arrays[0]), len(shapes))
        found = np.empty((count, len(omega), shapes.shape[1], columns), complex)
        for draw, start in np.ndindex(
            count, -(-len(omega) // (step := VALUES_PER_SOLVE // size**2 + 1))
        ):
            k, m, c, d, rows = (each[draw % len(each)] for each in (*arrays, shapes))
            w = omega[start * step : (start + 1) * step, None, None]
            found[draw, start * step : (start + 1) * step] = rows @ np.linalg.solve(
                k - w**2 * m + 1j * (w * c + d), rows[:columns].T
            )
        return found.transpose(2, 3, 0, 1)


def _as_matrices(values: Array) -> Array:
    return values if values.ndim == 3 else values[..., None] * np.eye(values.shape[1])


@dataclass(frozen=True)
class ModalPart:
    """`properties` may hold damping (the modal ratio), loss_factor, rayleigh_mass,
    rayleigh_stiffness, stiffness_scale and mass_scale, and those of a member."""

    modal: Modal
    properties: Independent = field(default_factory=lambda: Independent({}))
    dispersion: Mapping[str, float] = field(default_factory=dict)
    """Of mass, stiffness and damping."""
    mesh: Mesh | None = None
    places: Sequence[tuple[str, bool]] = ()
    """Each point of a member: the property that says where it is, and whether it is a slope.
    Without a mesh, the points are the rows of the shapes."""

    @property
    def is_random(self) -> bool:
        return bool(self.properties.marginals) or any(self.dispersion.values())

    @cached_property
    def nominal(self) -> dict[str, Array]:
        return {name: np.array([value]) for name, value in self.properties.means.items()}

    def receptance(self, omega: Array, columns: int, count: int = 1, rng: Rng = None) -> Array:
        return self.draw(count, rng).receptance(omega, columns)

    def draw(self, count: int = 1, rng: Rng = None) -> Sample:
        """Without a generator, the nominal part, whose properties have their means."""
        values, modal = self.nominal, self.modal
        if rng:
            values = values | dict(
                zip(self.properties.names, self.properties.sample(count, rng).T, strict=True)
            )
        stiffness, mass, shapes = modal.stiffness[None], modal.mass[None], self._shapes(values)
        factors = [modal.viscous[None], modal.structural[None]]
        if rng and (self.dispersion.get("stiffness") or self.dispersion.get("mass")):
            stiffness, mass, turn = self._dispersed(count, rng)
            shapes, *factors = (each @ turn for each in (shapes, *factors))

        def value(name: str, default: float = 0.0) -> Array:
            return values.get(name, np.array([default]))[:, None]

        scales = self.mesh.scales(values) if self.mesh else np.ones((2, 1))
        stiffness = stiffness * scales[0][:, None] * value("stiffness_scale", 1)
        mass = mass * scales[1][:, None] * value("mass_scale", 1)
        viscous = 2 * value("damping") * np.sqrt(stiffness * mass)
        viscous = viscous + value("rayleigh_mass") * mass + value("rayleigh_stiffness") * stiffness
        diagonals = viscous, value("loss_factor") * stiffness
        damping = (
            self._damping(*each, count, rng) for each in zip(diagonals, factors, strict=True)
        )
        return Sample(stiffness, mass, shapes, *damping)

    def _shapes(self, values: dict[str, Array]) -> Array:
        if not self.mesh:
            return self.modal.shapes[None]
        # Places stretch with a random length, so that one at the tip stays there.
        rows = [
            self.mesh.at(self.modal.shapes, values[place] / self.nominal["length"], is_slope)
            / values["length"][:, None] ** is_slope
            for place, is_slope in self.places
        ]
        return np.stack(np.broadcast_arrays(*rows), axis=1)

    def _dispersed(self, count: int, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        modal = self.modal
        matrices = (
            random_diagonal(vars(modal)[name], self.dispersion.get(name, 0), count, rng)
            for name in ("stiffness", "mass")
        )
        stiffness, mass, turn = diagonalize(next(matrices), next(matrices), modal.shift)
        return stiffness.clip(0) * (modal.stiffness > 0), mass.clip(0) * (modal.mass > 0), turn

    def _damping(self, diagonal: Array, factor: Array, count: int, rng: Rng) -> Array:
        dispersion = self.dispersion.get("damping", 0)
        if not (rng and dispersion):
            return _as_matrices(diagonal) + factor.mT @ factor if factor.size else diagonal
        given = factor.mT @ germ(factor.shape[1], dispersion, count, rng) @ factor
        return np.asarray(given + random_diagonal(diagonal, dispersion, count, rng))


@dataclass(frozen=True)
class MeasuredPart:
    """Known by its receptance alone, at the frequencies of the study."""

    matrix: Array
    """Shape (frequencies, size, size). The points come first, and any others after them."""
    points: int
    dispersion: float = 0.0
    passive: bool = True

    @property
    def is_random(self) -> bool:
        return self.dispersion > 0

    @cached_property
    def law(self) -> RandomReceptance:
        return RandomReceptance.of(self.matrix, self.passive)

    def receptance(self, omega: Array, columns: int, count: int = 1, rng: Rng = None) -> Array:
        samples = self.matrix[None]
        if rng and self.is_random:
            germs = germ(self.matrix.shape[1], self.dispersion, count, rng)
            samples = self.law.sample(germs, slice(self.points))
        return np.ascontiguousarray(samples[..., : self.points, :columns].transpose(2, 3, 0, 1))


Part = ModalPart | MeasuredPart
