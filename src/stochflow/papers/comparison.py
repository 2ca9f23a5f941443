"""Our values beside the published ones, with a verdict on each."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from stochflow.papers.catalogue import Exhibit, Published, is_table, works
from stochflow.runtime import tables
from stochflow.runtime.files import write_text
from stochflow.runtime.page import render

VERDICTS = AGREES, DIFFERS, NARROWED, UNEXPLAINED, INCOMPARABLE = (
    "agrees",
    "differs",
    "differs, cause narrowed down",
    "unexplained",
    "cannot be compared",
)


@dataclass(frozen=True)
class Row:
    exhibit: str
    verdict: str
    why: str
    quantity: str | None = None
    published: str | None = None
    """As printed."""
    ours: float | None = None
    rule: str | None = None

    @property
    def ours_shown(self) -> str:
        """With a digit more than the published value has, and at least four."""
        digits = len(Decimal(self.published or 0).as_tuple().digits)
        return "–" if self.ours is None else f"{self.ours:.{max(digits + 1, 4)}g}"


def allowed(group: Published, printed: Decimal) -> tuple[float, float, str]:
    """The range in which our value agrees, and the rule in words."""
    value = float(printed)
    if group.ours == "at most":
        return -float("inf"), value, "at most the published"
    if group.ours == "at least":
        return value, float("inf"), "at least the published"
    if group.factor is not None:
        low, high = sorted([value / group.factor, value * group.factor])
        return low, high, f"within a factor of {group.factor:g}"
    if group.percent is not None:
        reach, rule = abs(value) * group.percent / 100, f"within {group.percent:g}%"
    elif group.within is not None:
        reach, rule = group.within, f"within {group.within:g}"
    else:
        reach, rule = 10.0 ** int(printed.as_tuple().exponent) / 2, "to the printed digits"
    return value - reach, value + reach, rule


def compare(name: str, exhibit: Exhibit, made: Mapping[str, Any] | None) -> Iterator[Row]:
    if exhibit.incomparable:
        yield Row(name, INCOMPARABLE, exhibit.incomparable)
    for group in exhibit.published:
        for quantity, printed in group.values.items():
            ours = made["values"].get(quantity) if made else None
            low, high, rule = allowed(group, printed)
            if not made:
                verdict, why = INCOMPARABLE, "The config lacks its studies."
            elif group.incomparable:
                verdict, why = INCOMPARABLE, group.incomparable
            elif made["stands_in"] and not group.in_kind:
                verdict, why = INCOMPARABLE, "Ours is from the stand-in."
            elif ours is None:
                verdict, why = UNEXPLAINED, "We have no value."
            elif low <= ours <= high:
                verdict, why = AGREES, group.basis
            elif group.differs and quantity in (group.only or group.values):
                verdict, why = NARROWED if group.is_open else DIFFERS, group.differs
            else:
                verdict, why = UNEXPLAINED, ""
            judged = None if verdict == INCOMPARABLE else rule
            yield Row(name, verdict, why, quantity, f"{printed:g}", ours, judged)


def title(name: str) -> str:
    """
    >>> title("das_figure_2_5"), title("das_table_equation_5_46")
    ('Figure 2.5', 'Table: equation 5.46')
    """
    _, kind, rest = re.sub(r"(?<=\d)_(?=\d)", ".", name).split("_", 2)
    return f"{kind.capitalize()}{'' if rest[0].isdigit() else ':'} {rest.replace('_', ' ')}"


def _entry(name: str, exhibit: Exhibit, file: Path | None) -> dict[str, Any]:
    made = json.loads(file.read_text("utf-8")) if file else None
    rows = list(compare(name, exhibit, made))
    table = file.parents[1] / f"{name}.parquet" if file and is_table(name) else None
    return {
        "name": name,
        "title": title(name),
        "exhibit": exhibit,
        "made": made,
        "table": tables.read_rows(table) if table else [],
        "rows": rows,
        "counts": _counts(rows),
    }


def _counts(rows: list[Row]) -> dict[str, int]:
    counts = Counter(row.verdict for row in rows)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def write_comparison(files: list[Path], page: Path, table: Path, summary: Path) -> None:
    ours = {file.stem: file for file in files}
    sections = [
        (work, [_entry(name, exhibit, ours.get(name)) for name, exhibit in work.exhibits.items()])
        for work in works().values()
    ]
    rows = [row for _, entries in sections for entry in entries for row in entry["rows"]]
    tables.write_rows(table, rows)
    counts = _counts([row for row in rows if row.quantity])
    write_text(page, render(__file__, sections=sections, counts=counts, made=len(ours)))
    write_text(summary, json.dumps(counts) + "\n")
