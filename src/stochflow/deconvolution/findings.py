"""What a deconvolution study found, as plain values for summary.json, and its checks."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.deconvolution.methods.bouts import HALF_FALL, PEAK, RISE
from stochflow.deconvolution.methods.episodes import SUSPECT_BASELINE
from stochflow.deconvolution.methods.pooled_strata import PooledStrata
from stochflow.deconvolution.methods.population import Strata
from stochflow.runtime import tables
from stochflow.runtime.columns import grouped
from stochflow.runtime.report import Check

Findings = Mapping[str, Any]
MOST_LISTED = 100


def gather(inputs: Mapping[str, Path]) -> dict[str, Any]:
    notes, population = (
        tables.read_notes(inputs["readings"]),
        tables.read_object(inputs["model"], Strata).overall,
    )
    readings, members = (tables.read_columns(inputs[name]) for name in ("readings", "parameters"))
    episodes = tables.read_rows(inputs["episodes"])
    bouts = {"peak": PEAK, "rise": RISE, "half_fall": HALF_FALL}
    return {
        "inputs": notes["inputs"],
        "units": notes["units"],
        "records": len(set(readings["record"])),
        "readings": dict(Counter(readings["state"])),
        "below_baseline": int(
            np.sum((readings["output"] < readings["baseline"]) & (readings["state"] == "used"))
        ),
        "baseline_shift": float(
            np.abs(readings["baseline"] - population.baseline).max() / population.height
        ),
        "statuses": dict(Counter(row["status"] for row in episodes)),
        "episodes": _episodes(episodes[:MOST_LISTED], inputs["statistics"]),
        "population": {
            "step": population.step,
            "rests": population.rests,
            "parameters": tables.read_rows(inputs["population"]),
            "noise": asdict(population.adapted(notes["least_noise"]).noise),
            "baseline": population.baseline,
            "input_prior": {
                name: {
                    "median": float(np.exp(population.bouts.mean[k])),
                    "log_spread": float(population.bouts.stds[k]),
                }
                for name, k in bouts.items()
            },
        },
        "training": {
            "episodes": len(members["episode"]),
            "outliers": members["episode"][members["outlier"]].tolist(),
            "misfit": float(np.median(members["misfit"])) if len(members["misfit"]) else None,
        },
        "pooled": _pooled(tables.read_object(inputs["pooled"], PooledStrata))
        if "pooled" in inputs
        else None,
        "convergence": tables.read_rows(inputs["convergence"]) if "convergence" in inputs else [],
        "validation": _validation(inputs["validation"]) if "validation" in inputs else [],
    }


def _episodes(rows: list[dict[str, Any]], path: Path) -> list[dict[str, Any]]:
    found = {
        row["episode"]: {key: row[key] for key in ("episode", "status", "reason", "longest_gap")}
        | {"start": row["start"] and f"{row['start']:%Y-%m-%d %H:%M}"}
        for row in rows
    }
    for row in tables.read_rows(path)[: 5 * len(rows)]:
        values = [row[key] for key in ("estimate", "lower", "upper")]
        found[row["episode"]][row["statistic"]] = values if np.isfinite(values).all() else None
    return list(found.values())


def _pooled(pooled: PooledStrata) -> dict[str, Any]:
    found = {
        name: {
            "stratum": name,
            "family": pooled.scheme.family,
            "parameters": dict(zip(pooled.scheme.names, own.values.tolist(), strict=True)),
            "weights": own.weights.tolist(),
        }
        for name, own in pooled.populations.items()
    }
    return found.pop("") | {"strata": found}


def _validation(path: Path) -> list[dict[str, Any]]:
    return [
        {
            "method": method,
            "statistic": name,
            "episodes": len(own["error"]),
            "error": float(own["error"].mean()),
            "coverage": float(own["covered"].mean()),
        }
        for name, rows in grouped(tables.read_columns(path), "statistic").items()
        for method, own in grouped(rows, "method").items()
    ]


def checks(findings: Findings, settings: Mapping[str, Any]) -> list[Check]:
    statuses, readings, training = findings["statuses"], findings["readings"], findings["training"]
    left_out = 100 * (1 - readings.get("used", 0) / sum(readings.values()))
    cut = (
        statuses.get("unfinished", 0) + statuses.get("started earlier", 0) + statuses.get("gap", 0)
    )
    found = [
        Check(
            "Episodes that the population cannot explain",
            statuses.get("unexplained", 0),
            0,
            "They are marked in the tables; do not rely on their numbers.",
        ),
        Check(
            "Episodes cut by a gap, or by the record's start or end",
            cut,
            0,
            "Part of their input was not recorded.",
        ),
        Check(
            "Readings left out",
            left_out,
            25,
            "See the records' figure, and `worn_above` and `spikes`.",
            "%",
        ),
    ]
    if settings["baseline"] is None and not settings["distance"]:
        advice = "A long flat signal was taken for the baseline; if it is not, set `baseline`."
        name, shift = "Baseline's shift, as a share of a usual peak", findings["baseline_shift"]
        found.append(Check(name, 100 * shift, 100 * SUSPECT_BASELINE, advice, "%"))
    if training["episodes"]:
        advice = "The model does not follow the training outputs; check `model` and the clocks."
        found.append(
            Check("Typical misfit of a training episode", 100 * training["misfit"], 30, advice, "%")
        )
    for row in findings["validation"]:
        if row["method"] == settings["method"] and row["statistic"] != "curve":
            level, name = (
                settings["level"],
                row["statistic"].replace("peak_time", "time of the peak"),
            )
            least = max(level - 2.5 * np.sqrt(level * (1 - level) / row["episodes"]), 1e-3)
            advice = "The intervals are too narrow for these data."
            found.append(
                Check(
                    f"Held-out coverage of the {name}",
                    100 * row["coverage"],
                    float(100 * least),
                    advice,
                    "%",
                    at_least=True,
                )
            )
    return found
