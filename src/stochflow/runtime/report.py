"""A study's summary.json and self-contained report.html, and the index of all studies."""

import base64
import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from math import isfinite
from pathlib import Path
from typing import Any

from stochflow.runtime.files import write_text
from stochflow.runtime.page import render
from stochflow.runtime.step import Step

PACKAGES = ("stochflow", "numpy", "scipy", "pandas", "pyarrow", "matplotlib", "mpi4py", "snakemake")


@dataclass(frozen=True)
class Check:
    """Passes if the value is at most the limit or, with `at_least`, at least."""

    name: str
    value: float
    limit: float
    advice: str
    unit: str = ""
    at_least: bool = False

    @property
    def passed(self) -> bool:
        return bool(self.value >= self.limit if self.at_least else self.value <= self.limit)


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    rows: Sequence[Mapping[str, Any]] = ()
    figures: Sequence[tuple[str, str]] = ()
    """Name and caption. A figure that was not drawn is passed over."""


@dataclass(frozen=True)
class Report:
    answer: str
    simulated: bool
    checks: Sequence[Check]
    sections: Sequence[Section]
    findings: Mapping[str, Any]
    """Choices, diagnostics and input hashes, for summary.json."""


def finite_or_none(row: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has no NaN and no infinity."""
    return {
        key: None if isinstance(value, float) and not isfinite(value) else value
        for key, value in row.items()
    }


def _source_check(source: Mapping[str, Any]) -> Check:
    name = f"Failed checks in '{source['study']}', which this study rests on"
    advice = "The results here take that study's to be right; see its report."
    return Check(name, sum(not check["passed"] for check in source["checks"]), 0, advice)


def write_report(step: Step, report: Report) -> None:
    sources = [json.loads(path.read_text("utf-8")) for path in step.inputs.get("sources", [])]
    checks = [*report.checks, *map(_source_check, sources)]
    summary = {
        "study": step.study,
        "kind": step.settings["kind"],
        "answer": report.answer,
        "simulated": report.simulated or any(source["simulated"] for source in sources),
        "passed": all(check.passed for check in checks),
        "checks": [asdict(check) | {"passed": check.passed} for check in checks],
        **report.findings,
        "seed": step.seed,
        "settings": step.settings,
        "versions": {"python": platform.python_version()}
        | {name: version(name) for name in PACKAGES},
    }
    pictures = {
        path.stem: base64.b64encode(path.read_bytes()).decode()
        for path in step.inputs["figures"].glob("*.png")
    }
    write_text(
        step.outputs["summary"],
        json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False) + "\n",
    )
    write_text(
        step.outputs["report"],
        render(__file__, summary=summary, sections=report.sections, pictures=pictures),
    )


def write_index(path: Path) -> None:
    """List every study in the folder, those of other configs too."""
    files = sorted(path.parent.glob("*/summary.json"))
    summaries = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    write_text(
        path, render(__file__, studies=[summary for summary in summaries if "study" in summary])
    )
