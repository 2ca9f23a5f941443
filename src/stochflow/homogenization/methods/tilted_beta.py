"""Quantiles of the scalar law with density ∝ x^(a − 1) (1 − x)^(b − 1) exp(−slope x)."""

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array

GRID = np.linspace(-1, 1, 4097)
LARGEST_LOGIT = 600  # exp of it is still a float


def logit_quantiles(a: float, b: float, slope: float, scores: Array) -> tuple[Array, float]:
    """ln(x / (1 − x)) at the given normal scores, and ln E exp(−slope x) under the plain beta law.

    The logit's density has one mode. The grid is fine there and widens to reach the tails, which
    are long when a or b is small.
    """
    root = np.sqrt((a - b - slope) ** 2 + 4 * a * b)
    odds = (a - b - slope + root) / (2 * b) if a - b > slope else 2 * a / (root - a + b + slope)
    width = (1 + odds) / np.sqrt(odds * root)
    scale, reach = min(width, 1), 40 * (width + 1 / min(a, b))
    stretch = np.arcsinh(reach / scale)
    logits = np.log(odds) + scale * np.sinh(stretch * GRID)
    log_x, log_rest = special.log_expit(logits), special.log_expit(-logits)
    log_density = a * log_x + b * log_rest - slope * np.exp(log_x)
    peak = log_density.max()
    masses = np.exp(log_density - peak) * scale * np.cosh(stretch * GRID)
    below = (np.cumsum(masses) - masses / 2) / masses.sum()
    quantiles = np.interp(scores, special.ndtri(below.clip(1e-300, 1 - 1e-16)), logits)
    log_mean = peak + np.log(masses.sum() * stretch * (GRID[1] - GRID[0])) - special.betaln(a, b)
    return quantiles.clip(-LARGEST_LOGIT, LARGEST_LOGIT), float(log_mean)
