"""The tables of a design study."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np

from stochflow.design.methods.ranking import Ranking
from stochflow.numerics.arrays import Array
from stochflow.runtime.tables import Units, read_columns, read_notes, write_table

ROUNDING = 1e-9


def write_ranking(
    paths: Mapping[str, Path],
    ranking: Ranking,
    components: Sequence[str],
    units: Units,
    **notes: Any,
) -> None:
    ranked, steps = ranking.ranked, ranking.steps
    designs = {
        "sensors": [list(design) for design in ranked.designs],
        "utility": ranked.values,
        "error": ranked.errors,
        "margin_error": ranked.margin_errors,
        "draws": ranked.draws,
    }
    searched = {"search": ranking.search, "tried": ranking.tried, "sound": ranking.sound}
    write_table(paths["designs"], designs, **searched, **notes)
    gains = {
        "count": np.arange(len(steps.values)),
        "sensor": [None, *ranking.order],
        "utility": steps.values,
        "error": steps.errors,
    }
    write_table(paths["gains"], gains)
    prior, posterior = np.sqrt(steps.variances[[0, -1]])
    write_table(
        paths["components"],
        {"component": list(components), "prior_std": prior, "posterior_std": posterior},
        unit_of=units,
    )


def write_candidates(path: Path, data: Mapping[str, Array], noise: Array, signals: Array) -> None:
    """With the first two of the model's columns that vary, as the places in figures."""
    varying = [name for name, values in data.items() if np.ptp(values)][:2]
    places = {f"place_{k}": data[name] for k, name in enumerate(varying, 1)}
    columns = {"candidate": np.arange(len(noise)), "noise": noise, "signal_to_noise": signals}
    write_table(path, columns | places, places=varying)


def place_names(path: Path) -> list[str]:
    """Each candidate's place in words, or nothing if the model reads no column that varies."""
    table, names = read_columns(path), read_notes(path)["places"]
    return [
        ", ".join(f"{name} = {table[f'place_{k}'][row]:g}" for k, name in enumerate(names, 1))
        for row in table["candidate"]
    ]


def reach(level: float) -> float:
    """Half an interval's width, in standard errors."""
    return NormalDist().inv_cdf((1 + level) / 2)


def ties(designs: Mapping[str, Array], level: float) -> Array:
    """Which designs cannot be told from the best, itself included."""
    utilities = designs["utility"]
    allowed = reach(level) * designs["margin_error"] + ROUNDING * utilities[0]
    return np.asarray(utilities - utilities[0] <= allowed)
