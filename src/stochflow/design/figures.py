"""The figures of a design study."""

from collections.abc import Callable, Mapping
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from stochflow.design.results import reach, ties
from stochflow.errors import listed
from stochflow.numerics.arrays import Array, ratio
from stochflow.runtime.style import ACCENT, MODEL, MUTED, legend_above, panels, plain
from stochflow.runtime.tables import read_columns, read_notes

MOST_DESIGNS, MOST_LABELS = 15, 20
BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 0.6}
SIGNAL = "Prior signal over noise"


def _scale(values: Array) -> str:
    return "log" if values.min() > 0 and values.max() > 30 * values.min() else "linear"


class DesignFigures:
    def __init__(self, paths: Mapping[str, Path], settings: Mapping[str, Any]) -> None:
        self.designs, self.gains, self.candidates, self.components = (
            read_columns(paths[name]) for name in ("designs", "gains", "candidates", "components")
        )
        self.axes = [plain(name) for name in read_notes(paths["candidates"])["places"]]
        self.level, self.order = settings["level"], self.gains["sensor"][1:].astype(int)
        self.utility = read_notes(paths["designs"])["utility"].capitalize()

    def _name(self, row: int) -> str:
        """A candidate by its place, if one number gives that."""
        return f"{self.candidates['place_1'][row]:g}" if len(self.axes) == 1 else str(row)

    @property
    def _named_by(self) -> str:
        return self.axes[0] if len(self.axes) == 1 else "row"

    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        return {
            "sensors": self.sensors,
            "gains": self.gain,
            "ranking": self.ranking,
            "components": self.shares,
        }

    def sensors(self) -> Figure:
        signals, is_map = self.candidates["signal_to_noise"], len(self.axes) == 2
        across = self.candidates.get("place_1", self.candidates["candidate"])
        up = self.candidates["place_2"] if is_map else signals
        figure, (axis,) = panels(height=3.4 if is_map else 2.4)
        look = {"c": signals, "cmap": "cividis"} if is_map else {"color": MUTED}
        is_dense = len(signals) > 300
        dots = axis.scatter(
            across, up, 4 if is_dense else 14, label="Candidate", rasterized=is_dense, **look
        )
        chosen = across[self.order], up[self.order]
        label = f"Chosen, with its {self._named_by}"
        axis.scatter(*chosen, 80, facecolor="none", edgecolor=ACCENT, lw=1.4, label=label)
        if len(self.order) <= MOST_LABELS:
            names: dict[tuple[float, float], list[str]] = {}
            for row in sorted(self.order, key=across.__getitem__):
                names.setdefault((across[row], up[row]), []).append(self._name(row))
            for k, (place, own) in enumerate(names.items()):
                offset = 0, -14 if k % 2 and len(self.order) > 4 else 8
                axis.annotate(
                    listed(own, 4),
                    place,
                    offset,
                    textcoords="offset points",
                    ha="center",
                    color=ACCENT,
                    bbox=BACKING,
                )
        if is_map:
            figure.colorbar(dots, label=SIGNAL)
        else:
            axis.set_yscale(_scale(signals) if signals.min() > 1e-4 * signals.max() else "linear")
        if across.min() > 0 and np.median(across) - across.min() < 0.1 * np.ptp(across):
            axis.set_xscale(_scale(across))
        if axis.get_xscale() == "linear" and np.all(across == across.round()):
            axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        axis.margins(0.04, 0.15)
        axis.set(
            xlabel=[*self.axes, "Candidate's row"][0], ylabel=self.axes[1] if is_map else SIGNAL
        )
        legend_above(figure, axis)
        return figure

    def gain(self) -> Figure:
        count, utilities = self.gains["count"], self.gains["utility"]
        figure, (axis,) = panels(wide=len(count) > 7, height=2.4)
        axis.errorbar(count, utilities, reach(self.level) * self.gains["error"], fmt="o-")
        axis.set(
            xlabel="Sensors",
            ylabel=fill(self.utility, 30),
            yscale=_scale(utilities),
        )
        if axis.get_yscale() == "linear":
            axis.set_ylim(bottom=0)
        if len(count) <= MOST_LABELS:
            axis.set_xticks(count, ["none", *map(self._name, self.order)])
            axis.set_xlabel(f"Sensor added, by its {self._named_by}")
        return figure

    def ranking(self) -> Figure | None:
        designs = {name: values[:MOST_DESIGNS] for name, values in self.designs.items()}
        if (count := len(designs["utility"])) == 1:
            return None
        figure, (axis,) = panels(height=1.0 + 0.16 * count)
        is_tied, rows = ties(designs, self.level), np.arange(count)
        groups = {
            "Best": (rows == 0, ACCENT, "o"),
            "Not told from the best": (is_tied & (rows > 0), MODEL, "s"),
            "Worse": (~is_tied, MUTED, "o"),
        }
        for label, (own, colour, marker) in groups.items():
            if own.any():
                errors = reach(self.level) * designs["error"][own]
                axis.errorbar(
                    designs["utility"][own],
                    rows[own],
                    xerr=errors,
                    fmt=marker,
                    color=colour,
                    label=label,
                )
        axis.set_yticks(rows, [listed(map(self._name, each)) for each in designs["sensors"]])
        axis.set(
            xlabel=self.utility,
            ylabel=f"Sensors, by their {self._named_by}",
            xscale=_scale(designs["utility"]),
            ylim=(count - 0.5, -0.5),
        )
        legend_above(figure, axis)
        return figure

    def shares(self) -> Figure | None:
        names = self.components["component"]
        if len(names) == 1:
            return None
        figure, (axis,) = panels(wide=len(names) > 6, height=2.4)
        shares = 100 * ratio(self.components["posterior_std"], self.components["prior_std"], np.nan)
        rows, marked = np.arange(len(names)), slice(None, None, -(-len(names) // MOST_LABELS))
        if len(names) > 3 * MOST_LABELS:
            axis.plot(rows, shares)
        else:
            bars = axis.bar(rows, shares, width=0.6)
            if len(names) <= MOST_LABELS:
                axis.bar_label(bars, fmt="%.3g")
        axis.axhline(100, color=MUTED, linestyle=":")
        labels = [plain(name, 16) for name in names[marked]]
        slant = {"rotation": 45, "ha": "right"} if sum(map(len, labels)) > 36 else {}
        axis.set_xticks(rows[marked], labels, **slant)
        axis.set(ylabel="Standard deviation left (%)", xlim=(-0.6, len(names) - 0.4), ylim=(0, 110))
        return figure
