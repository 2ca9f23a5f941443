"""What a field study found, gathered from its tables, and the checks on it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.field.methods.ensemble import data_share
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.field.preprocess import LEFT_OVER, MISSING, REASONS
from stochflow.field.results import read_ensemble, read_moments, read_recipe
from stochflow.numerics.arrays import ratio
from stochflow.runtime import tables
from stochflow.runtime.report import Check

ERROR_NAMES = {
    "mean": "Mean",
    "covariance": "Covariance",
    "rank_correlation": "Rank correlation",
    "marginal_densities": "Marginal densities",
}
ADVICE = {
    "mean": "Raise `draws`.",
    "covariance": "Keep more `modes`, or use `density: mixture`, which matches the covariance.",
    "rank_correlation": "`density: marginals` matches it best, at some cost in covariance.",
    "marginal_densities": (
        "Single points' distributions differ in shape from the data's; see their figure below. "
        "`density: marginals` matches them best, at some cost in covariance."
    ),
}
ADVICE_FOR_CHOSEN = {
    ("mixture", "covariance"): "Keep more `modes`, or raise `draws`: heavy tails make it noisy.",
    ("marginals", "covariance"): "`density: mixture` matches it, at some cost in the marginals.",
    ("marginals", "rank_correlation"): (
        "Raise `draws`. Tied readings, or a copula that needed repair, leave an error that stays."
    ),
    ("marginals", "marginal_densities"): (
        "A polynomial cannot follow sharp peaks or tied readings; see their figure below. Raise "
        "`order`, try `basis: legendre`, and leave `bins` unset."
    ),
}
MOST_LISTED = 50


def gather(inputs: Mapping[str, Path]) -> dict[str, Any]:
    data, recipe = tables.read_notes(inputs["realizations"]), read_recipe(inputs["comparison"])
    reduction = tables.read_object(inputs["reduction"], KarhunenLoeve)
    excluded, origins = tables.read_rows(inputs["excluded"]), tables.read_columns(inputs["origins"])
    validation = tables.read_notes(inputs["validation"])
    left_out: Counter[str] = Counter()
    for run in excluded:
        left_out[run["reason"]] += run["rows"]
    missing = Counter(
        name for run in excluded if run["reason"] == "missing value" for name in run["sensors"]
    )
    std, lower, upper = read_moments(inputs["moments"])["std"]
    findings = {
        "inputs": data["inputs"],
        "data": {
            "rows": data["rows"],
            "realizations": len(origins["start"]),
            "points": len(reduction.mean),
            "sensors": data["sensors"],
            "ignored_columns": data["ignored"],
            "rows_left_out": dict(left_out),
            "most_often_missing": dict(missing.most_common(3)),
            "glitches": [run for run in excluded if run["reason"] == "glitch"][:MOST_LISTED],
            "largest_realization": origins["start"][validation.pop("largest_realization")],
        },
        "reduction": {
            "modes": reduction.count,
            "variance": reduction.spectrum[: reduction.count].sum() / reduction.total_variance,
            "standardized": bool(np.any(reduction.scale != 1)),
        },
        "model": {
            "label": recipe.label,
            **asdict(recipe),
            **tables.read_notes(inputs["density"])["findings"],
        },
        "comparison": tables.read_rows(inputs["comparison"]),
        "intervals": tables.read_notes(inputs["moments"])
        | {
            "median_std_bounds": [
                float(np.median(end[std > 0] / std[std > 0])) for end in (lower, upper)
            ]
        },
        "validation": validation | {"errors": tables.read_rows(inputs["validation"])},
    }
    if "cross_checks" in inputs:
        findings["cross_checks"] = tables.read_rows(inputs["cross_checks"])
    if "ensemble" in inputs:
        findings["ensemble"] = _ensemble_shares(inputs["ensemble"], reduction)
    if "interpolated_samples" in inputs:
        findings["interpolation"] = tables.read_notes(inputs["interpolated_samples"])
    return findings


def _ensemble_shares(path: Path, reduction: KarhunenLoeve) -> dict[str, float]:
    values, replicates = read_ensemble(path)
    varies = reduction.vectors.any(axis=0)
    level = np.sqrt(np.mean(ratio(values - reduction.mean, reduction.scale) ** 2, axis=1))
    return {
        "median_point": float(np.median(data_share(values[:, varies], replicates))),
        "rms_deviation": float(data_share(level, replicates)),
    }


def checks(findings: Mapping[str, Any]) -> list[Check]:
    data, validation, intervals = findings["data"], findings["validation"], findings["intervals"]
    density = findings["model"]["density"]
    result = [
        Check(
            f"{ERROR_NAMES[row['statistic']]}: error of the samples",
            row["error"],
            row["limit"],
            ADVICE_FOR_CHOSEN.get((density, row["statistic"]), ADVICE[row["statistic"]]),
            "%",
        )
        for row in validation["errors"]
    ]
    result += [
        Check(
            "Standard deviation: worst point's error",
            validation["worst_std_error"],
            10,
            "Raise `draws` or `point_variance`, or remove `modes`.",
            "%",
        ),
        Check(
            "Variance held by one realization",
            100 * validation["largest_share"],
            min(25 + 400 / data["realizations"], 80),
            f"Look at the one that starts at {data['largest_realization']}: it may be faulty.",
            "%",
        ),
    ]
    lost = sum(data["rows_left_out"].get(REASONS[fate], 0) for fate in (LEFT_OVER, MISSING))
    result += [
        Check(
            "Rows lost to missing values and gaps",
            100 * lost / data["rows"],
            50,
            "What is left may not be typical. Lower `segment`, or leave out sensors with "
            "`columns`.",
            "%",
        ),
        Check(
            "Memory of the record, in resampled blocks",
            (intervals["memory"] - 1) / intervals["block_length"],
            1,
            "The intervals are too narrow, because the record drifts. Use `detrend`, a longer "
            "record and `intervals: bootstrap`; if the rows' order means nothing, shuffle them.",
        ),
    ]
    (chosen,) = (row for row in findings["comparison"] if row["chosen"])
    if chosen["score"] is not None:
        result += [
            Check(
                "Novelty: samples are not replays",
                chosen["novelty"],
                0.8,
                "The data are few or drift; add records, detrend, or lower `components`.",
                at_least=True,
            ),
            Check(
                "Held-out values outside the model's central 99%",
                100 * chosen["outside"],
                2.5 + 300 / data["realizations"],
                "Extremes will be underestimated; add records, or predict from `ensemble: true`.",
                "%",
            ),
        ]
    if intervals["failures"]:
        share = 100 * intervals["failures"] / (intervals["failures"] + intervals["replicates"])
        result.append(
            Check(
                "Resamples that could not be fitted",
                share,
                5,
                "The intervals may be too narrow; use `density: auto`.",
                "%",
            )
        )
    advice = (
        "The density is hard to integrate or to sample; lower `moments` or use `density: auto`."
    )
    return result + [Check(**row, advice=advice) for row in findings.get("cross_checks", [])]
