"""The statistics of a table of runs, gathered a piece at a time."""

from collections.abc import Mapping
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from stochflow.errors import InputError
from stochflow.propagation.methods.sampling import groups
from stochflow.propagation.methods.statistics import Gauge, Tally, Total
from stochflow.propagation.results import Expansion, first_finished, read_runs
from stochflow.runtime import tables
from stochflow.runtime.models.outputs import base_name

PILOT_RUNS, VALUES_AT_ONCE = 100_000, 4_000_000
CURVE_POINTS = 201


def interval(level: float) -> tuple[float, float]:
    return round((1 - level) / 2, 12), round((1 + level) / 2, 12)


def _thresholds(wanted: Mapping[str, list[float]], outputs: list[str]) -> list[list[float]]:
    names = list(dict.fromkeys(map(base_name, outputs)))
    if unknown := set(wanted) - {"*", *outputs, *names}:
        raise InputError(
            f"`thresholds` names '{min(unknown)}', which is no output; choose from "
            f"{', '.join(names[:12])}"
        )
    return [
        sorted({each for key in ("*", base_name(name), name) for each in wanted.get(key, [])})
        for name in outputs
    ]


class Summary:
    def __init__(self, paths: Mapping[str, Path], settings: Mapping[str, Any]) -> None:
        notes, failed = read_runs(paths["failures"])
        self.paths, self.outputs, self.rows = (
            paths,
            notes["outputs"],
            tables.MatrixRows(paths["samples"]),
        )
        self.size = min(PILOT_RUNS, VALUES_AT_ONCE // len(self.rows.names))
        self.pieces = ceil(len(self.rows) / self.size)
        most_groups = min(max(100_000 // len(self.outputs), 32), 4096)
        self.edges = groups(notes["sampling"], len(self.rows), most_groups)
        pilots = first_finished(paths["samples"], self.size, failed)[:, -len(self.outputs) :].T
        probabilities = sorted({0.5, *interval(settings["level"]), *settings["quantiles"]})
        self.totals = [
            Total(Gauge.of(pilot, probabilities, thresholds), len(self.edges) - 1)
            for pilot, thresholds in zip(
                pilots, _thresholds(settings["thresholds"], self.outputs), strict=True
            )
        ]

    def tally(self, piece: int) -> list[Tally]:
        start = piece * self.size
        rows = self.rows.between(start, min(start + self.size, len(self.rows)))
        columns = zip(
            self.totals, np.ascontiguousarray(rows[:, -len(self.outputs) :].T), strict=True
        )
        return [total.gauge.tally(values, start, self.edges) for total, values in columns]

    def add(self, tallies: list[Tally]) -> None:
        for total, tally in zip(self.totals, tallies, strict=True):
            total.add(tally)

    def write(self, paths: Mapping[str, Path]) -> None:
        totals = dict(zip(self.outputs, self.totals, strict=True))
        by_chaos = (
            tables.read_object(self.paths["chaos"], Expansion).estimates()
            if "chaos" in self.paths
            else {}
        )
        rows = [
            (name, each)
            for name, total in totals.items()
            for each in [*total.estimates(), *by_chaos.get(name, [])]
        ]
        columns = {key: [getattr(each, key) for _, each in rows] for key in vars(rows[0][1])}
        shares = {name: total.largest_share for name, total in totals.items()}
        units = tables.read_units(self.paths["samples"])
        extreme = max(shares, key=shares.__getitem__)
        notes = {"extreme_output": extreme, "largest_share": shares[extreme]}
        tables.write_table(
            paths["statistics"],
            {"output": [name for name, _ in rows]} | columns,
            unit_of=units,
            **notes,
        )

        reach = np.log(2 * self.totals[0].runs)
        chances = special.expit(np.linspace(-reach, reach, CURVE_POINTS))
        curves = {
            "output": np.repeat(self.outputs, CURVE_POINTS),
            "probability": np.tile(chances, len(totals)),
            "value": np.concatenate([total.quantile(chances) for total in self.totals]),
        }
        tables.write_table(paths["distributions"], curves, unit_of=units)
