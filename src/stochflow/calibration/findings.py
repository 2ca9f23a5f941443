"""What a calibration study found, for summary.json, and the checks on it."""

from collections.abc import Mapping
from math import sqrt
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.calibration.methods.edges import LEAST_TAIL, MOST_PILE
from stochflow.calibration.methods.problem import least_effective
from stochflow.calibration.results import series_of
from stochflow.numerics.arrays import Array
from stochflow.runtime.columns import Columns
from stochflow.runtime.report import Check, finite_or_none
from stochflow.runtime.tables import read_columns, read_notes, read_rows, read_units

Findings = dict[str, Any]
Settings = Mapping[str, Any]
NEGLIGIBLE_NOISE, MOST_PILED = 1e-6, 5


@np.errstate(all="ignore")
def _agreement(predictions: Columns, role: str, output: str) -> dict[str, Any]:
    rows = (predictions["role"] == role) & (predictions["output"] == output)
    observed, median, lower, upper = (
        predictions[name][rows] for name in ("observed", "median", "lower", "upper")
    )
    error = np.sqrt(np.mean((observed - median) ** 2))
    return finite_or_none(
        {
            "output": output,
            "role": role,
            "readings": len(observed),
            "error": float(error),
            "efficiency": float(1 - (error / observed.std()) ** 2) if np.ptp(observed) else None,
            "coverage": float(np.mean((lower <= observed) & (observed <= upper))),
        }
    )


def _residuals(predictions: Columns) -> dict[str, float]:
    series = [own["residual"][own["role"] == "fitted"] for own in series_of(predictions).values()]
    count, size = sum(map(len, series)), max(np.abs(each).max(initial=1e-300) for each in series)
    series = [each / size for each in series]
    squares = sum(each @ each for each in series)
    lagged = sum(each[1:] @ each[:-1] for each in series)
    return {
        "count": count,
        "size": float(size * sqrt(squares / count)),
        "correlation": float(lagged / squares) if squares else 0.0,
    }


def unevenness(predictions: Columns) -> float:
    """The rank correlation of the residuals' size with the fitted value, within each series."""
    ranks = [
        [
            _centred_ranks(np.abs(own[name][own["role"] == "fitted"]))
            for name in ("residual", "best")
        ]
        for own in series_of(predictions).values()
    ]
    sizes, values = np.hstack(ranks)
    return float(sizes @ values / (np.linalg.norm(sizes) * np.linalg.norm(values) or 1))


def _centred_ranks(values: Array) -> Array:
    ordered = np.sort(values)
    below, up_to = (np.searchsorted(ordered, values, side) for side in ("left", "right"))
    return np.asarray((below + up_to) / max(len(values), 1) - 1)


def gather(tables: Mapping[str, Path]) -> Findings:
    notes, predictions = read_notes(tables["samples"]), read_columns(tables["predictions"])
    parameters = [finite_or_none(row) for row in read_rows(tables["parameters"])]
    fits, roles = notes["fits"], predictions["role"]
    evidences = [each["log_evidence"] for each in fits]
    groups = dict.fromkeys(zip(roles.tolist(), predictions["output"].tolist(), strict=True))
    floored = [
        row
        for row in parameters
        if row["parameter"] in notes["noises"]
        and row["pile"] > MOST_PILE
        and row["edge"] < NEGLIGIBLE_NOISE * row["prior_upper"]
    ]
    return {
        "parameters": parameters,
        "best_fit": notes["best"],
        "priors": notes["priors"],
        "noises": notes["noises"],
        "correlation_lengths": notes["lengths"],
        "at_floor": [row["parameter"] for row in floored],
        "exact": any(row["median"] < NEGLIGIBLE_NOISE * row["prior_upper"] for row in floored),
        "runs": sum(each["runs"] for each in fits),
        "nonfinite": sum(each["nonfinite"] for each in fits),
        "effective_sample_size": min(each["effective"] for each in fits),
        "log_evidence": None if None in evidences else sum(evidences),
        "fits": fits,
        "missing": int(np.sum(roles == "missing")),
        "agreement": [_agreement(predictions, *each) for each in groups if each[0] != "missing"],
        "residuals": _residuals(predictions) | {"unevenness": unevenness(predictions)},
        "along": read_notes(tables["predictions"])["along"],
        "units": read_units(tables["samples"]),
        "validation": [finite_or_none(row) for row in read_rows(tables["validation"])]
        if "validation" in tables
        else [],
        "inputs": notes["inputs"]
        | (read_notes(tables["validation"])["inputs"] if "validation" in tables else {}),
    }


