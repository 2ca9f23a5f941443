"""What a homogenization study found, as plain values for summary.json."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stochflow.homogenization.methods.beta import Beta
from stochflow.homogenization.methods.elasticity import DIMENSION, moduli, young_modulus
from stochflow.homogenization.methods.fitting import varying_entries
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.homogenization.methods.laws import Bounded
from stochflow.homogenization.methods.summaries import correlation_error
from stochflow.homogenization.stored import Stored
from stochflow.numerics.arrays import Array, ratio
from stochflow.numerics.scores import squared_error
from stochflow.numerics.symmetric import entry_names, is_positive_definite, pack, unpack
from stochflow.numerics.wishart import Wishart
from stochflow.runtime import tables
from stochflow.runtime.report import finite_or_none

Findings = Mapping[str, Any]
REPRESENTATIVE = 0.01  # the scatter at which a window counts as representative


def gather(stored: Stored, level: float) -> dict[str, Any]:
    bounds = stored.bounds
    return {
        "inputs": stored.notes["inputs"],
        "specimens": _specimens(stored),
        "bounds": bounds and {"lower": bounds.lower.tolist(), "upper": bounds.upper.tolist()},
        "moduli": _moduli(stored),
        "scatter": _scatter(stored),
        "law": _law(stored),
        "cantilever": _cantilever(stored, level),
    }


def _specimens(stored: Stored) -> dict[str, Any] | None:
    matrices, details = stored.specimens.matrices, stored.specimens.details
    if not len(matrices):
        return None
    found = {
        "count": len(matrices),
        "size": stored.size,
        "mean": matrices.mean(axis=0).tolist(),
        "on_a_bound": int(stored.bounds.touches(matrices).sum()) if stored.bounds else 0,
        "singular": int(np.sum(~is_positive_definite(matrices, 1e-6))),
    }
    if "iterations" in details:
        shares = stored.specimens.fractions.mean(axis=0).tolist()
        found["fractions"] = list(zip(stored.notes["phase_names"], shares, strict=True))
        found |= {"iterations": int(details["iterations"].max()), "unused": stored.notes["unused"]}
    if "misfit" in details:
        open_entries = set(" ".join(details["undetermined"]).split())
        found["undetermined"] = [name for name in entry_names(stored.size) if name in open_entries]
        found |= {
            "load_cases": int(details["load_cases"].min()),
            "misfit": float(details["misfit"].max()),
        }
    if details:
        young = young_modulus(matrices.mean(axis=0), np.eye(DIMENSION[stored.size]))
        found["young"] = (young * (young > 1e-9 * matrices.max(initial=1e-50))).tolist()
    return found


def _moduli(stored: Stored) -> list[dict[str, Any]]:
    """Means over the specimens."""
    rows, found = stored.rows("moduli"), []
    effective = tables.read_notes(stored.inputs["bounds"])["effective"]
    for column, name in enumerate(("bulk", "shear") if rows else ()):
        own = [row for row in rows if row["modulus"] == name]
        keys = [key for key in own[0] if key not in ("specimen", "modulus")]
        found.append(
            {"modulus": name} | {key: float(np.mean([row[key] for row in own])) for key in keys}
        )
        if effective:
            found[-1]["huet_lower"], found[-1]["huet_upper"] = moduli(np.array(effective))[
                :, column
            ].tolist()
    return found


def _scatter(stored: Stored) -> dict[str, Any] | None:
    sides, counts, scatters = stored.scatter
    if not np.any(scatters > 1e-9):
        return None
    law, rows = stored.scatter_law, zip(sides, counts, scatters, strict=True)
    return {
        "windows": [{"side": int(s), "count": int(n), "scatter": float(c)} for s, n, c in rows],
        "representative_side": law and law.side_for(REPRESENTATIVE),
        "at_own_side": float(law.at(stored.notes["side"]) if law else scatters[-1]),
        "drift": _drift(stored),
    }


def _drift(stored: Stored) -> float | None:
    """By how much at least the specimens' mean trace differs from that of the largest windows."""
    groups, own_side = stored.traces_by_side, round(stored.notes["side"])
    if max(groups) < 1.5 * own_side or not groups[max(groups)].any():
        return None
    own, largest = groups[own_side], groups[max(groups)]
    noise = 2 * largest.std(ddof=1) / np.sqrt(len(largest))
    return float(max(abs(own.mean() - largest.mean()) - noise, 0) / largest.mean())


def _law(stored: Stored) -> dict[str, Any] | None:
    if (law := stored.law) is None:
        return None
    found = {"name": tables.read_notes(stored.inputs["law"])["law"], "size": stored.size}
    found |= tables.read_notes(stored.inputs["moments"])
    found["moments"] = [finite_or_none(row) for row in stored.rows("moments")]
    found["comparison"] = [
        finite_or_none({key: row[key] for key in ("law", "converged", "score", "spread_error")})
        for row in stored.rows("comparison")
    ]
    inner = law.unit if isinstance(law, Bounded) else law
    if isinstance(inner, Wishart):
        found["parameters"] = {"a": inner.shape}
    elif isinstance(inner, Beta):
        found["parameters"] = {"a": inner.a, "b": inner.b}
    elif isinstance(inner, KummerBeta):
        found["parameters"] = {"a": inner.beta.a, "b": inner.beta.b, "tilt": inner.tilt.tolist()}
        found["sampler"] = {"distance": inner.distance, "acceptance": min(1 / inner.ceiling, 1)}
    if len(sliced := stored.matrices("slice_samples")):
        found["slice_score"] = _largest_score(pack(sliced), pack(stored.samples))
    if len(specimens := stored.specimens.matrices):
        found |= _errors(stored, specimens, found["moments"])
    return found


def _errors(stored: Stored, specimens: Array, moments: list[dict[str, Any]]) -> dict[str, float]:
    mean, std, sample_mean, sample_std = (
        np.array([row[key] for row in moments])
        for key in ("mean", "std", "sample_mean", "sample_std")
    )
    varies = varying_entries(specimens)
    errors = {
        "std_error": float(np.abs(ratio(sample_std, std) - 1)[varies].max()),
        "mean_error": float(
            np.abs(ratio(sample_mean - mean, np.maximum(std, sample_std)))[varies].max()
        ),
    }
    if len(stored.samples) > 2:
        sides = (pack(each)[:, varies] for each in (stored.samples, specimens))
        errors["correlation_error"] = correlation_error(*sides)
    if stored.bounds:
        ours, theirs = stored.bounds.to_unit(unpack(np.array([sample_mean, mean])))
        errors["unit_mean_error"] = squared_error(ours, theirs)
    return errors


def _largest_score(first: Array, second: Array) -> float:
    """The largest difference between two samples' means, or mean squared deviations, in standard
    errors."""
    centre = second.mean(axis=0)
    sides = [np.hstack([side, (side - centre) ** 2]) for side in (first, second)]
    error = np.vstack(sides).std(axis=0) * np.sqrt(1 / len(first) + 1 / len(second))
    return float(np.abs(ratio(sides[0].mean(axis=0) - sides[1].mean(axis=0), error)).max())


def _cantilever(stored: Stored, level: float) -> dict[str, Any] | None:
    if not (beam := stored.cantilever):
        return None
    tips = beam["deflections"][:, -1]
    lower, median, upper = np.quantile(tips, [(1 - level) / 2, 0.5, (1 + level) / 2]).tolist()
    tip = {"mean": float(tips.mean()), "median": median, "lower": lower, "upper": upper}
    return {key: beam[key] for key in ("length", "height", "load")} | {
        "draws": len(tips),
        "tip": tip,
    }
