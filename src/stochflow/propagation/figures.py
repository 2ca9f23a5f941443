"""A propagation study's figures, from its stored tables."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from stochflow.numerics.arrays import Array, standardize
from stochflow.propagation.findings import read_statistics, shown_outputs, titles
from stochflow.propagation.summary import interval
from stochflow.runtime import tables
from stochflow.runtime.columns import grouped
from stochflow.runtime.models.outputs import base_name
from stochflow.runtime.style import (
    ACCENT,
    DATA,
    MODEL,
    MUTED,
    legend_above,
    panels,
    plain,
    with_unit,
)

MOST_OUTPUTS, MOST_BARS, MOST_POINTS = 3, 10, 1500


class Figures:
    def __init__(self, paths: Mapping[str, Path], level: float) -> None:
        self.paths, self.level, self.notes = paths, level, tables.read_notes(paths["failures"])
        self.statistics = read_statistics(paths["statistics"])
        self.shown = [name for name in shown_outputs(self.statistics) if self._value(name, "std")][
            :MOST_OUTPUTS
        ]
        self.titles = titles(self.statistics, self.notes["axis"])
        names, self.units = tables.read_names(paths["samples"]), tables.read_units(paths["samples"])
        rows = tables.read_matrix(paths["samples"], min(20_000, 4_000_000 // len(names)))
        self.runs = dict(zip(names, rows.T, strict=True))
        self.indices = (
            grouped(tables.read_columns(paths["sensitivity"]), "output")
            if "sensitivity" in paths
            else {}
        )

    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        own = [self.distributions, self.convergence, self.sensitivity, self.scatter]
        return {each.__name__: each for each in [self.profiles, *(own if self.shown else [])]}

    def _label(self, name: str) -> str:
        unit = self.units.get(base_name(name))
        title = plain(self.titles.get(name, name), 44)
        return fill(with_unit(title, unit), 26)

    def _thresholds(self, output: str) -> list[dict[str, float]]:
        return [own for key, own in self.statistics[output].items() if key.startswith("exceedance")]

    def _value(self, output: str, statistic: str) -> Any:
        return self.statistics[output][statistic]["value"]

    def _interval(self, output: str) -> list[float]:
        return [self._value(output, f"quantile_{each:.12g}") for each in interval(self.level)]

    def distributions(self) -> Figure:
        figure, axes = panels(len(self.shown), 2, 2.0 * len(self.shown))
        curves = grouped(tables.read_columns(self.paths["distributions"]), "output")
        bins = int(np.clip(np.sqrt(self.notes["draws"]), 6, 50))
        for name, (left, right) in zip(self.shown, axes.reshape(-1, 2), strict=True):
            chances, values = curves[name]["probability"], curves[name]["value"]
            low, high = np.interp([0.002, 0.998], chances, values)
            margin = self._value(name, "std") * (low == high)
            edges = np.linspace(low - margin, high + margin, bins + 1)
            below = np.interp(edges, values, chances)
            below[0] = min(below[0], max(chances[0], 0.002))  # many runs may share the lowest value
            left.stairs(np.diff(below) / (edges[1] - edges[0]), edges, color=MODEL)
            label = f"{100 * self.level:g}% interval"
            left.axvspan(*self._interval(name), color=MODEL, alpha=0.12, linewidth=0, label=label)
            left.set(xlabel=self._label(name), ylabel="Density", ylim=0)
            right.semilogy(values, 1 - chances)
            for each in (each for each in self._thresholds(name) if each["value"]):
                point = each["argument"], each["value"], each["error"]
                right.errorbar(*point, fmt="o", color=ACCENT, label="Threshold")
            right.set(xlabel=self._label(name), ylabel="Chance of exceeding")
        legend_above(figure, *axes)
        return figure

    def profiles(self) -> Figure | None:
        sizes = Counter(map(base_name, self.statistics))
        if not (long := [name for name, size in sizes.items() if size > 4][:MOST_OUTPUTS]):
            return None
        figure, axes = panels(len(long), 1, 0.4 + 2.0 * len(long))
        for name, axis in zip(long, axes, strict=True):
            entries = [each for each in self.statistics if base_name(each) == name]
            label, x = next(
                ((key, own) for key, own in self.notes["axis"].items() if len(own) == len(entries)),
                ("Entry", range(len(entries))),
            )
            axis.fill_between(
                x,
                *np.transpose(list(map(self._interval, entries))),
                alpha=0.2,
                linewidth=0,
                label=f"{100 * self.level:g}% interval",
            )
            axis.plot(
                x,
                [self.runs[each][:4] for each in entries],
                color=MUTED,
                linewidth=0.5,
                label="Runs",
            )
            axis.plot(x, [self._value(each, "mean") for each in entries], color=MODEL, label="Mean")
            for each in self._thresholds(entries[0]):
                axis.axhline(each["argument"], color=ACCENT, linestyle=":", label="Threshold")
            axis.set(xlabel=self._label(label), ylabel=self._label(name))
        legend_above(figure, *axes)
        return figure

    def convergence(self) -> Figure:
        figure, axes = panels(1, len(self.shown), 2.1, wide=len(self.shown) > 1)
        for name, axis in zip(self.shown, axes, strict=True):
            values, mean = self.runs[name][~np.isnan(self.runs[name])], self._value(name, "mean")
            counts = (
                np.unique(np.geomspace(min(5, len(values)), len(values), 300).astype(int))
                if len(values)
                else np.zeros(0, int)
            )
            reach = 2 * self._value(name, "std") / np.sqrt(counts)
            band = counts, mean - reach, mean + reach
            axis.fill_between(*band, alpha=0.15, linewidth=0, label="Two standard errors")
            axis.plot(counts, np.cumsum(values)[counts - 1] / counts, label="Mean so far")
            axis.set(xlabel="Runs", ylabel=self._label(name), xscale="log")
        legend_above(figure, *axes)
        return figure

    def sensitivity(self) -> Figure | None:
        known = [
            name
            for name in self.shown
            if name in self.indices and np.isfinite(self.indices[name]["total"]).all()
        ]
        if not known:
            return None
        bars = min(len(self.notes["parameters"]), MOST_BARS)
        figure, axes = panels(1, len(known), 1.2 + 0.26 * bars, wide=len(known) > 1)
        for name, axis in zip(known, axes, strict=True):
            own = self.indices[name]
            order, places = np.argsort(-own["total"], kind="stable")[:bars], np.arange(bars)
            for key, label, shift in ("first", "First order", -0.19), ("total", "Total", 0.19):
                axis.barh(
                    places + shift,
                    own[key][order],
                    0.38,
                    xerr=own["error"][order],
                    label=label,
                    error_kw={"linewidth": 0.7},
                )
            axis.set_yticks(places, [plain(each, 16) for each in own["parameter"][order]])
            axis.set(
                xlabel="Share of the variance",
                title=plain(self.titles[name]),
                xlim=0,
                ylim=(bars - 0.4, -0.6),
            )
        legend_above(figure, axes[0])
        return figure

    def scatter(self) -> Figure | None:
        if not (count := min(len(self.notes["parameters"]), 3)):
            return None
        shown = self.shown[:2]
        figure, axes = panels(
            len(shown), count, 0.2 + 1.9 * len(shown), wide=count > 1, sharey="row"
        )
        for name, row in zip(shown, axes.reshape(len(shown), -1), strict=True):
            y = self.runs[name][:MOST_POINTS]
            for parameter, axis in zip(self._leading(name), row, strict=False):
                x = self.runs[parameter][:MOST_POINTS]
                axis.plot(
                    x,
                    y,
                    ".",
                    color=DATA,
                    markersize=2 if len(y) > 300 else 4,
                    alpha=0.5,
                    markeredgewidth=0,
                )
                if (failed := x[np.isnan(y)]).size:
                    axis.plot(
                        failed,
                        0.03 + 0 * failed,
                        "|",
                        color=ACCENT,
                        transform=axis.get_xaxis_transform(),
                        label="Failed runs",
                    )
                axis.set(xlabel=self._label(parameter))
                axis.locator_params(axis="x", nbins=4)
            row[0].set(ylabel=self._label(name))
        if axes[0].get_legend_handles_labels()[0]:
            legend_above(figure, axes[0])
        return figure

    def _leading(self, output: str) -> list[str]:
        """By total Sobol index or, without one, by correlation."""
        names: list[str] = self.notes["parameters"]
        weights: Array = self.indices.get(output, {}).get("total", np.full(len(names), np.nan))
        if np.isnan(weights).any() and np.sum(good := ~np.isnan(self.runs[output])) > 1:
            scores = standardize(
                np.column_stack([self.runs[each][good] for each in [output, *names]])
            )
            weights = abs(scores[:, 0] @ scores[:, 1:])
        return [names[k] for k in np.argsort(-weights, kind="stable")]
