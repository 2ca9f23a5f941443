"""Wide fields with the default settings, on simulated random walks with noise."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Result, run_study

POINTS = 2000
NOISE = {"smooth": 0.0, "noisy": 5.0}


def walks(rows: int, noise: float) -> pd.DataFrame:
    rng = np.random.default_rng(rows)
    steps = np.cumsum(rng.normal(size=(rows, POINTS + 200)), axis=1)[:, 200:]
    values = steps * rng.lognormal(0, 0.3, (rows, 1)) + noise * rng.normal(size=steps.shape)
    return pd.DataFrame(values).add_prefix("x")


def run(rows: int, noise: float) -> tuple[float, float, int]:
    """Wall time, peak MB of one process, and modes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        walks(rows, noise).to_parquet(folder / "wide.parquet")
        seconds, peaks = run_study(folder, data="wide.parquet")
        modes = re.search(r'"modes": (\d+)', (folder / "results/study/summary.json").read_text())
    return seconds, max(peaks.values()), int(modes[1])


def results() -> Iterator[Result]:
    for name, noise in NOISE.items():
        small, _, few_modes = run(500, noise)
        large, peak, modes = run(5000, noise)
        yield Result(f"{name}: peak MB per rank, 5,000 × 2,000", peak, at_most=2000)
        detail = f"{large:.0f} s ({modes} modes) over {small:.0f} s ({few_modes} modes)"
        yield Result(
            f"{name}: time, 5,000 realizations over 500", large / small, at_most=12, detail=detail
        )
