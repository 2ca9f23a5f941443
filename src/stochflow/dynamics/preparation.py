"""From the settings of a member or of matrices to the modes of the part."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import ceil, inf
from typing import Any

import numpy as np
from scipy import sparse

from stochflow.dynamics.matrix_files import read_matrices
from stochflow.dynamics.methods.dispersion import matrix_dispersion
from stochflow.dynamics.methods.members import Mesh
from stochflow.dynamics.methods.modal import Modal
from stochflow.dynamics.methods.reduction import MARGIN, Matrices, reduce
from stochflow.dynamics.part_settings import Member, Substructure
from stochflow.dynamics.settings import Point
from stochflow.errors import InputError
from stochflow.numerics.distributions import Independent

# Radians of a wave per element, for an error in frequency of about 10⁻⁴.
WAVE_PER_ELEMENT = {"beam": 0.5, "rod": 0.05}
FEWEST_ELEMENTS, FEWEST_LOADED_WITHIN, MOST_ELEMENTS = 20, 200, 1000
ELEMENTS_PER_SPAN, MOST_FOR_SPANS = 2.5, 100


@dataclass(frozen=True)
class Reduced:
    modal: Modal
    size: int
    elements: int
    """Of a member, and otherwise 0."""
    reach: float
    """The circular frequency up to which the modes hold."""
    estimated: dict[str, float]
    """Dispersions, from specimens."""


def reduce_member(
    part: Substructure, member: Member, points: Sequence[Point], top: float
) -> Reduced:
    mesh = Mesh("beam" if part.beam else "rod", 1)
    means = {
        name: np.array([value]) for name, value in Independent.of(part.properties).means.items()
    }
    stiffness, mass = mesh.scales(means)
    rate = float(
        np.sqrt(stiffness * means.get("stiffness_scale", 1) / mass / means.get("mass_scale", 1))[0]
    )
    waves = WAVE_PER_ELEMENT[mesh.kind]
    if not member.elements and any(point.at is None for point in points):
        raise InputError(
            "its mesh is chosen for you, so a bare `dof` means nothing; give `at`, or `elements`"
        )
    needed = ceil((MARGIN * top / rate) ** (1 / mesh.per_node) / waves)
    mesh = replace(
        mesh, elements=member.elements or max(needed, _fewest_elements(part, member, points))
    )
    if mesh.elements > MOST_ELEMENTS:
        raise InputError(
            f"it needs over {MOST_ELEMENTS:,} elements at the top frequency; check its units, or "
            "lower that"
        )
    modal = reduce(mesh.matrices(), 3.0**mesh.per_node, fixed=mesh.held(*member.ends))
    reach = inf if member.elements else rate * (waves * mesh.elements) ** mesh.per_node
    return _truncated(Reduced(modal, mesh.size, mesh.elements, reach, {}), part, rate)


def _fewest_elements(part: Substructure, member: Member, points: Sequence[Point]) -> int:
    """Elements follow a force within them poorly: a rod's kink, or a beam's short span."""
    laws = [member.length, *(point.at for point in points)]
    length, *places = (Independent.of({"x": law}).means["x"] for law in laws)
    if part.rod:
        return FEWEST_LOADED_WITHIN if set(places) - {0, length} else FEWEST_ELEMENTS
    held = [place for place, end in zip((0, length), member.ends, strict=True) if end != "free"]
    spans = np.diff(np.unique(np.round(np.divide([*places, *held], length), 6)))
    return int(np.clip(ELEMENTS_PER_SPAN / spans.min(initial=1), FEWEST_ELEMENTS, MOST_FOR_SPANS))


def reduce_matrices(part: Substructure, points: Sequence[Point], top: float) -> Reduced:
    roles = {
        "stiffness": part.stiffness,
        "mass": part.mass,
        "damping": part.damping_matrix,
        "structural damping": part.structural_damping,
    }
    specimens = {role: read_matrices(given, role) for role, given in roles.items() if given}
    sizes = {each.shape[0]: role for role, matrices in specimens.items() for each in matrices}
    if len(sizes) > 1:
        listed = " and ".join(f"a {role} of {size} dof" for size, role in sizes.items())
        raise InputError(f"it has {listed}; give matrices of one size")
    (size,), dofs = sizes, [point.dof - 1 for point in points]
    check_dofs([*(point.dof for point in points), *(part.fixed or [])], size)
    means: dict[str, Any] = dict.fromkeys(["stiffness", "mass"], sparse.csr_array((size, size)))
    means |= {role: sum(each[1:], each[0]) / len(each) for role, each in specimens.items()}
    scales = Independent.of(part.properties).means
    rate = (scales.get("stiffness_scale", 1) / scales.get("mass_scale", 1)) ** 0.5
    fixed = [dof - 1 for dof in part.fixed or []]
    modal = reduce(Matrices(*map(means.get, roles)), top / rate, dofs, fixed, part.modes)
    estimated = {
        role.removeprefix("structural "): matrix_dispersion(
            np.array([modal.shapes.T @ (each @ modal.shapes) for each in matrices])
        )
        for role, matrices in specimens.items()
        if len(matrices) > 1
    }
    return _truncated(
        Reduced(
            replace(modal, shapes=modal.shapes[dofs]), size, 0, rate * modal.trusted, estimated
        ),
        part,
        rate,
    )


def check_dofs(dofs: Sequence[int], size: int) -> None:
    if max(dofs) > size:
        raise InputError(f"it has no dof {max(dofs)}; choose from 1 to {size}")


def _truncated(reduced: Reduced, part: Substructure, rate: float) -> Reduced:
    """Past `modes`, a mode loses its inertia or, without `residual`, is dropped."""
    modal, count = reduced.modal, part.modes
    if not count or count >= len(modal.frequencies):
        return reduced
    if count < (rigid := np.count_nonzero(modal.frequencies == 0)):
        raise InputError(f"it has {rigid} rigid-body modes, which `modes` must include; raise it")
    kept = slice(None if part.residual or modal.loose else count)
    mass = np.where(np.arange(len(modal.mass)) < count, modal.mass, 0)
    shapes, viscous, structural = (
        each[:, kept] for each in (modal.shapes, modal.viscous, modal.structural)
    )
    shorter = Modal(
        modal.stiffness[kept], mass[kept], modal.shift, shapes, viscous, structural, modal.trusted
    )
    return replace(
        reduced, modal=shorter, reach=min(reduced.reach, rate * modal.frequencies[count])
    )


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"substructure '{name}': {error}") from None
