"""Section 7.3: the fitted populations, and how the kernel and an estimate vary over them."""

from typing import Any

import numpy as np

from stochflow.deconvolution.methods.pooled_strata import PooledStrata
from stochflow.numerics.arrays import Array
from stochflow.papers.exhibit import Made, Stored
from stochflow.papers.sirlanci.densities import Q1, Q2, by_symbol, draw_joint_density
from stochflow.papers.sirlanci.drinking import populations_of, unit
from stochflow.runtime.columns import Columns, grouped
from stochflow.runtime.style import ACCENT, DATA, MODEL, MUTED, legend_above, panels, plain
from stochflow.runtime.tables import read_object


def _pooled_rows(study: Stored, table: str, stratum: str = "") -> Columns:
    own = grouped(study.columns(table), "method")["pooled"]
    return {name: column[own["stratum"] == stratum] for name, column in own.items()}


def _draw_samples(axis: Any, sensors: Columns, level: float) -> None:
    q1, q2 = sensors["q1"], sensors["q2"]
    distances = np.hypot(q1 - q1.mean(), q2 - q2.mean())
    is_near = distances <= np.quantile(distances, level)
    for rows, colour, label in (
        (is_near, ACCENT, f"The {level:.0%} of draws nearest the mean"),
        (~is_near, MODEL, "Other draws"),
    ):
        axis.plot(q1[rows], q2[rows], ".", color=colour, ms=1.5, label=label)
    axis.set(xlabel=Q1, ylabel=Q2)


def densities(*studies: Stored, samples: bool = False) -> Made:
    """A column per population."""
    shown = [(study, *item) for study in studies for item in populations_of(study).items()]
    count = len(shown)
    values: dict[str, float] = {}
    figure, axes = panels(1 + samples, count, 2.5 + 2.1 * samples, wide=count > 1)
    for k, (study, name, own) in enumerate(shown):
        draw_joint_density(axes[k], own["parameters"])
        axes[k].set_title(name.capitalize() * (count > 1))
        found = by_symbol(own["family"], own["parameters"])
        values |= {f"{name}: {symbol}": value for symbol, value in found.items()}
        if samples:
            sensors = _pooled_rows(study, "sensors", own["stratum"])
            _draw_samples(axes[count + k], sensors, study.settings["level"])
            axes[count + k].set(xlim=axes[k].get_xlim(), ylim=axes[k].get_ylim())
    if samples:
        legend_above(figure, axes[-1])
    return Made(figure, values)


def densities_and_samples(*studies: Stored) -> Made:
    return densities(*studies, samples=True)


def own_parameters(everyone: Stored, chosen: Stored) -> Made:
    figure, (axis,) = panels(height=3.2, wide=False)
    members = everyone.columns("parameters")
    is_chosen = np.isin(members["episode"], chosen.columns("episodes")["episode"])
    for rows, colour, label in (is_chosen, ACCENT, "Chosen"), (~is_chosen, MUTED, "Left out"):
        axis.plot(members["q1"][rows], members["q2"][rows], "o", color=colour, label=label)
    axis.set(xlabel=Q1, ylabel=Q2, xlim=(0, None), ylim=(0, None))
    legend_above(figure, axis)
    return Made(figure)


def _draw_surface(axis: Any, box: Array, heights: Array, label: str) -> None:
    """Constant on each cell, as the thesis' basis is."""
    count = round(np.sqrt(heights.size))
    edges = np.linspace(box[::2], box[1::2], count + 1).T
    shading = axis.pcolormesh(*edges, heights.reshape(count, count).T, cmap="viridis")
    axis.figure.colorbar(shading, label=label)
    axis.set(xlabel=Q1, ylabel=Q2)


def surfaces(study: Stored, episode: str) -> Made:
    figure, (curve, at_top, estimate, spread) = panels(2, 2, 5.2)
    pooled = read_object(study.path("pooled"), PooledStrata).populations[""]
    kernel, band = _pooled_rows(study, "kernel"), f"{study.settings['level']:.0%} band"
    times, top, box = kernel["time"], kernel["mean"].argmax(), pooled.values[:4]
    curve.plot(times, kernel["mean"], color=DATA, label="Mean")
    curve.fill_between(times, kernel["lower"], kernel["upper"], fc=MODEL, alpha=0.25, label=band)
    last = times[kernel["upper"] > 0.01 * kernel["upper"].max()][-1]
    curve.set(title="Kernel", xlabel="Time (h)", ylabel="Kernel (per h)", xlim=(0, last))
    curve.legend()
    _, gains, taps = pooled.groups
    _draw_surface(at_top, box, gains * taps[:, [top]] / pooled.step, "Kernel (per h)")
    at_top.set_title(f"Kernel at {times[top]:.2g} h, where its mean peaks")

    peaks = grouped(study.columns("peaks"), "episode")
    name = episode if episode in peaks else next(iter(peaks))
    own, label = peaks[name], f"Estimated BrAC ({unit(study)})"
    _draw_surface(estimate, box, own["input"], label)
    estimate.set_title(f"Episode {plain(name)}, where its mean peaks")
    spread.hist(own["input"], 12, weights=own["share"], density=True, color=MODEL, ec="white")
    spread.set(title="The same, over the population", xlabel=label, ylabel="Density")
    return Made(figure)
