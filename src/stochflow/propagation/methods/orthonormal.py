"""Polynomials that are orthonormal for each variable's own distribution."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Marginal

SCORES = np.linspace(-14, 14, 1401)


@dataclass(frozen=True)
class Polynomials:
    """x ψₖ = bₖ₊₁ ψₖ₊₁ + aₖ ψₖ + bₖ ψₖ₋₁, where a and b run over degrees and variables.

    They are Legendre's for a uniform variable and Hermite's for a normal one. For a lognormal or
    loguniform one, x is its logarithm.
    """

    limits: Array
    """A row of lower and one of upper limits, beyond which a variable counts as at the limit."""
    is_logarithmic: Array
    a: Array
    b: Array

    @classmethod
    def of(cls, marginals: Sequence[Marginal], degree: int, tail: float = 0.0) -> Self:
        """Stieltjes' procedure, with the trapezoidal rule in the normal score.

        With a `tail`, limits cut that probability off each unbounded side.
        """
        limits = np.array([each.support for each in marginals], dtype=float).T
        if tail:
            cuts = [each.quantile(np.array([tail, 1 - tail])) for each in marginals]
            is_open = np.isinf(limits) | [each.family == "lognormal" for each in marginals]
            limits = np.where(is_open, np.transpose(cuts), limits)
        is_logarithmic = np.array([each.family.startswith("log") for each in marginals])
        x = np.array([each.from_normal(SCORES) for each in marginals]).clip(*limits[..., None])
        x[is_logarithmic] = np.log(x[is_logarithmic])
        weights = np.exp(-(SCORES**2) / 2)
        a, b = np.zeros((2, degree + 1, len(x), 1))
        before, current = 0 * x, np.broadcast_to(np.sqrt(weights / weights.sum()), x.shape)
        for k in range(degree):
            a[k, :, 0] = np.vecdot(x * current, current)
            following = (x - a[k]) * current - b[k] * before
            b[k + 1, :, 0] = np.sqrt(np.vecdot(following, following))
            before, current = current, following / b[k + 1]
        return cls(limits, is_logarithmic, a, b)

    def __call__(self, points: Array) -> Array:
        """Shape (points, variables) gives (degrees, variables, points)."""
        x, a, b = np.ascontiguousarray(points.clip(*self.limits).T), self.a, self.b
        x[self.is_logarithmic] = np.log(x[self.is_logarithmic])
        psi = np.ones((len(a), *x.shape))
        for k in range(len(a) - 1):
            psi[k + 1] = ((x - a[k]) * psi[k] - b[k] * psi[k - 1]) / b[k + 1]
        return psi


def products(psi: Array, terms: Array) -> Array:
    """Each term's values, from its degree in each variable. Few of those are above zero."""
    if terms.shape[1] <= 4:
        variables = np.broadcast_to(np.arange(terms.shape[1]), terms.shape)
    else:
        factors = np.count_nonzero(terms, axis=1).max(initial=1)
        variables = np.argsort(terms == 0, axis=1, kind="stable")[:, :factors]
    degrees = terms[np.arange(len(terms))[:, None], variables]
    values = psi[degrees[:, 0], variables[:, 0]]
    for factor in range(1, variables.shape[1]):
        values *= psi[degrees[:, factor], variables[:, factor]]
    return np.asarray(values)
