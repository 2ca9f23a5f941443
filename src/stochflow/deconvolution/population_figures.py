"""The figures of a population and of its training, drawn from stored tables."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from stochflow.deconvolution.episode_figures import Labelled
from stochflow.deconvolution.methods.population import Strata
from stochflow.numerics.arrays import evenly_chosen
from stochflow.runtime import tables
from stochflow.runtime.columns import grouped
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

MOST_FITS = 6


class PopulationFigures(Labelled):
    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        return {draw.__name__: draw for draw in (self.population, self.fits, self.validation)}

    def population(self) -> Figure:
        strata, members = tables.read_object(self.inputs["model"], Strata), self.table("parameters")
        names, kernels = strata.overall.model.parameters[:2], self.table("kernel")
        figure, (plane, kernel) = panels(1, 2, 2.9)
        circle = np.exp(1j * np.linspace(0, 2 * np.pi, 200))
        shown = list(strata.populations.items())[bool(strata.names) :][: len(COLOURS)]
        for (stratum, population), colour in zip(shown, cycle(COLOURS)):
            law, label = population.parameters, self.prefix + (plain(stratum) or "Population")
            for share, width in (0.5, 0.5), (self.settings["level"], 1.2), (0.95, 0.5):
                radius = np.sqrt(law.freedom * ((1 - share) ** (-2 / law.freedom) - 1))
                edge = law.mean[:2, None] + radius * law.factor[:2, :2] @ [circle.real, circle.imag]
                plane.plot(*np.exp(edge), color=colour, lw=width)
            own = (members["stratum"] == stratum) & ~members["outlier"]
            plane.plot(*(members[name][own] for name in names), "o", color=colour, ms=2.5)
            rows = (kernels["stratum"] == stratum) & (kernels["method"] == "posterior")
            times, mean, lower, upper = (
                kernels[key][rows] for key in ("time", "mean", "lower", "upper")
            )
            kernel.fill_between(times, lower, upper, color=colour, alpha=0.2, lw=0)
            kernel.plot(times, mean, color=colour, label=label)
        if (outliers := members["outlier"]).any():
            plane.plot(
                *(members[name][outliers] for name in names), "x", color=DATA, label="Outliers"
            )
        if (rows := (kernels["method"] == "pooled") & (kernels["stratum"] == "")).any():
            kernel.plot(
                kernels["time"][rows], kernels["mean"][rows], "--", color=DATA, label="Pooled"
            )
        plane.set(
            xlabel=names[0].replace("q1", "Diffusivity q₁"),
            ylabel=names[1].replace("q2", "Gain q₂"),
        )
        for scale, limits, make in (
            (plane.xaxis, plane.get_xlim(), plane.set_xscale),
            (plane.yaxis, plane.get_ylim(), plane.set_yscale),
        ):
            if limits[1] > 8 * limits[0]:
                make("log")
                plain_log_ticks(scale)
        kernel.set(
            xlabel=self.time,
            ylabel=f"Response to a unit pulse (per {self.units['time']})",
            xlim=(0, 1.3 * strata.overall.lag(0.99)),
        )
        legend_above(figure, kernel, plane)
        return figure

    def fits(self) -> Figure | None:
        """The worst, the best, and some between."""
        members, fits = self.table("parameters"), grouped(self.table("fits"), "episode")
        if not fits:
            return None
        ranked = members["episode"][np.argsort(-members["misfit"])]
        shown, columns = ranked[evenly_chosen(len(ranked), MOST_FITS)], min(len(ranked), 3)
        figure, axes = panels(
            -(-len(shown) // 3), columns, 0.7 + 1.7 * -(-len(shown) // 3), wide=columns > 1
        )
        for axis, name in zip(axes, shown, strict=False):
            own = fits[name]
            axis.plot(own["time"], own["output"], ".", color=DATA, ms=2, label="Readings")
            axis.plot(own["time"], own["fitted"], color=MODEL, label="From the measured input")
            axis.set(title=self.prefix + plain(name, 20), xlabel=self.time, ylabel=self.output)
        for axis in axes[len(shown) :]:
            axis.remove()
        legend_above(figure, axes[0])
        return figure

    def validation(self) -> Figure | None:
        scores = (
            grouped(self.table("validation"), "statistic") if "validation" in self.inputs else {}
        )
        if not scores:
            return None
        labels = {
            "peak": f"peak ({self.units['input']})",
            "peak_time": f"time of the peak ({self.units['time']})",
            "area": f"area ({self.units['input']} × {self.units['time']})",
        }
        figure, axes = panels(1, 3, 2.6)
        for axis, (name, label) in zip(axes, labels.items(), strict=True):
            for (method, own), style in zip(
                grouped(scores[name], "method").items(), [(MODEL, "o"), (ACCENT, "x")], strict=False
            ):
                axis.plot(
                    own["measured"],
                    own["estimate"],
                    style[1],
                    color=style[0],
                    label=self.prefix + method,
                )
            axis.axline([scores[name]["measured"].mean()] * 2, slope=1, color=MUTED, lw=0.6)
            axis.set(xlabel=f"Measured {label}", ylabel="Estimated")
        legend_above(figure, axes[0])
        return figure
