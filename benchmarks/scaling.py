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


def run(rows: int, noise: float, cores: int = 2) -> tuple[float, float, int, dict[str, float]]:
    """Wall time, peak MB of one process, modes, and each step's time."""
    rng = np.random.default_rng(rows)
    walks = np.cumsum(rng.normal(size=(rows, POINTS + 200)), axis=1)[:, 200:]
    values = walks * rng.lognormal(0, 0.3, (rows, 1)) + noise * rng.normal(size=walks.shape)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pd.DataFrame(values).add_prefix("x").to_parquet(folder / "wide.parquet")
        seconds, peaks = run_study(folder, cores, data="wide.parquet")
        study = folder / "results" / "study"
        modes = int(re.search(r'"modes": (\d+)', (study / "summary.json").read_text())[1])
        logs = "".join(log.read_text() for log in (study / "logs").glob("*.log"))
    steps = {step: float(time) for step, time in re.findall(r"(\w+) finished in ([\d.]+) s", logs)}
    return seconds, max(peaks.values()), modes, steps


def results() -> Iterator[Result]:
    for name, noise in NOISE.items():
        small, _, few_modes, _ = run(500, noise)
        large, peak, modes, steps = run(5000, noise)
        yield Result(f"{name}: peak MB per rank, 5,000 × 2,000", peak, at_most=2000)
        detail = f"{large:.0f} s ({modes} modes) over {small:.0f} s ({few_modes} modes)"
        yield Result(
            f"{name}: time, 5,000 realizations over 500", large / small, at_most=12, detail=detail
        )
        if name == "smooth":
            alone = run(5000, noise, cores=1)[3]
            for step in "choose_density", "estimate_intervals":
                target = 1.8 if alone[step] >= 20 else None
                detail = f"{alone[step]:.1f} s over {steps[step]:.1f} s"
                yield Result(
                    f"{step}: one rank over two", alone[step] / steps[step], target, detail=detail
                )
