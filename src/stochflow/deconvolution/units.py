"""Units, from a column's name, and between those that convert."""

import re
from collections.abc import Mapping

from stochflow.errors import InputError

BREATH, AIR = "g/dL", "µg/L"
HOURS = {"s": 1 / 3600, "min": 1 / 60, "h": 1.0, "d": 24.0}
TIME_SPELLINGS = {
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "d": "d|days?",
}
IN_BREATH = {BREATH: 1.0, "mg/dL": 1e-3}
# R turns `tac (ug/L)` into `tac..ug.L.`.
SPELLINGS = {AIR: r"[uµμ]g[\W_]l", "mg/dL": r"mg[\W_]dl", BREATH: r"g[\W_](dl|100 ?ml|210 ?l)"}


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(rf"(?<![^\W\d_])({pattern})(?![^\W\d_])", text, re.IGNORECASE))


def tidy(text: str) -> str | None:
    return next((unit for unit, pattern in SPELLINGS.items() if _has(pattern, text)), None)


def time_unit_in(name: str) -> str | None:
    return next((unit for unit, pattern in TIME_SPELLINGS.items() if _has(pattern, name)), None)


def conversion(place: str, own: str | None, wanted: str | None) -> float:
    """The factor into the wanted units. Where either are unknown, they are taken to agree."""
    if own is None or wanted is None or own.lower() == wanted.lower():
        return 1.0
    if own in IN_BREATH and wanted in IN_BREATH:
        return IN_BREATH[own] / IN_BREATH[wanted]
    remedy = "convert one to the other"
    if own == AIR:
        remedy = (
            f"give it its own study, with `training` in {AIR} or a `gain` in {AIR} per {BREATH}"
        )
    raise InputError(f"{place} is in the units {own}, but the study's are {wanted}; {remedy}")


def estimate_units(units: Mapping[str, str | None]) -> dict[str, str | None]:
    """Of the estimated input and its statistics, from those of time, input and output."""
    time, own = units["time"] or "h", units["input"]
    rate = own and f"({own})/{time}"
    return {
        **dict.fromkeys(["time", "peak_time", "first", "last", "longest_gap"], time),
        **dict.fromkeys(["input", "mean", "peak"], own),
        "output": units["output"],
        "area": own and f"({own})·{time}",
        "absorption_rate": rate,
        "elimination_rate": rate,
    }
