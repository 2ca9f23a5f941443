"""Approach 1 step by step, on a study's first pair of modes.

The thesis conditions y₁ on y₂, so y₂ is the pair's first variable.
"""

from typing import Literal

import numpy as np
from scipy.integrate import cumulative_trapezoid

from stochflow.field.results import read_model
from stochflow.numerics.arrays import Array, tensor_grid
from stochflow.papers.das_measurements import scaled, surfaces
from stochflow.papers.das_measurements.scaled import GRID, Scaled
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import DATA, MODEL, MUTED, legend_above, panels

SLICES = 0.1, 0.5, 0.9  # quantiles of y₂
LINES = "-", "--", "-.", ":"
LABELS = "$y_1$", "$y_2$"


def _pair(study: Stored) -> Array:
    variables = Scaled(study)
    return variables.data[:, variables.pairs[0][::-1]]


def _slices(study: Stored) -> dict[str, float]:
    places = np.quantile(_pair(study)[:, 1], SLICES)
    return {f"$y_2 = {place:z.2f}$": place for place in places}


def points(study: Stored) -> Made:
    figure, (axis,) = panels(wide=False, height=3.3)
    axis.plot(*_pair(study).T, ".", color=DATA)
    axis.set(xlabel=LABELS[0], ylabel=LABELS[1], aspect="equal")
    axis.locator_params(nbins=5)
    return Made(figure)


def histogram(study: Stored) -> Made:
    bins = Scaled(study).bins
    heights = scaled.histogram(_pair(study), bins).ravel()
    edges = np.linspace(-1, 1, bins, endpoint=False)
    figure, (axis,) = surfaces.boxes((*LABELS, "Normalized count"))
    corners, side = tensor_grid(edges, edges)[heights > 0], 1.8 / bins
    axis.bar3d(*corners.T, 0, side, side, heights[heights > 0], color=MODEL, ec="white", lw=0.2)
    return Made(figure)


def density(study: Stored) -> Made:
    values = scaled.interpolated(_pair(study), Scaled(study).bins)
    figure, (axis,) = surfaces.boxes((*LABELS, "$p(y_1, y_2)$"))
    surfaces.surface(axis, values, values.max())
    return Made(figure)


def conditionals(study: Stored, function: Literal["density", "distribution"]) -> Made:
    cumulative = function == "distribution"
    joint = scaled.interpolated(_pair(study), Scaled(study).bins)
    figure, (axis,) = panels(wide=False)
    for (label, place), line in zip(_slices(study).items(), LINES, strict=False):
        values = np.array([np.interp(place, GRID, row) for row in joint])
        running = cumulative_trapezoid(values, GRID, initial=0)
        axis.plot(GRID, (running if cumulative else values) / running[-1], line, label=label)
    name = r"Probability $P(y_1 \mid y_2)$" if cumulative else r"Density $p(y_1 \mid y_2)$"
    axis.set(xlabel=LABELS[0], ylabel=name, xlim=(-1, 1), ylim=(0, None))
    axis.locator_params(axis="x", nbins=5)
    legend_above(figure, axis)
    return Made(figure)


def _coefficients(study: Stored) -> tuple[Array, Array]:
    """Values of y₂ and, in rows, the aⱼ(y₂) of eq. 3.7, for Legendre polynomials with Pⱼ(1) = 1.

    The stored chaos has y₂ = f(ξ₂) and y₁ = Σ cₖⱼ ψₖ(ξ₂) ψⱼ(ξ₁), so aⱼ is the sum over k.
    """
    variables, expansion = Scaled(study), read_model(study.path("model")).model.expansion
    basis, pair = expansion.basis, variables.pairs[0]
    square = np.zeros((basis.order + 1, basis.order + 1, 2))
    square[tuple(basis.indices.T)] = expansion.coefficients[0, 0]
    psi = basis.family.values(basis.family.quantile(np.linspace(0.01, 0.99, 200)), basis.order)
    series = np.einsum("kp,kjv->jpv", psi, square)
    constants = variables.scale(series[0], pair)
    series = variables.scale(series, pair) - variables.scale(np.zeros(2), pair)
    series[0] = constants
    norms = np.sqrt(2 * np.arange(len(series)) + 1)
    return series[0, :, 0], norms[:, None] * series[..., 1]


def coefficients_by_degree(study: Stored) -> Made:
    places, series = _coefficients(study)
    figure, (axis,) = panels(wide=False)
    axis.axhline(0, color=MUTED, lw=0.5)
    for (label, place), marker in zip(_slices(study).items(), "os^", strict=True):
        axis.plot(series[:, np.abs(places - place).argmin()], marker=marker, lw=0.6, label=label)
    axis.set(xlabel="Degree $j$", ylabel="Coefficient $a_j(y_2)$")
    axis.locator_params(axis="x", integer=True)
    legend_above(figure, axis)
    return Made(figure)


def coefficients_by_slice(study: Stored) -> Made:
    places, series = _coefficients(study)
    figure, (axis,) = panels(wide=False)
    for place in _slices(study).values():
        axis.axvline(place, color=MUTED, lw=0.5, label="Slices")
    for degree, line in zip(np.unique([0, 1, 2, len(series) // 2]), LINES, strict=False):
        axis.plot(places, series[degree], line, label=f"$j = {degree}$")
    axis.set(xlabel=LABELS[1], ylabel="Coefficient $a_j(y_2)$")
    legend_above(figure, axis)
    return Made(figure)
