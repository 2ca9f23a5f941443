"""What a propagation study found, from its tables, and the checks on it."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.propagation.methods.sparse_chaos import LARGEST_ERROR
from stochflow.propagation.results import Expansion
from stochflow.runtime import tables
from stochflow.runtime.columns import grouped
from stochflow.runtime.models.outputs import base_name
from stochflow.runtime.report import Check, finite_or_none

Findings = dict[str, Any]
MOST_SHOWN = 12
Statistics = dict[str, dict[str, Any]]


def read_statistics(path: Path) -> Statistics:
    """By output and statistic: the value, its error and its argument, each None if undefined."""
    found: Statistics = {}
    for row in tables.read_rows(path):
        numbers = finite_or_none({key: row[key] for key in ("value", "error", "argument")})
        found.setdefault(row["output"], {})[row["statistic"]] = numbers
    return found


def shown_outputs(statistics: Statistics) -> list[str]:
    """Every single output and every entry of a short one. Of a long one, the most uncertain entry
    and the likeliest to exceed each threshold."""
    entries: dict[str, list[str]] = {}
    for name in statistics:
        entries.setdefault(base_name(name), []).append(name)

    def telling(names: list[str]) -> list[str]:
        keys = ["std", *(key for key in statistics[names[0]] if key.startswith("exceedance"))]
        values = [
            [statistics[name].get(key, {}).get("value") or 0 for name in names] for key in keys
        ]
        spread, *chances = values
        places = [np.argmax(spread), *(np.argmax(each) for each in chances if max(each))]
        return [names[k] for k in dict.fromkeys(places)]

    shown = (names if len(names) <= 4 else telling(names) for names in entries.values())
    return [name for names in shown for name in names][:MOST_SHOWN]


def titles(statistics: Statistics, axis: Mapping[str, list[float]]) -> dict[str, str]:
    """An entry is named by its row of the data's rising column, if there is one."""
    sizes, named = Counter(map(base_name, statistics)), {name: name for name in statistics}
    for column, places in axis.items():
        for stem in (stem for stem, size in sizes.items() if size == len(places) > 1):
            entries = (name for name in statistics if base_name(name) == stem)
            for name, place in zip(entries, places, strict=True):
                named[name] = f"{stem} at {column} = {place:.8g}"
    return named


def gather(paths: Mapping[str, Any]) -> Findings:
    notes, failures = tables.read_notes(paths["failures"]), tables.read_rows(paths["failures"])
    statistics = read_statistics(paths["statistics"])
    shown, named = shown_outputs(statistics), titles(statistics, notes["axis"])
    units = tables.read_units(paths["statistics"])
    return {
        "runs": notes["draws"],
        "outputs": len(statistics),
        "failed": len(failures),
        "causes": dict(Counter(row["cause"] for row in failures).most_common(MOST_SHOWN)),
        "first_failures": failures[:MOST_SHOWN],
        "statistics": {name: statistics[name] for name in shown},
        "titles": {name: named[name] for name in shown},
        "units": {name: units.get(base_name(name), "") for name in shown},
        **tables.read_notes(paths["statistics"]),
        "chaos": _chaos(paths, shown) if "chaos" in paths else None,
        "inputs": notes["inputs"],
    }


def _chaos(paths: Mapping[str, Path], shown: list[str]) -> Findings:
    expansion = tables.read_object(paths["chaos"], Expansion)
    chaos, indices = expansion.chaos, grouped(tables.read_columns(paths["sensitivity"]), "output")

    def described(name: str) -> Findings:
        place, own = expansion.outputs.index(name), indices[name]
        terms = chaos.terms[chaos.coefficients[:, place] != 0]
        order = [
            k for k in np.argsort(-own["total"], kind="stable") if np.isfinite(own["total"][k])
        ]
        return {
            "terms": len(terms),
            "degree": int(terms.sum(axis=1).max(initial=0)),
            "error": float(chaos.error[place]),
            "indices": [
                {key: own[key].tolist()[k] for key in ("parameter", "first", "total", "error")}
                for k in order
            ],
        }

    worst = int(np.maximum(chaos.error, chaos.sway).argmax())
    return {
        "runs": chaos.runs,
        "outputs": {name: described(name) for name in shown},
        "worst_output": expansion.outputs[worst],
        "worst_error": float(max(chaos.error[worst], chaos.sway[worst])),
    }


def checks(findings: Findings) -> list[Check]:
    finished = findings["runs"] - findings["failed"]
    first = next(iter(findings["statistics"].values()))
    chances = [each["argument"] for name, each in first.items() if name.startswith("quantile")]
    found = [
        Check(
            "Failed runs",
            findings["failed"],
            0,
            "Every figure holds only for parameters at which the model runs; see failures.parquet.",
        ),
        Check(
            "Runs beyond the outermost quantile",
            finished * min(min(chances), 1 - max(chances)),
            2,
            "That quantile and its error rest on the most extreme runs; raise `draws`.",
            at_least=True,
        ),
        Check(
            "Share of the variance in one run",
            100 * findings["largest_share"],
            max(20, 100 * min(25 / finished, 1)),
            f"'{findings['extreme_output']}' has heavy tails or a rare event, so its moments and "
            "their errors have not settled; rely on its quantiles, or raise `draws`.",
            "%",
        ),
    ]
    if chaos := findings["chaos"]:
        advice = (
            f"The chaos is in doubt for '{chaos['worst_output']}', and past {LARGEST_ERROR:.0%} "
            "it gives no Sobol indices. More `draws` help, unless the output jumps or is random "
            "itself, or runs fail."
        )
        found.append(
            Check("Variance that the chaos misses", 100 * chaos["worst_error"], 5, advice, "%")
        )
    return found
