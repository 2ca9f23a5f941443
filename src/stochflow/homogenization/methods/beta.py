"""The matrix beta law of type I, on 0 < U < I (Das 2008, section 5.3.1)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import log_det
from stochflow.numerics.wishart import Wishart, multi_digamma


def log_dets(unit: Array) -> Array:
    """ln det U and ln det(I − U), along the last axis."""
    return np.stack([log_det(unit), log_det(np.eye(unit.shape[-1]) - unit)], axis=-1)


@dataclass(frozen=True)
class Beta:
    """Density ∝ det(U)^(a − (N + 1)/2) det(I − U)^(b − (N + 1)/2)."""

    a: float
    b: float
    size: int

    @classmethod
    def from_log_dets(cls, target: Array, size: int) -> Self:
        """Newton's method on ψ_N(a) − ψ_N(a + b) = E ln det U, and its twin for b."""
        least = (size - 1) / 2
        shapes = np.full(2, least + 1)
        for _ in range(500):
            values, slopes = (
                np.array([multi_digamma(shape, size, order) for shape in (*shapes, shapes.sum())])
                for order in (0, 1)
            )
            residual = target - (values[:2] - values[2])
            step = np.linalg.solve(np.diag(slopes[:2]) - slopes[2], residual)
            if residual @ step < 1e-12:
                return cls(float(shapes[0]), float(shapes[1]), size)
            shapes += step / max(1, 2 * np.max(-step / (shapes - least)))
        raise ConvergenceError("no matrix beta law has these log-determinants; use another `law`")

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """T⁻¹ S₁ T⁻ᵀ, where T Tᵀ = S₁ + S₂ for Wishart matrices S (algorithm 5.3.5)."""
        first, second = (
            Wishart(shape, shape * np.eye(self.size)).sample(count, rng)
            for shape in (self.a, self.b)
        )
        inverse = np.linalg.inv(np.linalg.cholesky(first + second))
        return np.asarray(inverse @ first @ inverse.mT)

    def log_density(self, unit: Array) -> Array:
        shapes = np.array([self.a, self.b])
        gammas = special.multigammaln(np.append(shapes, shapes.sum()), self.size)
        return np.asarray(log_dets(unit) @ (shapes - (self.size + 1) / 2) - gammas @ [1, 1, -1])
