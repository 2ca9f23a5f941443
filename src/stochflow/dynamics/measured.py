"""From a part's measured curves to its receptance matrix and its dispersion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stochflow.dynamics.frf_files import Curves, Dof, named, read_curves
from stochflow.dynamics.methods.dispersion import frf_scatter
from stochflow.dynamics.methods.takagi import RandomReceptance
from stochflow.dynamics.part_settings import Substructure
from stochflow.dynamics.settings import Point
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array

MOST_RANDOM_DOF = 100


@dataclass(frozen=True)
class Measurement:
    real: Array
    imaginary: Array
    dispersion: float
    activity: float
    """The most energy that the FRFs create over the most they absorb, at the median frequency."""


def read_specimens(part: Substructure) -> list[Curves]:
    return [
        read_curves(paths, part)
        for paths in ([part.frf] if part.frf else [[each] for each in part.specimens or []])
    ]


def measure(
    part: Substructure,
    specimens: list[Curves],
    points: Sequence[Point],
    forced: int,
    frequencies: Array,
) -> Measurement:
    """The first `forced` points carry a force. Unless it is random, their columns are enough."""
    known = sorted({dof for pair in specimens[0] for dof in pair})
    dofs = [_dof(point, known) for point in points]
    is_random = bool(part.dispersion.frf or part.specimens)
    is_whole = all(
        (a, b) in each or (b, a) in each for each in specimens for a in known for b in known
    )
    if is_random and is_whole and len(known) <= MOST_RANDOM_DOF:
        dofs += [
            each for each in known if each not in dofs
        ]  # so the law does not depend on the outputs
    matrices = np.array(
        [_matrix(each, dofs, len(dofs) if is_random else forced, frequencies) for each in specimens]
    )
    mean, dispersion = matrices.mean(axis=0), part.dispersion.frf
    if dispersion is None and part.specimens:
        scatter = frf_scatter(np.moveaxis(matrices, 1, -1), np.moveaxis(mean, 0, -1))
        scatter *= np.sqrt(len(matrices) / (len(matrices) - 1))
        dispersion = np.median(
            scatter / RandomReceptance.of(mean, part.dispersion.passive).scatter_per_dispersion()
        )
    return Measurement(
        mean.real, mean.imag, float(dispersion or 0), _activity(mean[:, :forced, :forced])
    )


def _dof(point: Point, known: list[Dof]) -> Dof:
    """Without a node, the number is the node where all share one direction, and else a rank."""
    directions = {direction for _, direction in known}
    by_number = {dof[0] if len(directions) == 1 else k: dof for k, dof in enumerate(known, 1)}
    dof = (
        by_number.get(point.dof)
        if point.node is None
        else (point.node, point.dof if any(directions) else 0)
    )
    if dof is None or dof not in known:
        wanted = named((point.dof, 0) if point.node is None else (point.node, point.dof))
        raise InputError(
            f"its FRFs have no {wanted}; they have "
            f"{'; '.join(map(named, known[:8]))}{'; …' * (len(known) > 8)}"
        )
    return dof


def _matrix(curves: Curves, dofs: list[Dof], columns: int, frequencies: Array) -> Array:
    """By reciprocity, a curve stands for its mirror too, and the two are averaged."""
    matrix = np.zeros((len(frequencies), len(dofs), len(dofs)), complex)
    for column in range(columns):
        for row in range(column, len(dofs)):
            pairs = dict.fromkeys([(dofs[row], dofs[column]), (dofs[column], dofs[row])])
            if not (
                found := [curves[pair].receptance(frequencies) for pair in pairs if pair in curves]
            ):
                raise InputError(
                    f"it has no FRF between {named(dofs[row])} and {named(dofs[column])}; measure "
                    "it, or use other points"
                )
            matrix[:, row, column] = matrix[:, column, row] = np.mean(found, axis=0)
    return matrix


def _activity(matrices: Array) -> float:
    if not matrices.size:
        return 0.0
    losses = np.linalg.eigvalsh(-matrices.imag)
    floor = 1e-9 * abs(matrices).max(axis=(1, 2)) + 1e-300
    activity = float(np.median((-losses[:, 0]).clip(0) / np.maximum(losses[:, -1], floor)))
    if activity > 10:
        raise InputError(
            "its FRFs create energy at most frequencies; check `quantity`, the directions, and "
            "that "
            "they follow exp(+iωt)"
        )
    return activity
