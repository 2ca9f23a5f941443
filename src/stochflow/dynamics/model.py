"""A study's assembly: prepared from the user's files once, stored, and built again from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any, Self

import numpy as np

from stochflow.dynamics.measured import Measurement, measure, read_specimens
from stochflow.dynamics.methods.assembly import Assembly
from stochflow.dynamics.methods.coupling import Coupling
from stochflow.dynamics.methods.dispersion import check_dispersion
from stochflow.dynamics.methods.members import Mesh
from stochflow.dynamics.methods.parts import MeasuredPart, ModalPart, Part
from stochflow.dynamics.part_settings import Substructure
from stochflow.dynamics.preparation import (
    Reduced,
    blaming,
    check_dofs,
    reduce_matrices,
    reduce_member,
)
from stochflow.dynamics.settings import MOST_VALUES, Point, Structure
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent
from stochflow.runtime import tables
from stochflow.runtime.files import atomic, fingerprints
from stochflow.runtime.settings import STORED

NEGLIGIBLE = 1e-9
MAY_BE_ZERO = "damping", "loss_factor", "rayleigh_mass", "rayleigh_stiffness"


@dataclass(frozen=True)
class Model:
    structure: Structure
    frequencies: Array
    prepared: Sequence[Reduced | Measurement]

    @classmethod
    def prepare(cls, structure: Structure) -> Self:
        curves, prepared = {}, list[Reduced | Measurement]()
        for name, part in structure.substructures.items():
            with blaming(name):
                _check_signs(part)
                if part.is_measured:
                    curves[name] = read_specimens(part)
        if grid := structure.frequencies:
            frequencies = grid.start + grid.step * np.arange(grid.count)
        else:
            lines = next(iter(next(iter(curves.values()))[0].values())).frequencies
            if not 0 < len(frequencies := lines[lines > 0]) * len(structure.outputs) <= MOST_VALUES:
                raise InputError(
                    f"the FRFs have {len(frequencies):,} lines above 0 Hz; choose `frequencies`"
                )
        top = 2 * np.pi * frequencies[-1]
        for name, part in structure.substructures.items():
            points = structure.points_of(name)
            with blaming(name):
                if part.is_measured:
                    forced = len({each.key for each in structure.forced if each.part == name})
                    prepared.append(measure(part, curves.pop(name), points, forced, frequencies))
                elif part.member:
                    prepared.append(reduce_member(part, part.member, points, top))
                else:
                    prepared.append(reduce_matrices(part, points, top))
        return cls(structure, frequencies, prepared)

    def write(self, folder: Path) -> None:
        with atomic(folder) as scratch:
            files = (path for part in self.structure.substructures.values() for path in part.files)
            notes = {
                "structure": self.structure.model_dump(
                    mode="json", include=set(Structure.model_fields)
                ),
                "inputs": fingerprints(files),
            }
            tables.write_table(
                scratch / "frequencies.parquet", {"frequency": self.frequencies}, **notes
            )
            for number, each in enumerate(self.prepared):
                tables.write_object(scratch / f"part-{number}.parquet", each)

    @classmethod
    def read(cls, folder: Path) -> Self:
        structure = Structure.model_validate(
            tables.read_notes(folder / "frequencies.parquet")["structure"], context=STORED
        )
        kinds: list[Any] = [
            Measurement if each.is_measured else Reduced
            for each in structure.substructures.values()
        ]
        prepared = [
            tables.read_object(folder / f"part-{k}.parquet", kind) for k, kind in enumerate(kinds)
        ]
        return cls(
            structure, tables.read_columns(folder / "frequencies.parquet")["frequency"], prepared
        )

    @property
    def reach(self) -> float:
        """The frequency in Hz up to which every part's modes hold."""
        return min(
            (each.reach for each in self.prepared if isinstance(each, Reduced)), default=inf
        ) / (2 * np.pi)

    def assembly(self, exactly_modal: bool = False) -> Assembly:
        """A part with modes and the dispersion `frf` becomes its FRFs, unless `exactly_modal`."""
        structure, parts = self.structure, list[Part]()
        numbers = {
            point.key: (part, k)
            for part, name in enumerate(structure.substructures)
            for k, point in enumerate(structure.points_of(name))
        }
        coupling = Coupling(
            [[numbers[point.key] for point in joint] for joint in structure.joints],
            [(numbers[load.key], load.value) for load in structure.loads],
            [numbers[output.key] for output in structure.outputs],
        )
        for (name, settings), prepared in zip(
            structure.substructures.items(), self.prepared, strict=True
        ):
            points, law = structure.points_of(name), settings.dispersion
            with blaming(name):
                if isinstance(prepared, Measurement):
                    part: Part = MeasuredPart(
                        prepared.real + 1j * prepared.imaginary,
                        len(points),
                        prepared.dispersion,
                        law.passive,
                    )
                else:
                    part = _modal_part(settings, prepared, points)
                if isinstance(part, ModalPart) and law.frf and not exactly_modal:
                    part = self._as_frfs(part, len(points), law.frf, law.passive)
                if isinstance(part, MeasuredPart):
                    check_dispersion(part.dispersion, part.matrix.shape[1], "FRFs")
            parts.append(part)
        return Assembly(parts, coupling, self.frequencies)

    def _as_frfs(
        self, part: ModalPart, points: int, dispersion: float, passive: bool
    ) -> MeasuredPart:
        if part.is_random:
            raise InputError(
                "the dispersion `frf` stands for all its uncertainty; remove its distributions"
            )
        if part.modal.loose:
            raise InputError(
                "it is free and has no mass, so it has no FRFs; use another dispersion"
            )
        if not self.frequencies[0] and not part.modal.stiffness.all():
            raise InputError("it is free, so it has no FRF at 0 Hz; start `frequencies` above zero")
        matrix = part.receptance(2 * np.pi * self.frequencies, points)[:, :, 0].transpose(2, 0, 1)
        return MeasuredPart(matrix, points, dispersion, passive)


