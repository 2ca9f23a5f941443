"""Rational functions of several variables on a box. Field names are a stored format."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array

VALUES_AT_ONCE = 150_000  # keeps the work in the processor's cache
EDGE = 1e-6  # of a range's width: a point this far outside is on the edge, but for rounding


@dataclass(frozen=True)
class Box:
    """A range for each variable, mapped to [−1, 1] evenly in the variable or in its logarithm."""

    lower: Array
    upper: Array
    logarithmic: Array

    def _stretched(self, points: Array) -> Array:
        if not self.logarithmic.any():
            return points
        return np.asarray(np.log(points, out=points.astype(float), where=self.logarithmic))

    def to_unit(self, points: Array) -> Array:
        lower, upper = self._stretched(self.lower), self._stretched(self.upper)
        return np.asarray((self._stretched(points) - lower) / (upper - lower) * 2 - 1)

    def from_unit(self, unit: Array) -> Array:
        lower, upper = self._stretched(self.lower), self._stretched(self.upper)
        points = (lower + upper) / 2 + unit * (upper - lower) / 2
        np.exp(points, out=points, where=self.logarithmic)
        return np.where(unit <= -1, self.lower, np.where(unit >= 1, self.upper, points))

    def holds(self, points: Array) -> Array:
        """For each coordinate of each point."""
        ends = np.abs([self.lower, self.upper])
        slack = EDGE * np.where(self.logarithmic, ends, self.upper - self.lower) + 1e-15 * ends
        return np.asarray((points >= self.lower - slack[0]) & (points <= self.upper + slack[1]))


@dataclass(frozen=True)
class Surrogate:
    """offset + P/Q for each output, where P and Q are Chebyshev series on the box."""

    variables: list[str]
    outputs: list[str]
    box: Box
    offsets: Array
    numerators: Array
    """An axis for the degree in each variable, and a last one for the outputs."""
    denominators: Array
    limits: Array
    """A row of least and a row of greatest values. Infinite, unless the output is rough."""
    constants: dict[str, float] = field(default_factory=dict)
    """The model's other parameters, as they were in its runs."""

    def __call__(self, points: Array) -> Array:
        """Shape (points, variables) gives (points, outputs)."""
        points = np.asarray(points, dtype=float)
        self._refuse_outside(points)
        values = np.empty((len(points), len(self.outputs)))
        degrees = np.maximum(self.numerators.shape, self.denominators.shape)[:-1] - 1
        step = max(VALUES_AT_ONCE // (self.numerators[0].size + int(degrees.sum())), 64)
        for start in range(0, len(points), step):
            unit = self.box.to_unit(points[start : start + step]).T.clip(-1, 1)
            bases = [chebyshev(x, degree) for x, degree in zip(unit, degrees, strict=True)]
            quotient = _series(self.numerators, bases) / _series(self.denominators, bases)
            np.add(quotient.T, self.offsets, out=values[start : start + step])
        return values.clip(*self.limits, out=values)

    def only(self, output: int) -> "Surrogate":
        parts = "offsets", "numerators", "denominators", "limits"
        own = {name: getattr(self, name)[..., [output]] for name in parts}
        return replace(self, outputs=[self.outputs[output]], **own)

    def check_constants(self, arguments: Mapping[str, Any]) -> None:
        for name, value in self.constants.items():
            if np.any(arguments.get(name, value) != value):
                raise InputError(
                    f"the surrogate holds for {name} = {value:.12g} only; use that value, or give "
                    f"`{name}` a range in the surrogate's `parameters`"
                )

    def _refuse_outside(self, points: Array) -> None:
        if points.ndim != 2 or points.shape[1] != len(self.variables):
            raise InputError(
                f"the points have shape {points.shape}; give a row per point, with a column for "
                f"each of {', '.join(self.variables)}"
            )
        if not (inside := self.box.holds(points)).all():
            row, k = np.argwhere(~inside)[0]
            raise InputError(
                f"{self.variables[k]} = {points[row, k]:.12g} is outside the surrogate's range, "
                f"{self.box.lower[k]:.12g} to {self.box.upper[k]:.12g}; keep within it, or widen "
                "it in the surrogate's `parameters`"
            )


def chebyshev(x: Array, degree: int) -> Array:
    """T₀(x) … T_degree(x) as rows. Each pass doubles them, by Tₘ₊ₖ = 2 Tₘ Tₖ − Tₘ₋ₖ.

    >>> chebyshev(np.array([0.5]), 3).ravel()
    array([ 1. ,  0.5, -0.5, -1. ])
    """
    rows = np.empty((degree + 1, len(x)))
    rows[0], rows[1:2], known = 1, x, 1
    while (count := min(known, degree - known)) > 0:
        new = rows[known + 1 : known + count + 1]
        np.multiply(rows[1 : count + 1], 2 * rows[known], out=new)
        new -= rows[known - count : known][::-1]
        known += count
    return rows


def _series(coefficients: Array, bases: list[Array]) -> Array:
    """Shape (outputs, points), summing over one variable at a time."""
    size, *others, _ = coefficients.shape
    values = coefficients.reshape(size, -1).T @ bases[0][:size]
    for size, basis in zip(others, bases[1:], strict=True):
        values = np.einsum("kop,kp->op", values.reshape(size, -1, basis.shape[1]), basis[:size])
    return np.asarray(values)
