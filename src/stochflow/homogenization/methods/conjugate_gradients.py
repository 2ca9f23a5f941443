"""Preconditioned conjugate gradients that stop on the energy, which is what a stiffness is."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.linalg.blas import daxpy

from stochflow.errors import ConvergenceError
from stochflow.homogenization.methods.preconditioners import Operator
from stochflow.numerics.arrays import Array

ROUNDING = 1e-24


@dataclass(frozen=True)
class Solution:
    displacement: Array
    residual: Array
    iterations: int


@dataclass(frozen=True)
class System:
    add_forces: Callable[[Array, Array], None]
    precondition: Operator
    softest: float
    """The least stiffness of any solid phase, relative to the reference material's."""
    is_split: bool = False
    """Whether `add_forces` leaves out the reference material, which `precondition` inverts exactly.
    The reference's forces under a preconditioned residual are then that residual."""
    is_dense: bool = False
    """Whether `softest` bounds the preconditioned spectrum: without pores, and if split."""

    def solve(self, load: Array, energy: float, tolerance: float, most: int) -> Solution:
        """Solve K u = load, where |energy − load·u| is the quantity wanted.

        Each step adds a known amount to load·u (Hestenes and Stiefel 1952), and what is still to
        come is at most r·z over the least eigenvalue. Where that is not known for sure, the last
        third of the steps must also have added less than the tolerance.
        """
        displacement, residual = np.zeros_like(load), load.copy()
        direction, forces = np.zeros((2, len(load)))
        work, previous = [0.0], np.inf
        while len(work) <= most:
            step = self.precondition(residual)
            size = float(residual @ step)
            if size <= ROUNDING * (energy + work[-1]):
                break
            forces *= size / previous
            if self.is_split:
                forces += residual
            self.add_forces(step, forces)
            direction = daxpy(direction, step, a=size / previous)
            length, previous = size / float(direction @ forces), size
            daxpy(direction, displacement, a=length)
            daxpy(forces, residual, a=-length)
            work.append(work[-1] + length * size)
            # A specimen that is cut through has no stiffness to measure the error against.
            allowed = tolerance * (abs(energy - work[-1]) + 1e-5 * energy)
            recent = work[-1] - work[-1 - ceil((len(work) - 1) / 3)]
            if size * (1 / self.softest - length) <= allowed and (
                self.is_dense or recent <= allowed
            ):
                break
        else:
            raise ConvergenceError(
                f"the solve did not converge in {most:,} iterations; raise `iterations`, or give a "
                "phase that is nearly empty `E: 0`"
            )
        return Solution(displacement, residual, len(work) - 1)
