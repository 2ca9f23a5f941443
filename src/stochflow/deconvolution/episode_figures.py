"""The figures of the records and their episodes, drawn from stored tables."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from stochflow.numerics.arrays import Array, evenly_chosen
from stochflow.runtime import tables
from stochflow.runtime.columns import Columns, grouped
from stochflow.runtime.style import ACCENT, COLOURS, DATA, MODEL, MUTED, legend_above, panels, plain

PER_FIGURE, EPISODE_FIGURES, MOST_RECORDS, MOST_MARKERS, MOST_LISTED = 4, 3, 8, 3000, 40
STATES = {
    "used": (DATA, "Readings"),
    "spike": (ACCENT, "Spikes, left out"),
    "off": (MUTED, "Sensor off"),
}


class Labelled:
    def __init__(self, inputs: Mapping[str, Path], settings: Mapping[str, Any]) -> None:
        self.inputs, self.settings = inputs, settings
        units = tables.read_notes(inputs["readings"])["units"]
        self.units = {key: plain(unit or "its units") for key, unit in units.items()}
        self.time, self.input, self.output = (
            f"{key.title()} ({self.units[key]})" for key in ("time", "input", "output")
        )
        self.band = f"{100 * settings['level']:g}% interval"
        self.prefix = "Simulated: " if settings["simulate"] or settings["simulated"] else ""

    def table(self, name: str) -> Columns:
        return tables.read_columns(self.inputs[name])


class EpisodeFigures(Labelled):
    def __init__(self, inputs: Mapping[str, Path], settings: Mapping[str, Any]) -> None:
        super().__init__(inputs, settings)
        self.readings, self.rows = self.table("readings"), tables.read_rows(inputs["episodes"])
        self.by_episode, self.estimates = (
            grouped(each, "episode") for each in (self.readings, self.table("estimates"))
        )
        is_training = not (settings["signals"] or settings["simulate"])
        self.pairs = grouped(self.table("pairs"), "episode") if is_training else {}

    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        """Of many episodes, some that are in doubt and some that are not."""
        ranked = sorted(range(len(self.rows)), key=lambda k: self.rows[k]["status"] == "ok")
        shown = [
            self.rows[k]
            for k in sorted(
                ranked[j] for j in evenly_chosen(len(ranked), PER_FIGURE * EPISODE_FIGURES)
            )
        ]
        pages = {
            f"episodes_{k + 1}": partial(self.episodes, shown[k * PER_FIGURE :][:PER_FIGURE])
            for k in range(EPISODE_FIGURES)
        }
        return {"records": self.records, "statistics": self.statistics, **pages}

    def records(self) -> Figure | None:
        """Those that were cut into episodes."""
        records = [
            item
            for item in grouped(self.readings, "record").items()
            if item[0] not in self.by_episode
        ]
        if not (records := records[:MOST_RECORDS]):
            return None
        figure, axes = panels(len(records), 1, 0.6 + 1.35 * len(records))
        for axis, (name, rows) in zip(axes, records, strict=True):
            _readings(axis, rows, 0)
            axis.plot(rows["time"], rows["baseline"], color=MODEL, lw=0.8, label="Baseline")
            for own in grouped(rows, "episode").values():
                axis.axvspan(
                    *own["time"][[0, -1]], fc=MODEL, ec="white", alpha=0.12, label="Episodes"
                )
            axis.set(title=self._title(name, rows["timestamp"][0]), ylabel=self.output)
        axes[-1].set_xlabel(self.time)
        legend_above(figure, *axes)
        return figure

    def episodes(self, shown: list[dict[str, Any]]) -> Figure | None:
        if not shown:
            return None
        figure, axes = panels(len(shown), 2, 0.7 + 1.5 * len(shown), sharex="row")
        for (left, right), row in zip(axes.reshape(-1, 2), shown, strict=True):
            own, readings = self.estimates[row["episode"]], self.by_episode[row["episode"]]
            _readings(left, readings, row["offset"])
            left.plot(own["time"], own["output"], color=MODEL, zorder=3, label="Estimate")
            _scale_to_used(left, readings, own["output"])
            left.set(
                title=self._title(row["episode"], readings["timestamp"][0]), ylabel=self.output
            )
            right.fill_between(
                own["time"],
                own["lower"],
                own["upper"],
                color=MODEL,
                alpha=0.25,
                lw=0,
                label=self.band,
            )
            right.plot(own["time"], own["mean"], color=MODEL)
            self._measured(right, row)
            right.set(ylabel=self.input, ylim=(0, None))
            if row["status"] != "ok":
                right.set_title(row["status"].capitalize(), color=ACCENT)
        for axis in axes[-2:]:
            axis.set_xlabel(self.time)
        legend_above(figure, *axes)
        return figure

    def _measured(self, axis: Any, row: dict[str, Any]) -> None:
        if pair := self.pairs.get(row["record"]):
            times = pair["time"] - row["offset"]
            is_within = (row["first"] <= times) & (times <= row["last"])
            own = np.flatnonzero((pair["side"] == "input") & is_within)
            own = own[evenly_chosen(len(own), MOST_MARKERS)]
            axis.plot(
                times[own], pair["value"][own], ".", color=COLOURS[2], ms=3, label="Measured input"
            )

    def statistics(self) -> Figure | None:
        if len(self.rows) < 2:
            return None
        values, count = (
            grouped(self.table("statistics"), "statistic"),
            min(len(self.rows), MOST_LISTED),
        )
        labels = {
            "peak": f"Peak ({self.units['input']})",
            "peak_time": f"Time of the peak ({self.units['time']})",
            "area": f"Area ({self.units['input']} × {self.units['time']})",
        }
        figure, axes = panels(1, 3, 1.1 + 0.17 * count, sharey=True)
        for axis, (name, label) in zip(axes, labels.items(), strict=True):
            own = {key: column[:count] for key, column in values[name].items()}
            colours = np.where(own["status"] == "ok", MODEL, ACCENT)
            axis.hlines(range(count), own["lower"], own["upper"], colours, lw=1)
            axis.scatter(own["estimate"], range(count), 9, colours)
            axis.set_xlabel(label)
        axes[0].set_yticks(
            range(count), [plain(self.prefix + row["episode"]) for row in self.rows[:count]]
        )
        axes[0].set_ylim(count - 0.5, -0.5)
        return figure

    def _title(self, name: str, start: np.datetime64) -> str:
        since = "" if np.isnat(start) else f", from {str(start)[:16].replace('T', ' ')}"
        return f"{self.prefix}{plain(name, 32)}{since}"


def _scale_to_used(axis: Any, rows: Columns, fitted: Array) -> None:
    """A spike beyond the axis is marked at its edge."""
    used = np.append(rows["output"][rows["state"] == "used"], fitted)
    if margin := 0.1 * np.ptp(used):
        axis.set_ylim(used.min() - margin, used.max() + margin)
        for line in axis.lines:
            line.set_ydata(line.get_ydata().clip(used.min() - margin / 2, used.max() + margin / 2))


def _readings(axis: Any, rows: Columns, offset: float) -> None:
    for state, (colour, label) in STATES.items():
        own = np.flatnonzero(rows["state"] == state)
        if len(own := own[evenly_chosen(len(own), MOST_MARKERS)]):
            size = 3 if len(rows["time"]) < 300 else 1.3
            axis.plot(
                rows["time"][own] - offset,
                rows["output"][own],
                ".",
                color=colour,
                ms=size,
                label=label,
            )
