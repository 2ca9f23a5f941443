"""What a surrogate study found, as plain values for summary.json, and its checks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.numerics.arrays import Array, ratio
from stochflow.runtime import tables
from stochflow.runtime.columns import Columns, grouped
from stochflow.runtime.report import Check, finite_or_none
from stochflow.surrogate.layout import MOST_LISTED, Layout

Findings = Mapping[str, Any]
MOST_ERROR = 5  # percent of an output's range


def shares(fits: Columns, key: str = "mean_error") -> Array:
    """Each output's error over its range. A constant output has none."""
    return ratio(fits[key], fits["range"])


def worst_first(fits: Columns) -> Array:
    return np.argsort(-shares(fits), kind="stable")


def gather(inputs: Mapping[str, Path], settings: Mapping[str, Any]) -> dict[str, Any]:
    layout = Layout.of(settings)
    box = layout.box
    ranges = zip(
        layout.variables, box.lower, box.upper, box.logarithmic, layout.grid.shape, strict=True
    )
    findings = {
        "inputs": {},
        "domain": [
            {
                "variable": name,
                "lower": low,
                "upper": high,
                "logarithmic": bool(log),
                "nodes": count,
            }
            for name, low, high, log, count in ranges
        ],
        "nodes": layout.grid.weights.size,
        "grid": inputs["grid"].as_posix(),
        "outputs": 0,
    }
    if "fits" not in inputs:
        return findings
    findings |= tables.read_notes(inputs["runs"]) | _fits(inputs["fits"])
    if "predictions" in inputs:
        notes = tables.read_notes(inputs["predictions"])
        findings["predictions"], (findings["predicted"],) = notes["points"], notes["inputs"]
        findings["inputs"] = findings["inputs"] | notes["inputs"]
    if "convergence" in inputs:
        findings["convergence"] = _convergence(tables.read_columns(inputs["convergence"]))
    findings["units"] = tables.read_units(inputs["runs"])
    return findings | {"validation": tables.read_notes(inputs["validation"])}


def _convergence(table: Columns) -> list[dict[str, Any]]:
    """For each grid, the worst of its outputs."""
    return [
        finite_or_none(
            {
                "nodes": int(nodes),
                "roughness": float(fits["roughness"].max()),
                "relative_error": float(shares(fits).max()),
                "measured_relative_error": float(shares(fits, "measured_mean_error").max()),
                "poles": int(fits["pole"].sum()),
            }
        )
        for nodes, fits in grouped(table, "nodes").items()
    ]


def _fits(path: Path) -> dict[str, Any]:
    fits, rows = tables.read_columns(path), tables.read_rows(path)
    order, measured = worst_first(fits), fits["measured_mean_error"]
    is_measured = not np.isnan(measured).any()
    return {
        "outputs": len(rows),
        "rational": int(np.count_nonzero(fits["L"])),
        "limited": int(np.isfinite(fits["upper_limit"]).sum()),
        "poles": int(fits["pole"].sum()),
        "worst_output": rows[order[0]]["output"],
        "relative_error": float(shares(fits).max()),
        "measured_relative_error": float(shares(fits, "measured_mean_error").max())
        if is_measured
        else None,
        "fits": [finite_or_none(rows[k]) for k in sorted(order[:MOST_LISTED])],
    }


def checks(findings: Findings) -> list[Check]:
    if not findings["outputs"]:
        return []
    measured = findings["measured_relative_error"]
    kind, error = (
        ("Estimated", findings["relative_error"]) if measured is None else ("Measured", measured)
    )
    return [
        Check(
            "Outputs that may have a pole in the domain",
            findings["poles"],
            0,
            "Near a pole the surrogate is unbounded. Remove `choice: paper`, or raise `smoother`.",
        ),
        Check(
            f"{kind} mean error, over the output's range",
            100 * error,
            MOST_ERROR,
            "Raise `nodes`, or narrow the ranges."
            + " `validation: 100` measures the error, which is often less." * (measured is None),
            "%",
        ),
        Check(
            "Nodes whose runs failed",
            findings["failed"],
            0,
            "Their values are filled in from their neighbours, so the surrogate answers where the "
            "model did not.",
        ),
    ]
