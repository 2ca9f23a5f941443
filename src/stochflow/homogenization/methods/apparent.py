"""The apparent stiffness of a specimen, from one solve per load case (Das 2008, section 5.2)."""

from dataclasses import dataclass

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.methods import preconditioners
from stochflow.homogenization.methods.choices import MOST_ITERATIONS, TOLERANCE, Boundary
from stochflow.homogenization.methods.conjugate_gradients import Solution, System
from stochflow.homogenization.methods.elasticity import is_solid
from stochflow.homogenization.methods.voxels import Mesh, mesh
from stochflow.numerics.arrays import Array
from stochflow.numerics.resampling import Mapper, in_turn
from stochflow.numerics.symmetric import matrix_function, power, symmetrize

CUT_THROUGH = 1e-10  # of the Voigt bound


@dataclass(frozen=True)
class Apparent:
    stiffness: Array
    iterations: int
    """Of the slowest load case."""


def volume_fractions(image: Array, phases: int) -> Array:
    return np.bincount(image.ravel(), minlength=phases) / image.size


def pores_meet_edge(image: Array, stiffnesses: Array) -> bool:
    is_pore = ~is_solid(stiffnesses)
    return any(is_pore[image.take([0, -1], axis)].any() for axis in range(image.ndim))


def apparent_stiffness(
    image: Array,
    stiffnesses: Array,
    boundary: Boundary = "periodic",
    tolerance: float = TOLERANCE,
    iterations: int = MOST_ITERATIONS,
    mapper: Mapper = in_turn,
    refine: int = 1,
) -> Apparent:
    """`image` holds each pixel's index into `stiffnesses`. A pore's stiffness is zero.

    The result is the energy of the computed fields, so its error is the square of theirs.
    """
    if boundary == "subc" and pores_meet_edge(image, stiffnesses):
        raise InputError(
            "pores meet its edge and cannot carry the uniform traction of `boundary: subc`; "
            "use `periodic` or `kubc`"
        )
    fractions = volume_fractions(image, len(stiffnesses))
    voigt = np.tensordot(fractions, stiffnesses, 1)
    if fractions.max() == 1 or not voigt.any():
        return Apparent(voigt, 0)
    for axis in range(image.ndim):
        image = image.repeat(refine, axis)
    system, loaded = _problem(image, stiffnesses, fractions, boundary)
    cases = len(voigt)
    energies = np.zeros(cases) if boundary == "subc" else image.size * np.diag(voigt)

    def solve(case: int) -> tuple[Solution, Array]:
        solution = system.solve(loaded.load(case), energies[case], tolerance, iterations)
        return solution, np.broadcast_to(loaded.work(solution.displacement), cases)

    solutions, works = zip(*mapper(solve, cases), strict=True)
    work = np.zeros((cases, cases))
    for i, j in zip(*np.triu_indices(cases), strict=True):
        correction = solutions[j].displacement @ solutions[i].residual
        work[i, j] = work[j, i] = (works[i][j] + correction) / image.size
    stiffness = symmetrize(np.linalg.inv(work)) if boundary == "subc" else voigt - work
    if fractions[~is_solid(stiffnesses)].any():  # where pores cut it through, only rounding is left
        least = CUT_THROUGH * voigt.max()
        stiffness = matrix_function(lambda values: values * (values > least), stiffness)
        stiffness = np.where(np.abs(stiffness) > 1e-4 * least, symmetrize(stiffness), 0)
    return Apparent(stiffness, max(solution.iterations for solution in solutions))


def _problem(
    image: Array, stiffnesses: Array, fractions: Array, boundary: Boundary
) -> tuple[System, Mesh]:
    """The equations, and the mesh whose loads are the unit strains or, for `subc`, stresses.

    The commonest solid is the reference, so that a periodic mesh holds only the other pixels.
    """
    solids = fractions * is_solid(stiffnesses)
    reference, nodes = stiffnesses[np.argmax(solids)], tuple(side + 1 for side in image.shape)
    root = power(reference, -0.5)
    softest = np.linalg.eigvalsh(root @ stiffnesses[solids > 0] @ root).min()
    if boundary == "periodic":
        elements = mesh(image, stiffnesses - reference, image.shape)
        inverse, is_dense = (
            preconditioners.periodic(reference, image.shape),
            np.all(solids == fractions),
        )
        system = System(
            elements.add_forces, inverse, softest, is_split=True, is_dense=bool(is_dense)
        )
    else:
        elements = mesh(image, stiffnesses, nodes)
        edge = preconditioners.free if boundary == "subc" else preconditioners.clamped
        system = System(elements.add_forces, edge(reference, image.shape), softest)
    if boundary != "subc":
        return system, elements
    # The walls of pores are free, so the traction is that of a specimen without them.
    return system, mesh(np.zeros_like(image), np.eye(len(reference))[None], nodes)
