"""Tables 7.3 to 7.17: a statistic of each episode, measured and estimated."""

from typing import Any

import numpy as np

from stochflow.deconvolution.methods.statistics import STATISTICS, statistics
from stochflow.papers.exhibit import Made, Stored
from stochflow.papers.sirlanci.drinking import Drinking, episodes_of, unit

UNITS = dict(zip(STATISTICS, ["{}", "h", "{} × h", "{} per h", "{} per h"], strict=True))


def _measured(episode: Drinking, statistic: str) -> float:
    """Of straight lines between the breath readings."""
    breath = episode.breath
    minutes = np.arange(breath.times[0], breath.times[-1] + 1 / 120, 1 / 60)
    curve = np.interp(minutes, breath.times, breath.values)
    return float(statistics(minutes, curve[None])[0, STATISTICS.index(statistic)])


def table(*studies: Stored, statistic: str) -> Made:
    episodes = episodes_of(studies[0])
    measured = np.array([_measured(each, statistic) for each in episodes])
    starts = np.array([each.start for each in episodes]) * (statistic == "peak_time")
    columns: dict[str, Any] = {
        "episode": [each.label for each in episodes],
        f"measured ({UNITS[statistic].format(unit(studies[0]))})": measured,
    }
    values: dict[str, float] = {}
    for study in studies:
        name = "stratified" if study.settings["strata"] else "total"
        stored = study.columns("statistics")
        estimate, lower, upper = (
            stored[key][stored["statistic"] == statistic] - starts
            for key in ("estimate", "lower", "upper")
        )
        columns |= {f"{name}: estimate": estimate, f"{name}: from": lower, f"{name}: to": upper}
        values |= {
            f"{name}: bands that hold it": np.sum((lower <= measured) & (measured <= upper)),
            f"{name}: median error (%)": 100 * np.nanmedian(np.abs(estimate / measured - 1)),
        }
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return Made(rows, values)
