"""Rational functions of several variables on a box."""

from dataclasses import dataclass

from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class Surrogate:
    variables: list[str]
    outputs: list[str]

    def __call__(self, points: Array) -> Array:
        """Shape (points, variables) gives (points, outputs)."""
        raise NotImplementedError
