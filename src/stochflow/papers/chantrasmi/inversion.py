"""Figures 9 to 12 and Table 2: posteriors through surrogates."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.signal import find_peaks

from stochflow.numerics.arrays import Array, tensor_grid
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import (
    ACCENT,
    DATA,
    MODEL,
    MUTED,
    TWO_COLUMNS,
    legend_above,
    panels,
    plain,
)
from stochflow.surrogate.results import load

BINS, POINTS = 160, (161, 31)
PROMINENCE = 0.15  # of the highest bar, whose sampling error is a few percent


def _unknown(inverse: Stored) -> tuple[str, Array, float]:
    """Its name, its samples and its true value."""
    name = inverse.rows("parameters")[0]["parameter"]
    return name, inverse.columns("samples")[name], inverse.settings["truth"][name]


def _density(axis: Any, inverse: Stored, **look: Any) -> int:
    """Draws the posterior, and counts its peaks."""
    name, draws, _ = _unknown(inverse)
    span = inverse.settings["parameters"][name]["uniform"]
    heights, edges = np.histogram(draws, BINS, span, density=True)
    axis.plot((edges[1:] + edges[:-1]) / 2, heights, **look)
    axis.set(xlabel=plain(name), ylabel="Posterior density", xlim=span)
    return len(find_peaks(np.pad(heights, 1), prominence=PROMINENCE * heights.max())[0])


def step(exact: Stored, collocation: Stored, pade: Stored) -> Made:
    figure, (axis,) = panels(height=2.8)
    _density(axis, exact, color=DATA, label="Exact")
    _density(axis, collocation, color=ACCENT, linestyle=":", label="Collocation")
    _density(axis, pade, color=MODEL, linestyle="--", label="Padé-Legendre")
    legend_above(figure, axis)
    return Made(figure)


def _surface(axis: Any, study: Stored, points: Array, values: Array) -> None:
    """A pole is cut off a little beyond the range of the runs."""
    names, runs = load(study.folder).variables, study.matrix("runs")[:, -1]
    low, high = runs.min() - np.ptp(runs) / 4, runs.max() + np.ptp(runs) / 4
    axis.plot_surface(
        *points.T.reshape(2, *values.shape),
        values.clip(low, high),
        rstride=1,
        cstride=1,
        cmap="cividis",
        vmin=runs.min(),
        vmax=runs.max(),
        linewidth=0,
        antialiased=False,
        rasterized=True,
    )
    axis.set(xlabel=plain(names[0]), ylabel=plain(names[1]), zlabel="u", zlim=(low, high))
    axis.locator_params(nbins=4)
    axis.tick_params(pad=-1)
    for scale in axis.xaxis, axis.yaxis, axis.zaxis:
        scale.labelpad = -3
    axis.view_init(22, -110)


def exact_surface(finest: Stored, _labelled_by: Stored) -> Made:
    figure = Figure((0.65 * TWO_COLUMNS, 3.6), layout="constrained")
    runs, shape = finest.matrix("runs"), [each["nodes"] for each in finest.summary["domain"]]
    _surface(figure.add_subplot(projection="3d"), finest, runs[:, :2], runs[:, 2].reshape(shape))
    return Made(figure)


def surfaces(exact: Stored, *studies: Stored, label: str) -> Made:
    """`studies` alternate: a surrogate, and the inversion through it."""
    count, values = len(studies) // 2, {}
    figure = Figure((TWO_COLUMNS, 2.5 * count), layout="constrained")
    cells = figure.add_gridspec(count, 2, wspace=0.1)
    for k, (study, inverse) in enumerate(zip(studies[::2], studies[1::2], strict=True)):
        surrogate, nodes = load(study.folder), study.settings["nodes"]
        points = surrogate.box.from_unit(tensor_grid(*(np.linspace(-1, 1, n) for n in POINTS)))
        left, right = (
            figure.add_subplot(cells[k, 0], projection="3d"),
            figure.add_subplot(cells[k, 1]),
        )
        _surface(left, study, points, surrogate(points).reshape(POINTS))
        left.set_title(f"N = {nodes}" + ", with a pole" * study.summary["poles"], y=0.97)
        _density(right, exact, color=MUTED, linewidth=2.5, alpha=0.5, label="Exact model")
        values[f"peaks, N = {nodes}"] = _density(right, inverse, color=MODEL, label=label)
        right.axvline(_unknown(inverse)[2], color=ACCENT, linewidth=0.7, label="Truth")
    legend_above(figure, right)
    return Made(figure, values)


def failures(exact: Stored, *studies: Stored, distance: float) -> Made:
    """`studies` come in threes: a surrogate, and the inversions through collocation and it."""

    def chance(inverse: Stored) -> float:
        _, draws, truth = _unknown(inverse)
        return float(np.mean(np.abs(draws - truth) > distance))

    rows = [
        {"N": study.settings["nodes"], "SC": chance(sc), "PL": chance(pl), "Exact": chance(exact)}
        for study, sc, pl in zip(studies[::3], studies[1::3], studies[2::3], strict=True)
    ]
    values = {f"{key}, N = {row['N']}": row[key] for row in rows for key in ("SC", "PL")}
    values["rows in which PL is below SC"] = sum(row["PL"] < row["SC"] for row in rows)
    return Made(rows, values)
