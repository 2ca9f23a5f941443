"""Section 7.2: populations fitted to the mean of simulated outputs."""

from typing import Any

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import marginal
from stochflow.papers.exhibit import Made, Stored
from stochflow.papers.sirlanci.densities import Q1, by_symbol, density, draw_joint_density
from stochflow.runtime.style import COLOURS, DATA, MODEL, panels

Size = tuple[int, int]


def _family(study: Stored) -> Any:
    return study.notes("convergence")["family"]


def _fits(study: Stored) -> dict[Size, dict[str, Any]]:
    return {(row["elements"], row["cells"]): row for row in study.rows("convergence")}


def _outputs(study: Stored, size: Size) -> dict[str, Array]:
    columns = study.columns("convergence_fits")
    rows = (columns["elements"] == size[0]) & (columns["cells"] == size[1])
    return {name: column[rows] for name, column in columns.items()}


def table(*studies: Stored) -> Made:
    """A row per resolution that all the studies have."""
    fits = {_family(study): _fits(study) for study in studies}
    rows = []
    values: dict[str, float] = {}
    for n, m in sorted(set.intersection(*map(set, fits.values()))):
        found = {
            f"{family} " * (len(fits) > 1) + symbol: value
            for family, own in fits.items()
            for symbol, value in by_symbol(family, own[n, m]).items()
        }
        rows.append({"n": n, "m": m} | found)
        values |= {f"{name}, n = {n}": value for name, value in found.items()}
    return Made(rows, values)


def _draw_output(axis: Any, study: Stored) -> None:
    own = _outputs(study, max(_fits(study)))
    band = f"{study.settings['level']:.0%} band"
    axis.fill_between(own["time"], own["lower"], own["upper"], fc=MODEL, alpha=0.25, label=band)
    axis.plot(own["time"], own["output"], ".", color=DATA, ms=2, label="Data")
    axis.plot(own["time"], own["mean"], color=MODEL, label="Population")
    last = own["time"][own["upper"] > 0.005 * own["upper"].max()][-1]
    axis.set(xlabel="Time", ylabel="Output", xlim=(0, min(1.5 * last, own["time"][-1])))
    axis.legend()


def _legend_over_curves(axis: Any, columns: int = 1) -> None:
    low, high = axis.get_ylim()
    axis.set_ylim(top=high + 0.45 * (high - low))
    axis.legend(
        loc="upper center",
        ncols=columns,
        fontsize="small",
        borderaxespad=0,
        columnspacing=0.8,
        handlelength=1.5,
    )


def _draw_densities(axis: Any, study: Stored) -> None:
    truth = marginal(study.settings["simulate"]["mean_of"]["q1"])
    for (n, m), fit in _fits(study).items():
        if n == m:
            axis.plot(*density(_family(study), fit), label=f"n, m = {n}")
    points = truth.quantile(np.linspace(2e-4, 1 - 2e-4, 2000))
    heights = np.exp(truth.log_density(points))
    axis.plot(points, heights, "--", color=DATA, label="True")
    middle = points[len(points) // 2]
    limits = max(2 * points[0] - middle, 0), min(2 * points[-1] - middle, 6 * middle)
    axis.set(title=_family(study).title(), xlabel=Q1, ylabel="Density", xlim=limits)
    _legend_over_curves(axis, columns=2)


def _draw_errors(axis: Any, study: Stored) -> None:
    """At the coarsest and the finest of each resolution."""
    fits = _fits(study)
    ends = min(fits)[0], max(fits)[0]
    corners = [size for size in sorted(fits) if set(size) <= set(ends)]
    for (n, m), colour, line in zip(corners, COLOURS, ["-", "-", "--", "--"], strict=False):
        own, label = _outputs(study, (n, m)), f"n = {n}, m = {m}, R = {fits[n, m]['b']:.1f}"
        axis.plot(own["time"], own["mean"] - own["output"], line, color=colour, label=label)
    axis.set(title=_family(study).title(), xlabel="Time", ylabel="Population less data")
    _legend_over_curves(axis)


def one_parameter(uniform: Stored, exponential: Stored, normal: Stored) -> Made:
    figure, axes = panels(2, 3, 4.8)
    for axis, study in zip(axes, (uniform, exponential, normal), strict=False):
        _draw_output(axis, study)
        axis.set_title(_family(study).title())
    _draw_densities(axes[3], exponential)
    _draw_errors(axes[4], exponential)
    _draw_densities(axes[5], normal)
    return Made(figure)


def two_parameters(study: Stored) -> Made:
    figure, (plane, output) = panels(1, 2, 2.9)
    fits = _fits(study)
    draw_joint_density(plane, fits[max(fits)])
    _draw_output(output, study)
    return Made(figure)