def _check_signs(part: Substructure) -> None:
    laws = Independent.of(part.properties)
    lowest = {
        name: float(each.quantile(np.array(NEGLIGIBLE))) for name, each in laws.marginals.items()
    }
    for name, value in (dict(laws.constants) | lowest).items():
        if value < 0 or (value == 0 and name not in MAY_BE_ZERO):
            remedy = "use a lognormal or truncnormal" if name in lowest else "correct it"
            raise InputError(
                f"its `{name}` {'can be' if name in lowest else 'is'} {value:.3g}, but must be "
                f"positive; {remedy}"
            )


def _modal_part(settings: Substructure, reduced: Reduced, points: Sequence[Point]) -> ModalPart:
    modal, properties, places = reduced.modal, settings.properties, []
    mesh = Mesh("beam" if settings.beam else "rod", reduced.elements) if reduced.elements else None
    if mesh:
        length = Independent.of(properties).means["length"]
        for point in points:
            place, is_slope = _place(point, mesh, length)
            properties[name := f"at {place}"] = place  # points that are written alike move as one
            places.append((name, is_slope))
    given = settings.dispersion.model_dump(
        include={"mass", "stiffness", "damping"}, exclude_none=True
    )
    part = ModalPart(modal, Independent.of(properties), reduced.estimated | given, mesh, places)
    nominal = part.draw()
    diagonals = nominal.viscous, nominal.structural
    damped: list[Any] = [
        len(modal.viscous),
        len(modal.structural),
        *map(np.count_nonzero, diagonals),
    ]
    sizes: dict[str, Any] = {
        "mass": np.count_nonzero(modal.mass),
        "stiffness": np.count_nonzero(modal.stiffness),
        "damping": min(filter(None, damped), default=0),
    }
    for name, dispersion in part.dispersion.items():
        if sizes[name] or name == "damping" or modal.loose == len(modal.mass):
            check_dispersion(dispersion, int(sizes[name]), name)
    return part


def _place(point: Point, mesh: Mesh, length: float) -> tuple[Any, bool]:
    """The distance along a member, and whether the point is a slope."""
    if point.at is None:
        check_dofs([point.dof], mesh.size)
        node, is_slope = divmod(point.dof - 1, mesh.per_node)
        return length * node / mesh.elements, bool(is_slope)
    if point.dof > mesh.per_node:
        raise InputError(
            f"with `at`, it has no dof {point.dof}; 1 is the "
            f"displacement{' and 2 the slope' * (mesh.per_node > 1)}"
        )
    law = Independent.of({"at": point.at})
    low, high = (
        law.quantile(np.array([[1e-4], [1 - 1e-4]]))[:, 0]
        if law.marginals
        else (law.constants["at"],) * 2
    )
    if low < -1e-6 * length or high > (1 + 1e-6) * length:
        raise InputError(
            f"`at` reaches {low if low < 0 else high:g}, off its length of {length:g}; move the "
            "point"
        )
    return point.at, point.dof == 2
