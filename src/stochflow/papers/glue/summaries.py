"""The tables: the springs' lives and parameters, and the errors of prediction."""

from typing import Any

import numpy as np

from stochflow.calibration.results import prediction_table
from stochflow.papers.exhibit import Made, Stored
from stochflow.papers.glue.posteriors import method_name


def lives(*studies: Stored, failed: list[int]) -> Made:
    """A row per spring: its tests, and the lives by which so many percent have `failed`."""
    tests = studies[0].columns("predictions")
    places, firsts = np.unique(tests["position"], return_index=True)
    along = studies[0].notes("predictions")["along"]
    rows: list[dict[str, Any]] = [
        {
            f"Spring, by {along}": place,
            "Tested lives": "; ".join(
                f"{life:,.6g}" for life in tests["observed"][tests["position"] == place]
            ),
        }
        for place in places.tolist()
    ]
    for percent in failed:
        for study in studies:
            band = prediction_table(study.columns(".staged/curves"), 1 - percent / 50)
            for row, life in zip(rows, band["lower"][firsts].tolist(), strict=True):
                row[f"B{percent}, {method_name(study.settings['method'])}"] = life
    return Made(rows)


def percentiles(*studies: Stored) -> Made:
    rows = []
    for own in zip(*(study.rows("parameters") for study in studies), strict=True):
        for study, row in zip(studies, own, strict=True):
            tail = 50 * (1 - study.settings["level"])
            rows.append(
                {
                    "Parameter": row["parameter"],
                    "Method": method_name(study.settings["method"]),
                    f"{tail:.3g}%": row["lower"],
                    "50%": row["median"],
                    f"{100 - tail:.3g}%": row["upper"],
                    "Interval's width": row["upper"] - row["lower"],
                    "Truth": (study.settings["truth"] or {}).get(row["parameter"]),
                }
            )
    return Made(rows)


def prediction_errors(*studies: Stored, priors: list[str]) -> Made:
    """`priors` names each study's, and the first of two that share one has the fewer readings."""
    rows, values = [], dict[str, float]()
    for place, (study, prior) in enumerate(zip(studies, priors, strict=True)):
        sets, is_first = len(study.summary["fits"]), priors.index(prior) == place
        for row in study.rows("validation"):
            is_fitted = row["method"] != "prior"
            if is_fitted or is_first:
                name = method_name(row["method"]) if is_fitted else "The prior's mean"
                readings = study.summary["residuals"]["count"] // sets * is_fitted
                own = {"Prior": prior, "Readings": readings, "Estimate": name}
                rows.append(own | {"MSEP": row["msep"], "Standard error": row["error"]})
                key = f"{prior} prior, {'few' if is_first else 'many'} readings"
                key = key if is_fitted else f"{prior} prior's mean"
                values[key] = min(values.get(key, np.inf), row["msep"])
    return Made(rows, values)
