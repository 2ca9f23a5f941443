"""From the readings to normalized fluctuations.

`places` choose sensors along the chain, from 0 for the first to 1 for the last.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from stochflow.field.excerpt import Excerpt
from stochflow.field.record_figure import draw_record
from stochflow.numerics.arrays import Array
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import COLOURS, DATA, MUTED, legend_above, panels, plain
from stochflow.runtime.tables import read_object, read_units


class _Chain:
    def __init__(self, study: Stored, places: Sequence[float]) -> None:
        self.study, self.excerpt = study, read_object(study.path("excerpt"), Excerpt)
        self.columns = np.unique(np.round(np.multiply(places, len(self.excerpt.sensors) - 1)))
        self.columns = self.columns.astype(int)
        self.names = study.notes("realizations")["sensors"]
        self.segment = self.excerpt.segments.shape[1]
        self.spell = self.excerpt.spells()[0].reshape(-1, self.segment)
        self.units = plain(next(iter(read_units(study.path("trends")).values()), "data units"))
        self.time_label = f"Time ({self.excerpt.time_unit})"

    def sensors(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each one's column in the excerpt, and its style."""
        for column, colour in zip(self.columns, COLOURS, strict=False):
            name = self.names[self.excerpt.sensors[column]]
            yield column, {"color": colour, "label": plain(name)}

    def series(self, table: str, column: int) -> Array:
        """Shape (realizations, steps)."""
        values = self.study.matrix(table).reshape(-1, len(self.names), self.segment)
        return values[:, self.excerpt.sensors[column]]


def record(study: Stored, places: Sequence[float], rows: int) -> Made:
    chain = _Chain(study, places)
    figure, (axis,) = panels()
    stop = max(rows, chain.spell.max() + 1)
    draw_record(axis, chain.excerpt, chain.names, chain.columns, slice(stop - rows, stop))
    axis.set_ylabel(f"Temperature ({chain.units})")
    legend_above(figure, axis)
    data = study.summary["data"]
    return Made(figure, {key: data[key] for key in ("realizations", "points")})


def segments(study: Stored, places: Sequence[float], most: int | None = None) -> Made:
    """Of the first spell; with `most`, so many of them and their trends."""
    chain = _Chain(study, places)
    rows = chain.spell[:most]
    times = chain.excerpt.times[rows]
    count = len(chain.columns)
    figure, axes = panels(count, 1, 0.8 + count, wide=not most, sharex=True)
    for axis, (column, style) in zip(axes, chain.sensors(), strict=True):
        for edge in (times[1:, 0] + times[:-1, -1]) / 2:
            axis.axvline(edge, color=MUTED, lw=0.5, label="" if most else "Ends of segments")
        axis.plot(times.ravel(), chain.excerpt.readings[rows.ravel(), column], ".-", **style)
        if most:
            trends = chain.series("trends", column)[: len(rows)]
            axis.plot(times.T, trends.T, ":", color=DATA, label="Linear trend")
    axes[-1].set_xlabel(chain.time_label)
    figure.supylabel(f"Temperature ({chain.units})", size="medium")
    legend_above(figure, *axes)
    return Made(figure)


def records(study: Stored, places: Sequence[float]) -> Made:
    """The first realization of each."""
    chain, files = _Chain(study, places), study.columns("origins")["file"]
    column, style = next(chain.sensors())
    series, times = chain.series("realizations", column), chain.excerpt.times[chain.spell[0]]
    figure, (axis,) = panels(wide=False)
    for row, marker in zip(np.sort(np.unique(files, return_index=True)[1]), "os^vD", strict=False):
        axis.plot(times - times[0], series[row], marker=marker, label=plain(Path(files[row]).stem))
    axis.set(
        xlabel=f"Time in the segment ({chain.excerpt.time_unit})",
        ylabel=f"Fluctuation / trend at {style['label']}",
    )
    legend_above(figure, axis)
    return Made(figure)


def fluctuations(
    study: Stored, places: Sequence[float], scale: Literal["readings", "trend"]
) -> Made:
    normalized = scale == "trend"
    chain = _Chain(study, places)
    figure, (axis,) = panels()
    for column, style in chain.sensors():
        trends = chain.series("trends", column)[: len(chain.spell)]
        values = chain.excerpt.readings[chain.spell, column] - trends
        values = chain.series("realizations", column)[: len(trends)] if normalized else values
        axis.plot(chain.excerpt.times[chain.spell].ravel(), values.ravel(), ".-", **style)
    label = "Fluctuation / trend" if normalized else f"Fluctuation ({chain.units})"
    axis.set(xlabel=chain.time_label, ylabel=label)
    legend_above(figure, axis)
    return Made(figure)
