"""The figures of a field study, drawn from its stored tables."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from stochflow.field.excerpt import Excerpt
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.field.record_figure import draw_record
from stochflow.field.results import read_moments
from stochflow.numerics.arrays import Array, centre, evenly_chosen, spread
from stochflow.numerics.correlation import correlation, rank_correlation
from stochflow.runtime import tables
from stochflow.runtime.style import (
    ACCENT,
    COLOURS,
    DATA,
    MODEL,
    MUTED,
    legend_above,
    panels,
    plain,
    plain_log_ticks,
)

PATHS = 25
MOST_VALUES = 8_000_000
MOST_MATRIX_POINTS = 400


class FieldFigures:
    def __init__(self, inputs: Mapping[str, Path], simulated: bool) -> None:
        self.inputs = inputs
        self.source = "Simulated data" if simulated else "Measured"
        self.data = tables.read_matrix(inputs["realizations"])
        self.points = tables.read_names(inputs["realizations"])
        self.samples = tables.read_matrix(
            inputs["samples"], min(30_000, MOST_VALUES // len(self.points))
        )
        self.reduction = tables.read_object(inputs["reduction"], KarhunenLoeve)
        notes = tables.read_notes(inputs["realizations"])
        self.sensors, self.segment = notes["sensors"], notes["segment"]
        units = next(iter(tables.read_units(inputs["realizations"]).values()), None)
        self.units = "relative to trend" if notes["normalized"] else plain(units or "data units")
        self.quantity = "Reading" if notes["detrend"] == "none" else "Fluctuation"

    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        drawings = self.paths, self.marginals, self.dependence, self.activity, self.spectrum
        more = self.record, self.modes, self.comparison, self.moments, self.shrinkage
        return {draw.__name__: draw for draw in (*drawings, *more)}

    @cached_property
    def stds(self) -> Array:
        return spread(centre(self.data)[1])

    def record(self) -> Figure | None:
        if self.segment == 1:
            return None
        excerpt = tables.read_object(self.inputs["excerpt"], Excerpt)
        units = next(iter(tables.read_units(self.inputs["excerpt"]).values()), "data units")
        figure, (axis,) = panels()
        draw_record(axis, excerpt, self.sensors, evenly_chosen(len(excerpt.sensors), 4))
        axis.set_ylabel(f"Reading ({plain(units)})")
        legend_above(figure, axis)
        return figure

    def paths(self) -> Figure:
        sets = {
            self.source: (self.data[evenly_chosen(len(self.data), PATHS)], DATA),
            "Sampled": (self.samples[:PATHS], MODEL),
        }
        if self.segment == 1:
            figure, axes = panels(1, 2, sharey=True)
            for axis, (title, (values, colour)) in zip(axes, sets.items(), strict=True):
                axis.plot(
                    values.T, "-" if len(self.points) > 1 else "_", color=colour, lw=0.5, alpha=0.55
                )
                axis.set_title(title)
                self._name_points(axis.xaxis)
            axes[0].set_ylabel(f"{self.quantity} ({self.units})")
            return figure
        sensors = _loud_to_quiet(np.linalg.norm(self.stds.reshape(-1, self.segment), axis=1))
        figure, axes = panels(2, len(sensors), 3.8, sharex=True, sharey="col")
        for row, (title, (values, colour)) in zip(axes.reshape(2, -1), sets.items(), strict=True):
            for axis, sensor in zip(row, sensors, strict=True):
                series = values.reshape(len(values), -1, self.segment)[:, sensor]
                axis.plot(series.T, color=colour, lw=0.5, alpha=0.55)
                axis.set_title(f"{title}: {plain(self.sensors[sensor], 20)}")
                axis.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        figure.supxlabel("Step of the segment", size="medium")
        figure.supylabel(f"{self.quantity} ({self.units})", size="medium")
        return figure

    def marginals(self) -> Figure:
        points = _loud_to_quiet(self.stds)
        figure, axes = panels(2, len(points), 4.2)
        levels = (np.arange(min(len(self.data), 1000)) + 0.5) / min(len(self.data), 1000)
        for top, bottom, point in zip(*axes.reshape(2, -1), points, strict=True):
            data, samples = self.data[:, point], self.samples[:, point]
            span = np.quantile(np.concatenate([data, samples[: len(data)]]), [0.005, 0.995])
            bins = int(np.clip(np.sqrt(len(data)), 5, 40))
            for values, count, style in (
                (data, bins, {"fill": True, "color": "0.8", "label": self.source}),
                (samples, 50, {"color": MODEL, "label": "Sampled", "lw": 1.1}),
            ):
                counts, edges = np.histogram(values, count, (span[0], span[1]))
                top.stairs(counts / np.diff(edges) / len(values), edges, **style)
            top.set(title=plain(self.points[point]), xlabel=f"{self.quantity} ({self.units})")
            quantiles = [np.quantile(values, levels, method="hazen") for values in (data, samples)]
            bottom.plot(quantiles[0], quantiles[0], color=MUTED, lw=0.6)
            bottom.plot(*quantiles, ".", color=MODEL)
            bottom.set_xlabel(f"Data quantile ({self.units})")
            top.ticklabel_format(axis="y", scilimits=(-5, 6))
            for axis in top, bottom:
                axis.xaxis.set_major_locator(MaxNLocator(4))
        axes[0].set_ylabel("Probability density")
        axes[len(points)].set_ylabel(f"Sampled quantile\n({self.units})")
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
        return figure

    def dependence(self) -> Figure | None:
        if len(self.points) < 2:
            return None
        figure, axes = panels(2, 3, 4.2, sharex=True, sharey=True)
        shown = evenly_chosen(len(self.points), MOST_MATRIX_POINTS)
        ends = -0.5, len(self.points) - 0.5
        measures = {"Correlation": correlation, "Rank correlation": rank_correlation}
        for row, (name, measure) in zip(axes.reshape(2, 3), measures.items(), strict=True):
            data, samples = measure(self.data[:, shown]), measure(self.samples[:, shown])
            reach = max(np.abs(samples - data).max(), 1e-3)
            matrices = {self.source: data, "Sampled": samples, "Sampled − data": samples - data}
            scales = ("RdBu_r", 1), ("RdBu_r", 1), ("PuOr_r", reach)
            images = []
            for axis, title, (colours, limit) in zip(row, matrices, scales, strict=True):
                style = {"extent": (*ends, *ends[::-1]), "interpolation": "nearest"}
                images.append(
                    axis.imshow(matrices[title], colours, vmin=-limit, vmax=limit, **style)
                )
                axis.set_title(title)
            figure.colorbar(images[1], ax=row[:2], label=name, shrink=0.8)
            figure.colorbar(images[2], ax=row[2], label="Difference", shrink=0.8)
            self._name_points(row[0].yaxis, 4)
        for axis in axes[3:]:
            self._name_points(axis.xaxis, 4)
        return figure

    def activity(self) -> Figure:
        figure, (axis,) = panels(height=2)
        levels = np.sqrt(np.mean(centre(self.data)[1] ** 2, axis=1))
        axis.plot(levels, ".", color=DATA, ms=2.5, rasterized=len(levels) > 5000)
        axis.set(
            xlabel="Realization, in the order of the record", ylabel=f"RMS deviation ({self.units})"
        )
        axis.set_ylim(bottom=0)
        axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        return figure

    def spectrum(self) -> Figure:
        figure, (left, right) = panels(1, 2)
        shares, kept = (
            100 * self.reduction.spectrum / self.reduction.total_variance,
            self.reduction.count,
        )
        numbers = np.arange(1, len(shares) + 1)
        for axis, values in (left, shares), (right, np.cumsum(shares)):
            axis.plot(
                numbers[:kept], values[:kept], "o", color=MODEL, ms=2.5, label=f"Kept ({kept})"
            )
            axis.plot(
                numbers[kept:],
                values[kept:],
                ".",
                color=MUTED,
                ms=2.5,
                label="Dropped" * (kept < len(values)),
            )
            axis.set_xlabel("Mode")
            axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        left.set(yscale="log", ylabel="Share of the variance (%)")
        right.set_ylabel("Cumulative share (%)")
        left.legend()
        return figure

    def modes(self) -> Figure:
        modes = self.reduction.modes[:4]
        if self.segment == 1 or len(self.sensors) == 1:
            figure, (axis,) = panels()
            for number, (mode, line) in enumerate(
                zip(modes, ["-", "--", "-.", ":"], strict=False), 1
            ):
                axis.plot(mode, line, marker="." if len(mode) < 30 else "", label=f"Mode {number}")
            self._name_points(axis.xaxis, 12)
            axis.set_ylabel(f"Amplitude ({self.units})")
            figure.legend(loc="outside upper right", ncols=4)
            return figure
        figure, axes = panels(1, len(modes), 2.8, sharey=True)
        limit = np.abs(modes).max()
        for number, (axis, mode) in enumerate(zip(axes, modes, strict=True), 1):
            image = axis.imshow(
                mode.reshape(-1, self.segment), "RdBu_r", vmin=-limit, vmax=limit, aspect="auto"
            )
            axis.set(title=f"Mode {number}", xlabel="Step of the segment")
            axis.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        ticks = evenly_chosen(len(self.sensors), 12)
        axes[0].set_yticks(ticks, [plain(self.sensors[tick], 16) for tick in ticks])
        axes[0].set_ylabel("Sensor")
        figure.colorbar(image, ax=axes, label=f"Amplitude ({self.units})")
        return figure

    def comparison(self) -> Figure | None:
        rows = [
            row for row in tables.read_rows(self.inputs["comparison"]) if row["excess"] is not None
        ]
        if len(rows) < 2:
            return None
        figure, (left, right) = panels(1, 2, 0.9 + 0.17 * len(rows), sharey=True)
        for place, row in enumerate(rows):
            style = (
                {"color": ACCENT, "marker": "D"}
                if row["chosen"]
                else {"color": MODEL, "marker": "o"}
            )
            percent = 100 / (row["score"] - row["excess"])
            left.errorbar(
                percent * row["excess"], place, xerr=2 * percent * row["excess_error"], **style
            )
            right.plot(row["novelty"], place, **style)
        left.set_yticks(
            range(len(rows)), [row["model"] + " (chosen)" * row["chosen"] for row in rows]
        )
        left.invert_yaxis()
        left.axvline(0, color=MUTED, lw=0.6)
        right.axvline(1, color=MUTED, lw=0.6)
        left.set_xlabel("Held-out energy score above the best (%)")
        right.set_xlabel("Novelty (1: as new as held-out data)")
        return figure

    def moments(self) -> Figure:
        figure, axes = panels(2, 1, 3.8, sharex=True)
        places, moments = np.arange(len(self.points)), read_moments(self.inputs["moments"])
        level = tables.read_notes(self.inputs["moments"])["level"]
        rows = (
            ("Mean", moments["mean"], self.data.mean(axis=0)),
            ("Standard deviation", moments["std"], self.stds),
        )
        for axis, (name, (value, lower, upper), measured) in zip(axes, rows, strict=True):
            width = min(300 / len(places), 8)
            axis.vlines(
                places,
                lower,
                upper,
                color=MODEL,
                alpha=0.35,
                lw=width,
                label=f"{100 * level:g}% interval",
            )
            axis.plot(places, value, "_", color=MODEL, ms=width + 1, label="Model")
            axis.plot(places, measured, ".", color=DATA, ms=min(width + 0.5, 3), label=self.source)
            axis.set_ylabel(f"{name}\n({self.units})")
        if self.stds.min() > 0 and self.stds.max() > 20 * self.stds.min():
            axes[1].set_yscale("log")
        self._name_points(axes[1].xaxis, 12)
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
        return figure

    def shrinkage(self) -> Figure:
        figure, (axis,) = panels(wide=False, height=2.8)
        table = tables.read_columns(self.inputs["shrinkage"])
        sizes, more = table.pop("realizations"), np.array([1, 8])
        names = {"mean": "Means", "std": "Standard deviations", "coefficients": "Coefficients"}
        for (name, widths), colour, marker in zip(table.items(), COLOURS, "os^", strict=False):
            axis.plot(sizes, 100 * widths, marker=marker, color=colour, label=names[name])
            if (
                name != "coefficients"
            ):  # those of modes that the data cannot tell apart do not follow 1/√n
                axis.plot(sizes[-1] * more, 100 * widths[-1] / np.sqrt(more), ":", color=colour)
        axis.plot([], [], ":", color=MUTED, label="Projected, as 1/√n")
        axis.set(
            xscale="log",
            yscale="log",
            xlabel="Realizations",
            ylabel="Half-width (% of the field's std)",
        )
        axis.set_xticks(np.unique([*sizes, *(sizes[-1] * np.array([2, 4, 8]))]), minor=False)
        axis.set_xticks([], minor=True)
        axis.xaxis.set_major_formatter("{x:g}")
        plain_log_ticks(axis.yaxis)
        figure.legend(loc="outside upper center", ncols=2)
        return figure

    def _name_points(self, axis: Any, most: int = 6) -> None:
        """Ticks at some points or, in a segment's field, at the start of some sensors."""
        by_sensor = len(self.sensors) > 1
        names = self.sensors if by_sensor else self.points
        ticks = np.arange(0, len(names), -(-len(names) // most))
        labels = [plain(names[tick], 14) for tick in ticks]
        slanted = axis.axis_name == "x" and max(map(len, labels)) > 5
        slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        axis.set_ticks(ticks * (self.segment if by_sensor else 1), labels, **slant)
        axis.set_label_text("Point")


def _loud_to_quiet(sizes: Array) -> Array:
    """The largest, the median and the smallest among those that are not zero."""
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return np.asarray(order[evenly_chosen(len(order), 3)])
