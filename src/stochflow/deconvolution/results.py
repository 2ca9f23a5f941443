"""A deconvolution study's stored tables, and its population as a Python object."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.estimate import Estimate
from stochflow.deconvolution.methods.population import Population, Strata
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.methods.statistics import STATISTICS
from stochflow.deconvolution.units import HOURS, estimate_units
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime import tables
from stochflow.runtime.columns import Columns, floats, grouped, stacked


def write_pairs(path: Path, pairs: Sequence[Pair], held_out: Sequence[str]) -> None:
    groups = [
        {
            "episode": pair.name,
            "stratum": pair.stratum,
            "held_out": pair.name in held_out,
            "side": side,
            "time": own.times,
            "value": own.values,
        }
        for pair in pairs
        for side, own in (("input", pair.inputs), ("output", pair.outputs))
    ]
    labels = {"episode": str, "stratum": str, "held_out": bool, "side": str}
    tables.write_table(path, stacked(groups, labels | floats("time", "value")))


def read_pairs(path: Path) -> list[Pair]:
    """Those that are not held out."""

    def pair(name: str, rows: Columns) -> Pair:
        both = Series(rows["time"], rows["value"])
        return Pair(
            name, both[rows["side"] == "input"], both[rows["side"] == "output"], rows["stratum"][0]
        )

    episodes = grouped(tables.read_columns(path), "episode")
    return [pair(name, rows) for name, rows in episodes.items() if not rows["held_out"][0]]


READINGS = {
    "record": str,
    "episode": str,
    "stratum": str,
    "time": float,
    "timestamp": "M8[ms]",
    "output": float,
    "baseline": float,
    "state": str,
}


@dataclass(frozen=True)
class Episode:
    name: str
    record: str
    stratum: str
    outputs: Series
    """Above the baseline, on the episode's clock."""
    baseline: Array
    start: np.datetime64
    """Time zero, or NaT where the times were plain numbers."""
    offset: float
    """Time zero on the record's clock."""


def read_episodes(path: Path) -> list[Episode]:
    def episode(name: str, rows: Columns) -> Episode:
        used, start = rows["state"] == "used", rows["timestamp"][0]
        offset = 0.0 if np.isnat(start) else rows["time"][0]
        outputs = Series(rows["time"] - offset, rows["output"] - rows["baseline"])[used]
        return Episode(
            name,
            rows["record"][0],
            rows["stratum"][0],
            outputs,
            rows["baseline"][used],
            start,
            offset,
        )

    return [episode(*item) for item in grouped(tables.read_columns(path), "episode").items()]


def timestamps(start: np.datetime64, hours: Array) -> Array:
    return np.asarray(start + np.rint(3_600_000 * hours).astype("m8[ms]"))


def _curve_rows(episode: Episode, estimate: Estimate, hour: float) -> Columns:
    columns = dict(zip(("mean", "lower", "upper"), estimate.curve, strict=True))
    baseline = np.interp(estimate.times, episode.outputs.times, episode.baseline)
    columns |= {"time": estimate.times, "output": estimate.output + baseline}
    return columns | {"timestamp": timestamps(episode.start, hour * estimate.times)}


def _statistic_rows(estimate: Estimate) -> Columns:
    columns = dict(zip(("estimate", "lower", "upper"), estimate.statistics, strict=True))
    return {"statistic": STATISTICS, **columns}


def _episode_row(episode: Episode, estimate: Estimate) -> Columns:
    times = episode.outputs.times
    row = {"first": times[0], "last": times[-1], "longest_gap": np.diff(times).max()}
    row |= {"usual_share": estimate.usual_share, "reason": estimate.unexplained}
    return vars(episode) | row | {"readings": len(times)}


def write_estimates(
    paths: Mapping[str, Path],
    found: Sequence[tuple[Episode, Estimate, str]],
    units: tables.Units,
    parameters: Sequence[str],
) -> None:
    """Each episode comes with its status."""
    hour, unit_of = HOURS[units["time"] or "h"], estimate_units(units)

    def write(table: str, rows: Callable[[Episode, Estimate], Columns], kinds: Columns) -> None:
        groups = [
            rows(episode, estimate) | {"episode": episode.name, "status": status}
            for episode, estimate, status in found
        ]
        tables.write_table(
            paths[table], stacked(groups, {"episode": str, **kinds, "status": str}), unit_of=unit_of
        )

    curves = floats("time", "mean", "lower", "upper", "output") | {"timestamp": "M8[ms]"}
    write("estimates", partial(_curve_rows, hour=hour), curves)
    statistics = {"statistic": str} | floats("estimate", "lower", "upper")
    write("statistics", lambda _, estimate: _statistic_rows(estimate), statistics)
    names = [*parameters, "share", "input"]
    write("peaks", lambda _, own: dict(zip(names, own.by_sensor.T, strict=True)), floats(*names))
    labels = {"record": str, "stratum": str, "start": "M8[ms]", "readings": int, "reason": str}
    numbers = floats("offset", "first", "last", "longest_gap", "usual_share")
    write("episodes", _episode_row, labels | numbers)


def load(folder: str | Path, stratum: str = "") -> Population:
    """The population of a finished study, from its folder in the results."""
    path = Path(folder).expanduser() / "model.parquet"
    if not path.is_file():
        raise InputError(f"{folder} holds no model.parquet; give the folder of a finished study")
    return tables.read_object(path, Strata).populations[stratum]
