"""The figures of a calibration study, from its stored tables."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import special

from stochflow.calibration.results import series_of
from stochflow.numerics.arrays import Array, evenly_chosen, standardize
from stochflow.numerics.distributions import marginal
from stochflow.runtime.columns import Columns
from stochflow.runtime.style import (
    ACCENT,
    COLOURS,
    DATA,
    MODEL,
    MUTED,
    TWO_COLUMNS,
    legend_above,
    panels,
    plain,
    with_unit,
)
from stochflow.runtime.tables import read_columns, read_notes, read_rows, read_units

MOST_MARGINALS, MOST_CORNER, MOST_SERIES, MOST_POINTS = 12, 8, 6, 3000


def _grid(count: int, across: int, height: float) -> tuple[Figure, Any]:
    rows = -(-count // across)
    figure, axes = panels(rows, -(-count // rows), height * rows + 0.3)
    for axis in axes[count:]:
        axis.remove()
    return figure, axes[:count]


def _span(draws: Array) -> tuple[float, float]:
    low, high = np.quantile(draws, [0.002, 0.998])
    margin = (high - low) / 20 or abs(high) / 1e9 or 1
    return low - margin, high + margin


def _few_ticks(scale: Any, low: float, high: float) -> None:
    """Fewer where each label needs many digits."""
    is_narrow = high - low < 1e-3 * abs(high)
    scale.set_major_locator(MaxNLocator(2 if is_narrow else 3))
    scale.set_major_formatter(
        lambda value, _: (
            f"{value:.10g}".replace("-", "−") if abs(value) > 1e-9 * (high - low) else "0"
        )
    )


class Figures:
    def __init__(self, tables: Mapping[str, Path], settings: Mapping[str, Any]) -> None:
        self.samples, self.notes = read_columns(tables["samples"]), read_notes(tables["samples"])
        self.parameters, self.truth = read_rows(tables["parameters"]), settings["truth"] or {}
        self.predictions = read_columns(tables["predictions"])
        notes = read_notes(tables["predictions"])
        self.units, self.level = read_units(tables["samples"]), f"{100 * settings['level']:g}%"
        self.along, self.is_correlated = self.label(notes["along"]), notes["correlated"]
        series = list(series_of(self.predictions).items())
        self.series = [series[k] for k in evenly_chosen(len(series), MOST_SERIES)]

    def label(self, name: str, longest: int = 28) -> str:
        return with_unit(plain(name, longest), self.units.get(name))

    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        return {
            each.__name__: each
            for each in (self.marginals, self.corner, self.bands, self.residuals)
        }

    def marginals(self) -> Figure:
        rows = self.parameters[:MOST_MARGINALS]
        figure, axes = _grid(len(rows), 4, 1.7)
        for axis, row in zip(axes, rows, strict=True):
            name = row["parameter"]
            span, prior = _span(self.samples[name]), marginal(self.notes["priors"][name])
            counts, edges = np.histogram(
                self.samples[name], 40, tuple(np.clip(span, *prior.support))
            )
            heights = counts / len(self.samples[name])
            axis.stairs(heights, edges, fill=True, color=MODEL, alpha=0.6, label="Posterior")
            densities = np.exp(prior.log_density(grid := np.linspace(*span, 200)))
            axis.plot(grid, densities * (edges[1] - edges[0]), color=MUTED, label="Prior")
            axis.axvline(
                row["best"], 0.13, color=DATA, linewidth=0.7, linestyle=":", label="Best fit"
            )
            if name in self.truth:
                axis.axvline(self.truth[name], 0.13, color=ACCENT, label="Truth")
            top, ends = heights.max(), [row["lower"], row["upper"]]
            label = f"{self.level} interval"
            axis.plot(ends, [-0.08 * top] * 2, "|-", color=MODEL, linewidth=1.5, label=label)
            axis.set(xlabel=self.label(name), xlim=span, ylim=(-0.17 * top, 1.1 * top), yticks=[])
            axis.spines["left"].set_visible(False)
            _few_ticks(axis.xaxis, *span)
        legend_above(figure, *axes)
        return figure

    def corner(self) -> Figure | None:
        names = [row["parameter"] for row in self.parameters[:MOST_CORNER]]
        if (size := len(names)) < 2:
            return None
        draws = np.array([self.samples[name][:MOST_POINTS] for name in names]).T
        scores = standardize(draws / np.abs(draws).max(axis=0))
        side = min(1.3 * size + 1.2, TWO_COLUMNS)
        figure = Figure((side, 0.9 * side), layout="constrained")
        cells = figure.add_gridspec(size, size, wspace=0.05)
        for row, column in np.transpose(np.tril_indices(size)).tolist():
            axis, pair = figure.add_subplot(cells[row, column]), [column, row]
            if row == column:
                self._diagonal(axis, names[row], _span(draws[:, row]))
            else:
                correlation = scores[:, column] @ scores[:, row] / (len(draws) - 1)
                self._pair(axis, [names[k] for k in pair], draws[:, pair], correlation)
            for scale, k, is_outer in zip(
                (axis.xaxis, axis.yaxis), pair, (row == size - 1, row > column == 0), strict=True
            ):
                if is_outer:
                    _few_ticks(scale, *_span(draws[:, k]))
                    scale.set_label_text(self.label(names[k], 18))
                else:
                    scale.set_ticks([])
            axis.tick_params(axis="x", labelrotation=45 * (size > 3))
        return figure

    def _diagonal(self, axis: Any, name: str, span: tuple[float, float]) -> None:
        axis.stairs(*np.histogram(self.samples[name], 30, span), fill=True, color=MODEL, alpha=0.6)
        if name in self.truth:
            axis.axvline(self.truth[name], color=ACCENT)
        axis.set_xlim(span)
        axis.spines["left"].set_visible(False)

    def _pair(self, axis: Any, names: list[str], draws: Array, correlation: float) -> None:
        axis.plot(*draws.T, ".", markersize=1.5, markeredgewidth=0, alpha=0.4, rasterized=True)
        if all(name in self.truth for name in names):
            axis.plot(*map(self.truth.get, names), "+", color=ACCENT, markersize=8)
        text = f"r = {correlation:z.{4 if abs(correlation) > 0.99 else 2}f}".replace("-", "−")
        place, side = ((0.04, 0.96), "left") if correlation > 0 else ((0.98, 0.96), "right")
        axis.annotate(text, place, xycoords="axes fraction", ha=side, va="top", fontsize=7)
        axis.set(xlim=_span(draws[:, 0]), ylim=_span(draws[:, 1]))

    def bands(self) -> Figure:
        figure, axes = _grid(len(self.series), 3, 2.8 if len(self.series) == 1 else 2.2)
        for axis, ((specimen, output), own) in zip(axes, self.series, strict=True):
            self._band(axis, own)
            axis.set(xlabel=self.along, ylabel=self.label(output), title=plain(specimen))
        legend_above(figure, *axes)
        return figure

    def _band(self, axis: Any, own: Columns) -> None:
        rows = evenly_chosen(len(own["position"]), MOST_POINTS)
        if self.is_correlated and len(fitted := np.flatnonzero(own["role"] == "fitted")):
            # A gap's band is narrowed by its neighbours, and would make teeth between theirs.
            rows = rows[(own["role"][rows] == "fitted") | (rows < fitted[0]) | (rows > fitted[-1])]
        own = {name: column[rows] for name, column in own.items()}
        positions, is_sparse = (
            own["position"],
            len(np.unique(own["position"])) < 4 or (self.along == "row" and len(rows) < 40),
        )
        bands = [("", 0.2, f"New readings, {self.level}"), ("model_", 0.45, f"Model, {self.level}")]
        for prefix, alpha, label in bands[np.array_equal(own["lower"], own["model_lower"]) :]:
            ends = positions, own[f"{prefix}lower"], own[f"{prefix}upper"]
            if is_sparse:
                axis.vlines(*ends, color=MODEL, alpha=alpha, linewidth=6, label=label)
            else:
                axis.fill_between(*ends, color=MODEL, alpha=alpha, linewidth=0, label=label)
        axis.plot(
            positions,
            own["median"],
            "_" if is_sparse else "-",
            color=MODEL,
            linewidth=0.7,
            label="Median",
        )
        if "truth" in own and np.isfinite(own["truth"]).any():
            look = "x" if is_sparse else "--"
            axis.plot(positions, own["truth"], look, color=DATA, linewidth=0.7, label="Truth")
        for role, colour in ("fitted", DATA), ("held out", ACCENT):
            if (is_own := own["role"] == role).any():
                points, size = (
                    (positions[is_own], own["observed"][is_own]),
                    4 if len(rows) < 100 else 1.5,
                )
                axis.plot(*points, ".", color=colour, markersize=size, label=f"Readings, {role}")

    def residuals(self) -> Figure:
        figure, (left, right) = panels(1, 2, 2.4, width_ratios=[2, 1])
        for colour, (key, own) in zip(COLOURS, self.series, strict=False):
            rows, label = (
                evenly_chosen(len(own["position"]), MOST_POINTS),
                " ".join(filter(None, key)),
            )
            left.plot(
                own["position"][rows],
                own["residual"][rows],
                ".",
                color=colour,
                label=plain(label),
            )
        left.axhline(0, color=MUTED, linewidth=0.6)
        left.set(xlabel=self.along, ylabel="Residual over the noise")
        ordered = np.sort(self.predictions["residual"][self.predictions["role"] == "fitted"])
        rows = evenly_chosen(len(ordered), MOST_POINTS)
        right.plot(special.ndtri((rows + 0.5) / len(ordered)), ordered[rows], ".", color=DATA)
        right.axline((0, 0), slope=1, color=MUTED, linewidth=0.6)
        right.set(xlabel="Normal quantile")
        if len(self.series) > 1:
            legend_above(figure, left)
        return figure