def is_informal(settings: Settings) -> bool:
    return bool(settings["method"] == "glue" and settings["likelihood"] != "formal")


def prior_checks(findings: Findings) -> list[Check]:
    # A correlation length at either edge is still a sound noise: independent, or a walk.
    exempt = {*findings["at_floor"], *findings["correlation_lengths"]}
    rows = [row for row in findings["parameters"] if row["parameter"] not in exempt]
    piled, *others = sorted(rows, key=lambda row: -row["pile"])
    rare = min(rows, key=lambda row: row["prior_tail"])
    checks = []
    if piled["edge"] is not None:
        named = [piled, *(row for row in others if row["pile"] > MOST_PILE)][:MOST_PILED]
        edges = ", ".join(f"`{row['parameter']}` at {row['edge']:.4g}" for row in named)
        advice = (
            f"The posterior is piled against its prior's edge ({edges}), so the prior may rule the "
            "data out. Unless such a limit is physical, widen it."
        )
        checks.append(Check("Mass piled against a prior's edge", piled["pile"], MOST_PILE, advice))
    if rare["prior_tail"] != 0.5:
        advice = (
            f"The posterior of `{rare['parameter']}` lies far in its prior's tail, so the prior "
            "conflicts with the data. Check its centre, its width and its units."
        )
        name = "Prior probability beyond a posterior median"
        checks.append(Check(name, rare["prior_tail"], LEAST_TAIL, advice, at_least=True))
    return checks


def _skill_checks(findings: Findings) -> list[Check]:
    fitted = (row for row in findings["agreement"] if row["role"] == "fitted")
    skills = [row["efficiency"] for row in fitted if row["readings"] >= 10 and row["efficiency"]]
    advice = "The readings' mean fits them better than the model. The priors may rule the data out."
    return (
        [Check("Efficiency of the fit", min(skills), -0.1, advice, at_least=True)] if skills else []
    )


def _noise_checks(findings: Findings, settings: Settings) -> list[Check]:
    residuals = findings["residuals"]
    root = sqrt(residuals["count"])
    remedy = "leave `noise` out to have it estimated" if settings["noise"] else "check the units"
    misfit = (
        "The best fit misses the data by more than the noise allows, so the intervals are too "
        f"narrow. The priors may rule the data out; if not, {remedy}."
    )
    correlated = (
        "Neighbouring residuals are alike, so the intervals are too narrow. Improve the model, or "
        "set `correlation: exponential`; for a cumulative record, set `correlation: random-walk` "
        "and `noise_model: multiplicative`."
    )
    checks = [Check("Residuals over the noise", residuals["size"], 1.1 + 2.5 / root, misfit)]
    if residuals["count"] >= 20 and not findings["exact"]:
        limit = max(3 / root, 0.2)
        checks.append(
            Check("Correlation of residuals", residuals["correlation"], limit, correlated)
        )
        trend = residuals["unevenness"]
        uneven = "The noise is uneven, so the bands are too narrow in places. " + (
            "It grows with the fitted value; if it is additive, set `noise_model: multiplicative`."
            if trend > 0
            else "It falls with the fitted value; if it is multiplicative, make it additive."
        )
        checks.append(Check("Trend in the residuals' size", abs(trend), limit + 0.5 / root, uneven))
    return checks


def checks(findings: Findings, settings: Settings) -> list[Check]:
    size, needed = findings["effective_sample_size"], least_effective(settings["draws"])
    result = [Check("Effective samples", size, needed, "Raise `max_runs`.", at_least=True)]
    result += prior_checks(findings)
    result += _skill_checks(findings)
    held_out = [row for row in findings["agreement"] if row["role"] == "held out"]
    if is_informal(settings):
        return result
    if held_out:
        worst, level = min(held_out, key=lambda row: row["coverage"]), settings["level"]
        slack = max(0.1, 3 * sqrt(level * (1 - level) / worst["readings"]))
        advice = (
            "The bands do not hold beyond the fitted readings. Improve the model, or its noise."
        )
        result.append(
            Check(
                "Held-out readings in their band",
                100 * worst["coverage"],
                100 * (level - slack),
                advice,
                "%",
                True,
            )
        )
    return result + _noise_checks(findings, settings)
