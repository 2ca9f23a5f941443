"""From records to realizations, with an account of everything that was left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.field.excerpt import Excerpt, take_excerpt
from stochflow.field.methods import segments
from stochflow.field.methods.glitches import find_glitches
from stochflow.field.records import Record, read_records
from stochflow.field.settings import MOST_POINTS, Preprocessing
from stochflow.numerics.arrays import Array, ratio

FEWEST_REALIZATIONS = 6
MOST_OF_THE_SHORTER_SIDE = 10_000
SECONDS = {"days": 86_400, "h": 3600, "min": 60, "s": 1}

USED, LEFT_OVER, ACTIVE, GLITCH, MISSING, OUTSIDE, NO_TIME = range(7)
REASONS = {
    LEFT_OVER: "too few unbroken rows for a segment",
    ACTIVE: "not in a calm spell",
    GLITCH: "glitch",
    MISSING: "missing value",
    OUTSIDE: "outside the windows",
    NO_TIME: "no time",
}


@dataclass(frozen=True)
class Realizations:
    sensors: list[str]
    segment: int
    values: Array
    trends: Array | None
    origins: dict[str, list[str]]
    """Each realization's file, and where in it it starts."""
    excluded: list[dict[str, Any]]
    """Runs of rows that were left out."""
    ignored: dict[str, str]
    rows: int
    unit: str | None
    excerpt: Excerpt
    """Of the first record that gives a realization."""

    @property
    def points(self) -> list[str]:
        return point_names(self.sensors, self.segment)


def point_names(sensors: Sequence[str], segment: int) -> list[str]:
    if segment == 1:
        return list(sensors)
    return [f"{sensor}@{step}" for sensor in sensors for step in range(segment)]


@dataclass(frozen=True)
class _Cut:
    """A record with each row's fate, and the rows of its segments."""

    record: Record
    fates: Array
    faulty: Array
    segments: Array

    def series(self) -> Array:
        """Shape (segments, sensors, steps)."""
        return np.ascontiguousarray(self.record.readings[self.segments].swapaxes(1, 2))

    def excerpt(self) -> Excerpt:
        record, unit, times = self.record, "rows", self.record.times
        if record.clock:
            unit = "as in the file"
        if record.clock and record.clock.has_dates:
            unit = next((name for name, size in SECONDS.items() if size <= record.step), "s")
            times = times / SECONDS[unit]
        return take_excerpt(times, unit, record.readings, self.segments)

    def without(self, dropped: Array) -> "_Cut":
        fates = self.fates.copy()
        fates[self.segments[dropped]] = ACTIVE
        return _Cut(self.record, fates, self.faulty, self.segments[~dropped])

    def excluded(self) -> Iterator[dict[str, Any]]:
        edges = np.flatnonzero(np.diff(self.fates, prepend=-1, append=-1))
        for start, stop in pairwise(edges.tolist()):
            if (fate := self.fates[start]) != USED:
                sensors = np.flatnonzero(
                    self.faulty[start:stop].any(axis=0) & (fate in (GLITCH, MISSING))
                )
                yield {
                    "file": str(self.record.table.path),
                    "first": self.record.place(start),
                    "last": self.record.place(stop - 1),
                    "rows": int(stop - start),
                    "reason": REASONS[fate],
                    "sensors": [self.record.sensors[sensor] for sensor in sensors],
                }


def preprocess(paths: Sequence[Path], settings: Preprocessing) -> Realizations:
    return cut_records(read_records(paths, settings), settings)


def cut_records(records: Sequence[Record], settings: Preprocessing) -> Realizations:
    first = records[0]
    cuts = [_cut(record, settings) for record in records]
    _check_count(cuts, settings)
    if settings.quiescent:
        cuts = _calm(cuts)
        _check_count(cuts, settings)

    series = np.concatenate([cut.series() for cut in cuts])
    origins = {
        "file": [str(cut.record.table.path) for cut in cuts for _ in cut.segments],
        "start": [cut.record.place(row) for cut in cuts for row in cut.segments[:, 0]],
    }
    trends, values = _detrended(series, settings, first.sensors, origins)
    if not np.ptp(values, axis=0).any():
        raise InputError(
            f"{first.table.path}: no point varies between realizations; check `columns` and "
            "`detrend`"
        )
    excluded = [run for cut in cuts for run in cut.excluded()]
    rows = sum(len(record.readings) for record in records)
    ignored = {name: why for record in records for name, why in record.ignored.items()}
    return Realizations(
        first.sensors,
        settings.segment,
        values,
        trends,
        origins,
        excluded,
        ignored,
        rows,
        settings.units or first.unit,
        next(cut for cut in cuts if len(cut.segments)).excerpt(),
    )


