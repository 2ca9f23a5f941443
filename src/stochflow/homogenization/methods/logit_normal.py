"""A law on 0 < U < I with a full covariance: the entries of ln U − ln(I − U) are jointly normal."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import from_spectrum, matrix_function, pack, unpack


@dataclass(frozen=True)
class LogitNormal:
    mean: Array
    factor: Array
    """The logit's upper triangle is mean + factor z, for standard normal z."""

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        logits = self.mean + rng.standard_normal((count, len(self.mean))) @ self.factor.T
        return matrix_function(special.expit, unpack(logits))

    def log_density(self, unit: Array) -> Array:
        values, vectors = np.linalg.eigh(unit)
        logits = special.logit(values)
        normals = np.linalg.solve(self.factor, (pack(from_spectrum(logits, vectors)) - self.mean).T)
        log_jacobian = np.log(pack(expit_differences(logits))).sum(axis=1)
        constant = len(self.mean) * np.log(2 * np.pi) / 2 + np.linalg.slogdet(self.factor).logabsdet
        return np.asarray(-log_jacobian - np.sum(normals**2, axis=0) / 2 - constant)


def expit_differences(logits: Array) -> Array:
    """(uᵢ − uⱼ) / (yᵢ − yⱼ) for eigenvalues u = expit(y): dU over dY, in their eigenvectors."""
    halves = np.maximum(np.abs(logits[..., None, :] - logits[..., None]) / 2, 1e-8).clip(max=300)
    roots = 1 / (2 * np.cosh(logits.clip(-600, 600) / 2))
    return np.asarray(np.sinh(halves) / halves * roots[..., None, :] * roots[..., None])
