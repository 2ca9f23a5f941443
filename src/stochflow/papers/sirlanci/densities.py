"""A truncated population's density, and the names that the thesis gives its parameters."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stochflow.deconvolution.methods import truncated
from stochflow.deconvolution.methods.choices import Family
from stochflow.numerics.arrays import Array

Q1, Q2 = "Diffusivity q₁", "Gain q₂"
SYMBOLS: dict[Family, dict[str, str]] = {
    "uniform": {"a": "a", "b": "b"},
    "exponential": {"rate": "θ", "b": "R"},
    "normal": {"a": "a", "b": "b", "mean": "μ", "std": "σ"},
    "bivariate-normal": dict(
        zip(
            truncated.NAMES["bivariate-normal"],
            ["a₁", "b₁", "a₂", "b₂", "μ₁", "μ₂", "Σ₁₁", "Σ₁₂", "Σ₂₂"],
            strict=True,
        )
    ),
}


def by_symbol(family: Family, parameters: Mapping[str, float]) -> dict[str, float]:
    return {symbol: parameters[name] for name, symbol in SYMBOLS[family].items()}


def fine_cells(family: Family, parameters: Mapping[str, float], count: int) -> truncated.Cells:
    values = np.array([parameters[name] for name in truncated.NAMES[family]])
    return truncated.cells(family, values, count)


def density(family: Family, parameters: Mapping[str, float]) -> tuple[Array, Array]:
    """Of q₁ alone, down to zero at both ends."""
    low, high, cut = parameters.get("a", 0), parameters["b"], fine_cells(family, parameters, 4000)
    heights = cut.shares.ravel() * cut.shares.size / (high - low)
    return np.r_[low, cut.q1.ravel(), high], np.pad(heights, 1)


def draw_joint_density(axis: Any, parameters: Mapping[str, float]) -> None:
    cut = fine_cells("bivariate-normal", parameters, 120)
    area = (parameters["b"] - parameters["a"]) * (parameters["d"] - parameters["c"])
    heights = cut.shares * cut.shares.size / area
    shading = axis.contourf(cut.q1, cut.q2, heights, 6, cmap="Blues")
    axis.figure.colorbar(shading, label="Density")
    axis.set(xlabel=Q1, ylabel=Q2, xlim=(0, None), ylim=(0, None))