def _cut(record: Record, settings: Preprocessing) -> _Cut:
    fates, faulty = np.full(len(record.readings), LEFT_OVER), np.isnan(record.readings)
    missing = faulty.any(axis=1)
    if settings.glitches == "drop" and (record.clock or settings.segment > 1):
        glitches = find_glitches(record.readings)
        faulty |= glitches
        fates[glitches.any(axis=1)] = GLITCH
    fates[missing & (fates != GLITCH)] = MISSING
    if record.clock:
        fates[~replace(record.clock, values=record.times).within(settings.windows)] = OUTSIDE
    fates[np.isnan(record.times)] = NO_TIME
    rows = segments.segment_rows(record.times, fates == LEFT_OVER, settings.segment)
    fates[rows] = USED
    return _Cut(record, fates, faulty, rows)


def _calm(cuts: list[_Cut]) -> list[_Cut]:
    calm = segments.quiescent(np.concatenate([cut.series() for cut in cuts]))
    pieces = np.split(calm, np.cumsum([len(cut.segments) for cut in cuts])[:-1])
    return [cut.without(~piece) for cut, piece in zip(cuts, pieces, strict=True)]


def _check_count(cuts: list[_Cut], settings: Preprocessing) -> None:
    count, record = sum(len(cut.segments) for cut in cuts), cuts[0].record
    points = len(record.sensors) * settings.segment
    if count < FEWEST_REALIZATIONS:
        fates = np.bincount(np.concatenate([cut.fates for cut in cuts]), minlength=NO_TIME + 1)
        remedy = "add rows or lower `segment`" if settings.segment > 1 else "add rows"
        if settings.segment > 1 and segments.breaks(record.times).sum() > max(
            len(record.times) / 10, 3
        ):
            remedy = (
                "the times are unevenly spaced, so resample them to one step or lower `segment`"
            )
        elif fates[OUTSIDE]:
            remedy = "widen `windows`"
        elif fates[ACTIVE]:
            remedy = "remove `quiescent`"
        elif fates[MISSING]:
            worst = record.sensors[np.argmax(sum(cut.faulty.sum(axis=0) for cut in cuts))]
            remedy += f", or use `columns` to leave out '{worst}', which misses most values"
        raise InputError(
            f"{record.table.path}: too few rows, as {fates.sum():,} give {count} complete "
            f"realizations and {FEWEST_REALIZATIONS} are needed; {remedy}"
        )
    if points > MOST_POINTS or min(points, count) > MOST_OF_THE_SHORTER_SIDE:
        raise InputError(
            f"{record.table.path}: {count:,} realizations of {points:,} points are past the limit "
            f"of {MOST_POINTS:,} points, or of {MOST_OF_THE_SHORTER_SIDE:,} of both; lower "
            "`segment` or choose fewer `columns`"
        )


def _detrended(
    series: Array, settings: Preprocessing, sensors: list[str], origins: dict[str, list[str]]
) -> tuple[Array | None, Array]:
    count = len(series)
    if settings.detrend == "none":
        return None, series.reshape(count, -1)
    along_rows = settings.segment == 1
    if along_rows and len(sensors) <= 1 + (settings.detrend == "linear"):
        raise InputError(
            f"{origins['file'][0]}: without `segment`, `detrend` acts across the {len(sensors)} "
            "columns of each row and leaves nothing; add `time` and `segment`, or remove `detrend`"
        )
    trends, values = segments.split_trend(
        series.swapaxes(1, 2) if along_rows else series, settings.detrend
    )
    if settings.normalize:
        if (crossing := np.argwhere(segments.reaches_zero(trends, values))).size:
            realization, sensor = crossing[0]
            subject = "the row" if along_rows else f"column '{sensors[sensor]}'"
            raise InputError(
                f"{origins['file'][realization]}, {origins['start'][realization]}: the trend of "
                f"{subject} passes through or near zero, so `normalize` cannot divide by it; "
                "remove `normalize`, or use units in which the readings stay away from zero"
            )
        values = ratio(values, trends)
    return trends.reshape(count, -1), values.reshape(count, -1)
