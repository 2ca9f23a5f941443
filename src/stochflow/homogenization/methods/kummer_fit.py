"""The Kummer-beta law with a given mean and log-determinants (Das 2008, 5.23 to 5.26).

The family is exponential, so the likelihood is concave and one run of Newton's method finds its
maximum. The moments come from weighted draws, which are renewed when the law has moved.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

from stochflow.errors import ConvergenceError
from stochflow.homogenization.methods.kummer_beta import BATCH, KummerBeta
from stochflow.homogenization.methods.rotations import Rotations, normals_for
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import pack, unpack
from stochflow.numerics.wishart import Wishart

MARGIN = 0.05  # of a and b above (N − 1)/2, where the law ceases to exist
MOST_VALUES = 4_000_000


@dataclass(frozen=True)
class KummerFit:
    law: KummerBeta
    mismatch: float
    """Of the log-determinants, in standard deviations. Nil unless a or b is at its limit."""


@dataclass(frozen=True)
class _Draws:
    """Weighted draws of the law at `origin`, which stand in for the laws near it."""

    origin: Array
    gaps: Array
    """Each draw's statistics, less the target."""
    log_weights: Array

    def at(self, natural: Array) -> tuple[Array, Array, float]:
        """Weighted deviations, the target less the mean, and the relative error of a mean."""
        weights = special.softmax(self.log_weights + self.gaps @ (natural - self.origin))
        residual = -weights @ self.gaps
        deviations = np.sqrt(weights)[:, None] * (self.gaps + residual)
        return deviations, residual, float(np.linalg.norm(weights))

    def serves(self, natural: Array, least: float) -> bool:
        """The weights cannot show the tail that grows as a or b nears its limit."""
        rescaled = np.log((natural[:2] - least) / (self.origin[:2] - least))
        return bool(max(np.std(self.gaps @ (natural - self.origin)), *np.abs(rescaled)) < 0.3)


def fit_kummer_beta(
    mean: Array, log_dets: Array, rng: np.random.Generator, accuracy: float = 1e-3
) -> KummerFit:
    """`accuracy` is the Monte Carlo error to aim at in the mean, relative to its norm."""
    size, target = len(mean), _statistics(log_dets, mean)
    least, natural, count = (size - 1) / 2, _start(mean, log_dets), 8 * BATCH
    for renewals in range(40):
        draws = _draw(natural, target, normals_for(size, count // 2, rng))
        for _ in range(30):
            deviations, residual, error = draws.at(natural)
            step = _newton_step(deviations, residual, natural[:2] - least)
            # Where a and b hardly matter, the draws' noise alone would keep them wandering.
            noise = 3 * error * np.sqrt(len(step))
            if renewals > 8 and np.linalg.norm(deviations @ step) < noise:
                step = np.r_[
                    0, 0, np.linalg.solve(deviations[:, 2:].T @ deviations[:, 2:], residual[2:])
                ]
            decrement = np.linalg.norm(deviations @ step)
            natural = natural + step / max(1, decrement)
            if decrement < 1e-4 or not draws.serves(natural, least):
                break
        if decrement >= 1e-4:
            continue
        is_rough = error * np.linalg.norm(deviations[:, 2:]) > accuracy * np.linalg.norm(mean)
        if not is_rough or 4 * count * len(natural) > MOST_VALUES:
            law = KummerBeta.from_parameters(natural[0], natural[1], unpack(natural[2:]), rng)
            return KummerFit(law, np.abs(residual / np.linalg.norm(deviations, axis=0))[:2].max())
        count *= 4
    raise ConvergenceError("the Kummer-beta fit did not converge; use `law: logit-normal`")


def _start(mean: Array, log_dets: Array) -> Array:
    """a, b and Λ. Either bound alone would explain the scatter, so each starts with half of it."""
    least, rest = (len(mean) - 1) / 2, np.eye(len(mean)) - mean
    a, b = (
        least + max((Wishart.from_log_det(side, value).shape - least) / 2, 1)
        for side, value in zip((mean, rest), log_dets, strict=True)
    )
    return np.append([a, b], pack(a * np.linalg.inv(mean) - b * np.linalg.inv(rest)))


def _draw(natural: Array, target: Array, normals: Array) -> _Draws:
    proposal = Rotations.adapted(natural[0], natural[1], unpack(natural[2:]), normals[:, :BATCH])
    mirrored = np.vstack([normals[:1], -normals[1:]])
    drawn = proposal.draw(np.hstack([normals, mirrored]))
    statistics = _statistics(proposal.log_dets(drawn), proposal.matrices(drawn.factors))
    return _Draws(natural, statistics - target, drawn.log_weights)


def _statistics(log_dets: Array, unit: Array) -> Array:
    """What a, b and the entries of Λ multiply in the log density."""
    return np.concatenate([log_dets, -pack(unit * (2 - np.eye(unit.shape[-1])))], axis=-1)


def _newton_step(deviations: Array, residual: Array, room: Array) -> Array:
    """Minimise ½‖deviations · step‖² − residual · step, keeping a and b above their limit.

    The log-determinants are nearly linear in U. Their covariance would square that ill condition,
    so the deviations are factored, with a and b last.
    """
    triangle = np.asarray(np.linalg.qr(np.roll(deviations, -2, axis=1), mode="r"))
    target = np.linalg.solve(triangle.T, np.roll(residual, -2))
    bounds = np.maximum(room / 4, MARGIN) - room, 4 * room + 10
    corner, scale = triangle[-2:, -2:], np.abs(triangle[-2:, -2:]).max()
    least_squares: Any = optimize.lsq_linear  # its stub is that of a module
    shapes = least_squares(corner / scale, target[-2:] / scale, bounds, "bvls").x
    tilt = np.linalg.solve(triangle[:-2, :-2], target[:-2] - triangle[:-2, -2:] @ shapes)
    return np.concatenate([shapes, tilt])
