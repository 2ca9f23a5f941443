"""The published works: two runs from nothing, in different folders and on one core and two."""

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.measure import BIN, ROOT, Result, timed_command

COMPARED = {".parquet", ".pdf", ".png"}


def regenerate(cores: int) -> tuple[float, dict[Path, bytes], pd.DataFrame]:
    with tempfile.TemporaryDirectory() as name:
        command = [BIN / "stochflow", "run", ROOT / "config/paper.yaml", "--cores", str(cores)]
        seconds, _ = timed_command(command, Path(name))
        results = Path(name, "results/paper")
        digests = {
            path.relative_to(results): hashlib.sha256(path.read_bytes()).digest()
            for path in results.rglob("*")
            if path.suffix in COMPARED and path.is_file() and ".cache" not in path.parts
        }
        return seconds, digests, pd.read_parquet(results / "comparison.parquet")


def results() -> Iterator[Result]:
    seconds, first, comparison = regenerate(2)
    yield Result("Seconds on two cores", seconds)
    verdicts = comparison.dropna(subset="quantity")["verdict"].value_counts()
    detail = ", ".join(f"{word}: {count}" for word, count in verdicts.items())
    yield Result(
        "Unexplained differences", verdicts.get("unexplained", 0), at_most=0, detail=detail
    )
    _, second, _ = regenerate(1)
    unlike = sorted({str(path) for path, _ in first.items() ^ second.items()})
    detail = f"of {len(first)} {' '.join(unlike[:5])}"
    yield Result("Tables and figures that differ", len(unlike), at_most=0, detail=detail)
