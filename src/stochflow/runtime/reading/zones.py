"""Local times, whose clocks change twice a year."""

import numpy as np
import pandas as pd

from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.table import Table

ZONE_NAME = r" \(?([A-Z]{1,3}[DSEZ]T|[A-Z]ST|MES?Z)\)?$"
NAME_THE_ZONE = "set `time_zone`, as in `time_zone: Europe/Berlin`"


def without_zone_names(table: Table, name: str, text: "pd.Series[str]") -> "pd.Series[str]":
    """Names such as CST mean different offsets in different countries."""
    bare = text.str.replace(ZONE_NAME, "", regex=True)
    named = text[text.notna() & (text != bare)].str.extract(ZONE_NAME)[0]
    if named.nunique() > 1 and not table.format.time_zone:
        row = named.index[named.ne(named.iloc[0])][0]
        raise table.fault(name, row, f"follows a clock change; {NAME_THE_ZONE}")
    return bare


def to_utc(table: Table, name: str, local: Array, zone: str) -> Array:
    """The rows' order tells the two passes through an hour apart, after a clock is set back."""
    rows = np.flatnonzero(~np.isnan(local))
    if np.sign(np.diff(local[rows])).sum() < 0:
        rows = rows[::-1]
    moments = pd.to_datetime(np.floor(local[rows]), unit="s")
    summer, winter = (
        (moments.tz_localize(zone, np.full(len(rows), flag), "NaT").tz_convert(None) - moments)
        .total_seconds()
        .to_numpy()
        for flag in (True, False)
    )
    if np.isnan(summer).any():
        problem = f"does not exist in {zone}; remove `time_zone` if the clock never changes"
        raise table.fault(name, rows[np.isnan(summer).argmax()], problem)
    earlier, later = np.minimum(summer, winter), np.maximum(summer, winter)
    twice = np.flatnonzero(earlier != later)
    for hour in np.split(twice, np.flatnonzero(np.diff(twice) > 1) + 1):
        steps = np.diff(local[rows[hour]])
        turns = np.flatnonzero(steps < 0 if (steps < 0).any() else steps == 0)
        if len(turns):
            earlier[hour[turns[0] + 1 :]] = later[hour[turns[0] + 1 :]]
    utc = local.copy()
    utc[rows] += earlier
    return utc


def clock_set_back(local: Array) -> int | None:
    """The place where ordered times fall back by up to an hour, early on a Sunday."""
    steps = np.diff(local)
    steps *= -1 if np.nansum(np.sign(steps)) < 0 else 1
    for place in np.flatnonzero((steps < 0) & (steps >= -3600))[:2] + 1:
        moment = pd.Timestamp(local[place], unit="s")
        if moment.day_name() == "Sunday" and moment.hour < 4 and moment.month in (4, 10, 11):
            return int(place)
    return None
