"""Polynomial chaos expansions: evaluating and fitting them."""

from dataclasses import dataclass
from math import prod

import numpy as np
from scipy import linalg

from stochflow.errors import InputError
from stochflow.numerics import monomials
from stochflow.numerics.arrays import Array
from stochflow.numerics.basis import Basis


@dataclass(frozen=True)
class Chaos:
    """y = Σₜ coefficients[t] Ψₜ(ξ).

    `coefficients` has shape (terms, outputs), or (blocks, terms, outputs) for several expansions,
    each in its own germ.
    """

    basis: Basis
    coefficients: Array

    def __call__(self, germ: Array) -> Array:
        """Evaluate: shape (points, [blocks,] dimension) gives (points, [blocks,] outputs)."""
        if monomials.suits(self.basis, outputs=self.coefficients.shape[-1]):
            return monomials.evaluate(self.basis, self.coefficients, germ)
        result = np.empty((*germ.shape[:-1], self.coefficients.shape[-1]))
        by_output = np.swapaxes(self.coefficients, -1, -2)
        for chunk in self.basis.chunks(len(germ), prod(germ.shape[1:-1])):
            values = self.basis(germ[chunk].T).swapaxes(0, -2)
            result[chunk] = (by_output @ values).swapaxes(0, -2).T
        return result


def project(basis: Basis, germ: Array, weights: Array, outputs: Array) -> Chaos:
    """cₜ = Σ w y Ψₜ(ξ): projection by a quadrature rule, or by a sample with weights 1/n."""
    weighted = weights[:, None] * outputs
    parts = [basis(germ[chunk].T) @ weighted[chunk] for chunk in basis.chunks(len(germ))]
    return Chaos(basis, np.sum(parts, axis=0))


def regress(basis: Basis, germ: Array, outputs: Array) -> Chaos:
    """Least squares, by the normal equations while they keep eight digits and by SVD beyond."""
    design = basis(germ.T)
    gram = design @ design.T
    factor, failed = linalg.lapack.dpotrf(gram)
    if not failed and linalg.lapack.dpocon(factor, np.abs(gram).sum(axis=0).max())[0] > 1e-8:
        return Chaos(basis, linalg.lapack.dpotrs(factor, design @ outputs)[0])
    coefficients, _, rank, _ = np.linalg.lstsq(design.T, outputs)
    if rank < basis.size:
        raise InputError(
            f"{len(germ)} points determine only {rank} of {basis.size} chaos terms; "
            "lower the order or add points"
        )
    return Chaos(basis, coefficients)
