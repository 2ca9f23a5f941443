"""Uncertain parts, which give samples of their receptance between their points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from stochflow.dynamics.methods.dispersion import germ, random_diagonal
from stochflow.dynamics.methods.members import Mesh
from stochflow.dynamics.methods.modal import Modal, diagonalize
from stochflow.dynamics.methods.receptance import Sample
from stochflow.dynamics.methods.takagi import RandomReceptance
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent

Rng = np.random.Generator | None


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

    @property
    def points(self) -> int:
        return len(self.places) or len(self.modal.shapes)

    @cached_property
    def nominal(self) -> dict[str, Array]:
        return {name: np.array([value]) for name, value in self.properties.means.items()}

    def receptance(self, omega: Array, columns: int, count: int = 1, rng: Rng = None) -> Array:
        """A loose mode is held by a unit spring, and is a point of its own before the others."""
        sample = self.draw(count, rng)
        if loose := self.modal.loose:
            rows = np.eye(len(self.modal.mass))[-loose:]
            shapes = np.hstack([np.tile(rows, (len(sample.shapes), 1, 1)), sample.shapes])
            sample = replace(sample, stiffness=sample.stiffness + rows.sum(axis=0), shapes=shapes)
        return sample.receptance(omega, columns)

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
        if rng and (dispersion := self.dispersion.get("damping")):
            factors = [
                _dispersed_damping(*each, dispersion, count, rng)
                for each in zip(diagonals, factors, strict=True)
            ]
            diagonals = (np.zeros_like(mass),) * 2
        return Sample(stiffness, mass, shapes, *diagonals, *factors)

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
        modal, loose = self.modal, self.modal.loose
        live = slice(len(modal.mass) - loose)
        stiffness, mass = (
            random_diagonal(diagonal[live], self.dispersion.get(name, 0), count, rng)
            for name, diagonal in [("stiffness", modal.stiffness), ("mass", modal.mass)]
        )
        stiffness, mass, within = diagonalize(stiffness, mass, modal.shift)
        turn = np.tile(np.eye(len(modal.mass)), (count, 1, 1))
        turn[:, live, live] = within
        stiffness, mass = (np.pad(each.clip(0), [(0, 0), (0, loose)]) for each in (stiffness, mass))
        return stiffness * (modal.stiffness > 0), mass * (modal.mass > 0), turn


def _dispersed_damping(
    diagonal: Array, factor: Array, dispersion: float, count: int, rng: np.random.Generator
) -> Array:
    """A factor of the sum of both dampings, each with its own G."""
    roots = np.sqrt(diagonal)[:, None] * np.eye(diagonal.shape[1])[diagonal.any(axis=0)]
    return np.hstack(
        [
            np.linalg.cholesky(germ(each.shape[1], dispersion, count, rng)).mT @ each
            for each in (factor, roots)
        ]
    )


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
