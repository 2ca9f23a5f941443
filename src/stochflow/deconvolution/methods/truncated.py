"""The thesis' truncated populations, cut into cells (Sirlanci 2018, sections 7.1 and 7.2).

On piecewise constants in q, its Galerkin equations split into one layer per cell, with the cell's
mean parameters. Everything here takes complex numbers, for exact derivatives by the complex step.
"""

from dataclasses import dataclass

import numpy as np

from stochflow.deconvolution.methods.choices import Family
from stochflow.numerics.arrays import Array

NAMES: dict[Family, list[str]] = {
    "uniform": ["a", "b"],
    "exponential": ["b", "rate"],
    "normal": ["a", "b", "mean", "std"],
    "bivariate-normal": [
        "a",
        "b",
        "c",
        "d",
        "mean_q1",
        "mean_q2",
        "variance_q1",
        "covariance",
        "variance_q2",
    ],
}
NODES, WEIGHTS = np.polynomial.legendre.leggauss(6)


@dataclass(frozen=True)
class Cells:
    """Rows follow q₁ and columns q₂."""

    shares: Array
    q1: Array
    q2: Array


def natural(family: Family, free: Array) -> Array:
    """The named parameters, from unconstrained ones. Σ = LᵀL for a triangular L."""
    e = np.exp(free)
    if family == "exponential":
        return np.asarray(e)
    if family != "bivariate-normal":
        return np.array([e[0], e[0] + e[1], *e[2:]])
    covariance = [e[6] ** 2, e[6] * e[8] * free[7], e[8] ** 2 * (1 + free[7] ** 2)]
    return np.array([e[0], e[0] + e[1], e[2], e[2] + e[3], e[4], e[5], *covariance])


def unconstrained_start(family: Family, means: Array, stds: Array) -> Array:
    lows = np.maximum(means - 2.5 * stds, means / 10)
    spans = means + 2.5 * stds - lows
    starts = {
        "uniform": [lows[0], spans[0]],
        "exponential": [3 * means[0], 1 / means[0]],
        "normal": [lows[0], spans[0], means[0], stds[0]],
        "bivariate-normal": [lows[0], spans[0], lows[1], spans[1], *means, stds[0], 1, stds[1]],
    }
    return np.asarray(np.log(starts[family]))


def cells(family: Family, values: Array, count: int, gain: complex = 1.0) -> Cells:
    """`gain` is q₂ in the families of q₁ alone."""

    def points(low: complex, high: complex) -> Array:
        return np.asarray(
            low + (high - low) * (np.arange(count)[:, None] + (NODES + 1) / 2) / count
        )

    q1 = (points(0, values[0]) if family == "exponential" else points(*values[:2]))[
        :, None, :, None
    ]
    q2, weights = np.full((1, 1, 1, 1), gain), WEIGHTS[:, None]
    if family == "bivariate-normal":
        q2, weights = points(*values[2:4])[None, :, None, :], np.outer(WEIGHTS, WEIGHTS)
        (x, y), (xx, xy, yy) = (q1 - values[4], q2 - values[5]), values[6:]
        logs = -(yy * x**2 - 2 * xy * x * y + xx * y**2) / (2 * (xx * yy - xy**2))
    elif family == "normal":
        logs = -(((q1 - values[2]) / values[3]) ** 2) / 2
    else:
        logs = -q1 * (values[1] if family == "exponential" else 0)
    peaks = logs.real.max(axis=(2, 3))  # far cells would underflow
    densities = weights * np.exp(logs - peaks[..., None, None])
    masses, first, second = (np.sum(densities * each, axis=(2, 3)) for each in (1, q1, q2))
    shares = masses * np.exp(peaks - peaks.max())
    return Cells(shares / shares.sum(), first / masses, second / masses)
