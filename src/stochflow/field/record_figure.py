"""A time series as it was read, with the stretches that became realizations."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from stochflow.field.excerpt import Excerpt
from stochflow.runtime.style import plain


def draw_record(
    axis: Any,
    excerpt: Excerpt,
    sensors: Sequence[str],
    columns: Iterable[int],
    rows: slice = slice(None),
) -> None:
    times = excerpt.times[rows]
    for column in columns:
        label = plain(sensors[excerpt.sensors[column]], 20)
        axis.plot(times, excerpt.readings[rows, column], lw=0.5, label=label)
    ends = excerpt.times[np.array([spell[[0, -1]] for spell in excerpt.spells()])]
    spans = np.column_stack([ends[:, 0], np.ptp(ends, axis=1)])
    style = {"transform": axis.get_xaxis_transform(), "color": "0.88", "lw": 0, "zorder": 0}
    limits = axis.get_ylim()
    axis.broken_barh(spans, (0, 1), label="Used", **style)
    axis.set(xlim=(np.nanmin(times), np.nanmax(times)), ylim=limits)
    axis.set_xlabel(f"Time ({excerpt.time_unit})")
