"""A dynamics study's figures, from its stored tables."""

from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy import special

from stochflow.numerics.arrays import Array
from stochflow.runtime import tables
from stochflow.runtime.columns import grouped
from stochflow.runtime.style import ACCENT, COLOURS, DATA, MODEL, MUTED, legend_above, panels, plain

MOST_OUTPUTS, MOST_PROBES, MOST_PARTS = 4, 3, 12
CHANCES = [0.001, 0.02, 0.25, 0.75, 0.98, 0.999]
FREQUENCY = "Frequency (Hz)"


class Figures:
    def __init__(self, paths: Mapping[str, Path], level: float, units: str | None) -> None:
        self.paths, self.level = paths, level
        self.unit = plain(units) if units else ""
        moving = (
            item for item in self._table("response", "output").items() if item[1]["max"].any()
        )
        self.outputs = dict(islice(moving, MOST_OUTPUTS))
        self.random = [name for name, own in self.outputs.items() if own["std"].any()]

    def _table(self, name: str, key: str) -> dict[str, Any]:
        return grouped(tables.read_columns(self.paths[name]), key)

    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        own = [self.probability, self.contributions, self.dispersions] if self.random else []
        return {each.__name__: each for each in [self.response, *own] if self.outputs}

    def response(self) -> Figure:
        figure, axes = panels(len(self.outputs), 1, 0.8 + 2.2 * len(self.outputs), sharex=True)
        for (name, own), axis in zip(self.outputs.items(), axes, strict=True):
            x, marker = own["frequency"], "o" if len(own["frequency"]) < 10 else ""
            if name in self.random:
                axis.fill_between(
                    x, own["min"], own["max"], color=MUTED, alpha=0.2, linewidth=0, label="Envelope"
                )
                axis.fill_between(
                    x,
                    own["lower"],
                    own["upper"],
                    color=MODEL,
                    alpha=0.3,
                    linewidth=0,
                    label=f"{100 * self.level:g}% band",
                )
                axis.plot(x, own["mean"], marker=marker, color=MODEL, label="Mean")
                axis.plot(
                    x, own["std"], ":", marker=marker, color=ACCENT, label="Standard deviation"
                )
            axis.plot(x, own["nominal"], marker=marker, color=DATA, linewidth=0.7, label="Nominal")
            axis.set(yscale="log", ylabel=_labelled(f"|{plain(name)}|", self.unit), xmargin=0)
            axis.set_ylim(bottom=max(axis.get_ylim()[0], own["lower"].min() / 30))
        axes[-1].set(xlabel=FREQUENCY)
        legend_above(figure, *axes)
        return figure

    def probability(self) -> Figure:
        name = self.random[0]
        own = self._table("samples", "output")[name]
        frequencies = np.unique(own["frequency"])[:MOST_PROBES]
        figure, axes = panels(2, len(frequencies), 4.0, wide=len(frequencies) > 1, sharey=True)
        for frequency, column in zip(frequencies, axes.reshape(2, -1).T, strict=True):
            values, label = own["magnitude"][own["frequency"] == frequency], f"|{plain(name, 16)}|"
            probability_plot(column[0], values, label, self.unit)
            probability_plot(column[1], np.log(values + 1e-300), f"ln {label}")
            column[0].set(title=f"{frequency:g} Hz")
        for axis in axes[:: len(frequencies)]:
            axis.set(ylabel="Probability")
        return figure

    def contributions(self) -> Figure | None:
        name = self.random[0]
        shares = {
            part: own["share"][own["output"] == name]
            for part, own in self._table("contributions", "part").items()
        }
        parts = [
            part
            for part in sorted(shares, key=lambda part: -shares[part].sum())
            if shares[part].any()
        ]
        if len(parts) < 2:
            return None
        shown, others = parts[: len(COLOURS)], parts[len(COLOURS) :]
        layers = [shares[part] for part in shown] + [sum(shares[part] for part in others)] * bool(
            others
        )
        figure, (axis,) = panels(height=2.6)
        labels = [plain(part, 16) for part in shown] + ["The others"]
        axis.stackplot(
            self.outputs[name]["frequency"],
            layers,
            labels=labels,
            colors=[*COLOURS, MUTED],
            linewidth=0,
        )
        axis.set(xlabel=FREQUENCY, ylabel=f"Share in {plain(name, 16)}", ylim=(0, 1), xmargin=0)
        legend_above(figure, axis)
        return figure

    def dispersions(self) -> Figure | None:
        """On a logarithmic scale if they vary widely, as with resonances in the band."""
        curves = {
            part: own["dispersion"] for part, own in self._table("dispersions", "part").items()
        }
        if not (random := [part for part in curves if curves[part].any()][:MOST_PARTS]):
            return None
        figure, (axis,) = panels(height=2.8)
        for number, part in enumerate(random):
            turn, colour = divmod(number, len(COLOURS))
            axis.plot(
                self.outputs[self.random[0]]["frequency"],
                curves[part],
                "--" if turn else "-",
                color=COLOURS[colour],
                linewidth=0.8,
                label=plain(part, 16),
            )
        values = np.concatenate([curves[part] for part in random])
        if values.max() > 10 * values.min():
            axis.set(yscale="log")
        else:
            axis.set(ylim=(0, 1.1 * values.max()))
        axis.set(xlabel=FREQUENCY, ylabel="Dispersion of the FRFs", xmargin=0)
        legend_above(figure, axis)
        return figure


def _labelled(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def probability_plot(axis: Any, values: Array, name: str, unit: str = "") -> None:
    """Normal values follow the line, which goes through the quartiles."""
    # Matplotlib's own multiplier would run into the label.
    size = np.abs(values).max() + 1e-200
    exponent = int(np.floor(np.log10(size))) * (not 0.1 <= size < 1000)
    x = np.sort(values) / 10.0**exponent
    scores = special.ndtri((np.arange(len(x)) + 0.5) / len(x))
    low, high = np.quantile(x, [0.25, 0.75])
    line = (low + high) / 2 + (high - low) / 1.349 * scores[[0, -1]]
    axis.plot(x, scores, ".", color=DATA, markersize=2)
    axis.set_xlim(axis.get_xlim())
    axis.plot(line, scores[[0, -1]], color=ACCENT, linewidth=0.7)
    axis.set_yticks(special.ndtri(CHANCES), [f"{each:g}" for each in CHANCES])
    axis.locator_params(axis="x", nbins=5)
    axis.set_xlabel(_labelled(name, (f"$10^{{{exponent}}}$ " * bool(exponent) + unit).strip()))
