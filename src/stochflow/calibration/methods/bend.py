"""A change of coordinates that straightens a thin, curved ridge.

After whitening, each coordinate in turn loses its regression on a polynomial of the first
few. That is a shear, so volumes change by a constant.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import prod
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array

LEADING, DEGREE, REACH, MOST_LEFT, POINTS_PER_TERM = 3, 3, 10.0, 0.7, 4


def _terms(straight: Array, column: int) -> Array:
    leading = straight[:, : min(column, LEADING)].clip(-REACH, REACH)
    factors = np.c_[np.ones(len(straight)), leading].T
    return np.array(list(map(prod, combinations_with_replacement(factors, DEGREE)))).T


@dataclass(frozen=True)
class Bend:
    centre: Array
    whitening: Array
    shears: dict[int, tuple[Array, float]]
    """For a whitened coordinate: the polynomial's coefficients, and the spread that they leave.
    Without any, the coordinates stay as they are."""

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty(0), np.empty((0, 0)), {})

    @classmethod
    def fitted(cls, points: Array, weights: Array) -> Self:
        """Along the principal axes or the parameters' own, in the order that leaves least."""
        centre, roots = weights @ points, np.sqrt(weights)[:, None]
        scales = np.linalg.norm(offsets := roots * (points - centre), axis=0)
        if len(points) <= len(scales) or not scales.all():
            return cls.none()
        _, spreads, axes = np.linalg.svd(offsets / scales, full_matrices=False)
        if spreads[-1] < 1e-13:
            return cls.none()
        frames = [axes.T / scales[:, None] / spreads]
        for order in np.eye(len(scales)), np.eye(len(scales))[::-1]:
            frames.append(order @ np.linalg.inv(np.linalg.qr(offsets @ order, mode="r")))
        bends = (cls._along(centre, each, points, weights) for each in frames)
        return max(
            (each for each in bends if each.shears),
            key=lambda each: each.log_stretch,
            default=cls.none(),
        )

    @classmethod
    def _along(cls, centre: Array, whitening: Array, points: Array, weights: Array) -> Self:
        straight, roots, shears = (points - centre) @ whitening, np.sqrt(weights), {}
        for column in range(1, len(centre)):
            terms = _terms(straight, column)
            if POINTS_PER_TERM * terms.shape[1] * (weights @ weights) > 1:
                break
            coefficients = np.linalg.lstsq(roots[:, None] * terms, roots * straight[:, column])[0]
            left = straight[:, column] - terms @ coefficients
            if 1e-12 < (spread := float(np.sqrt(weights @ left**2))) < MOST_LEFT:
                shears[column], straight[:, column] = (coefficients, spread), left / spread
        return cls(centre, whitening, shears)

    @property
    def log_stretch(self) -> float:
        spreads = [spread for _, spread in self.shears.values()]
        return float(np.linalg.slogdet(self.whitening).logabsdet - np.log(spreads).sum())

    def straighten(self, points: Array) -> Array:
        straight = (points - self.centre) @ self.whitening if self.shears else points
        for column, (coefficients, spread) in self.shears.items():
            straight[:, column] -= _terms(straight, column) @ coefficients
            straight[:, column] /= spread
        return straight

    def restore(self, straight: Array) -> Array:
        if not self.shears:
            return straight
        whitened = straight.copy()
        for column, (coefficients, spread) in self.shears.items():
            whitened[:, column] = (
                spread * straight[:, column] + _terms(straight, column) @ coefficients
            )
        return np.asarray(self.centre + whitened @ np.linalg.inv(self.whitening))
