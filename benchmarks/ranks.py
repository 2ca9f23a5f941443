"""Every MPI step on one rank and on two, on simulated inputs that take it 20 s or more."""

import hashlib
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks.measure import Result, run_study, seconds_in
from benchmarks.scaling import walks
from stochflow.runtime.files import EXAMPLES

MODELS = """
import math
import numpy as np

def burn(count):
    return 0 * sum(math.sin(k) for k in range(int(count)))

def uneven(a, b):
    return burn(2e6 * a**3) + a * b

def many(**inputs):
    x = np.hstack(list(inputs.values()))
    return np.sin(x @ np.random.default_rng(0).normal(0, 0.5, (x.shape[1], 12)))

def few(a, b):
    return {"sum": a + b, "wave": np.sin(a) * b, "ratio": a / b, "root": np.sqrt(a)}

def front(a, b):
    return np.tanh(80 * (a + b / 2 - np.linspace(0.3, 1.2, OUTPUTS)))

def line(a, b, x):
    return burn(WORK) + a + b * x
"""
TARGET, LONG = 1.8, 20  # the target holds from so many seconds
MOST_TRIES = 3  # a virtual machine's first use of its memory can take longer than the step
ASKED = "tasks", "mem_mb_per_cpu", "runtime"
UNIT = {"uniform": [0, 1]}
TWO = {"a": UNIT, "b": {"uniform": [0.5, 1.5]}}
PHASES = {0: {"E": 1, "nu": 0.3}, 1: {"E": 10, "nu": 0.2}}
CHAIN = {"data": {"simulate": "thermistor_chain", "rows": 4400}, "time": "time", "segment": 11}
CHAIN |= {"detrend": "linear"}
LINE = {"model": "models.py:line", "parameters": TWO, "vectorized": False}
FIT = LINE | {"kind": "calibration", "data": "line.csv", "observed": "y", "noise": 0.1}


def material(count: int, size: int, dimensions: int = 2, **keys) -> dict:
    inclusions = {"count": count, "size": size, "dimensions": dimensions, "fraction": [0.2, 0.3]}
    return {"kind": "homogenization", "inclusions": inclusions, "phases": PHASES, **keys}


CASES = {
    "choose_density": {"data": "wide.parquet"},
    "estimate_intervals": {"data": "shorter.parquet"},
    "sample_field": CHAIN | {"draws": 10_000_000},
    "restore_trend": CHAIN | {"draws": 7_000_000},
    "sample_ensemble": CHAIN | {"ensemble": True, "replicates": 6000, "draws": 1_000_000},
    "solve_specimens": material(1800, 128),
    "solve_specimens, one volume": material(1, 150, 3),
    "solve_huet": material(200, 128, bounds="huet"),
    "vary_window": material(2, 2048, window=1024),
    "fit_law": material(15_000, 6, 3),
    "sample_stiffness": material(60, 8, 3, draws=5_000_000),
    "validate_stiffness": material(60, 8, 3, draws=5_000_000),
    "cross_check_sampler": material(60, 16, law="kummer-beta"),
    "bend_cantilever": material(60, 16, draws=170_000, cantilever={"draws": 170_000}),
    "deconvolve_episodes": {"kind": "deconvolution", "simulate": {"training": 12, "signals": 120}},
    "cross_validate": {"kind": "deconvolution", "simulate": {"training": 96, "signals": 1}},
    "sample_response": yaml.safe_load((EXAMPLES / "frame.yaml").read_text("utf-8"))["studies"][
        "frame"
    ]
    | {"draws": 30_000},
    "run_model": LINE | {"kind": "propagation", "model": "models.py:uneven", "draws": 950},
    "fit_chaos": {
        "kind": "propagation",
        "model": "models.py:many",
        "parameters": {f"x{k}": UNIT for k in range(12)},
    },
    "summarize_runs": {
        "kind": "propagation",
        "model": "models.py:few",
        "parameters": TWO,
        "draws": 100_000_000,
        "chaos": False,
        "batch": 4096,
    },
    "run_grid": LINE | {"kind": "surrogate", "model": "models.py:uneven", "nodes": 28},
    "fit_surrogate": {
        "kind": "surrogate",
        "model": "models.py:front",
        "parameters": TWO,
        "nodes": 20,
    },
    "sample_posterior": FIT,
    "validate_calibration": FIT | {"folds": 4, "draws": 1000},
    "rank_designs": {
        "kind": "design",
        "model": "$EXAMPLES/shear_building.py:sway",
        "prediction": "$EXAMPLES/shear_building.py:wind_drift",
        "candidates": "$EXAMPLES/shear_building_floors.csv",
        "parameters": {f"k{k}": {"lognormal": [200, 30]} for k in range(1, 7)},
        "sensors": 2,
        "noise": 0.02,
        "draws": 30_000,
        "method": "global",
    },
}


def write_inputs(folder: Path) -> None:
    (folder / "models.py").write_text(f"OUTPUTS, WORK = 700, 22_000\n{MODELS}")
    walks(9000, 0).to_parquet(folder / "wide.parquet")
    walks(1000, 0).to_parquet(folder / "shorter.parquet")
    x = np.linspace(0, 1, 20)
    y = 0.4 + x + np.random.default_rng(0).normal(0, 0.1, len(x))
    pd.DataFrame({"x": x, "y": y}).to_csv(folder / "line.csv", index=False)


def digest(folder: Path) -> str:
    """Of the study's tables."""
    files = sorted(path for path in folder.rglob("*.parquet") if path.is_file())
    total = hashlib.sha256()
    for path in files:
        if ".cache" not in path.parts:
            total.update(path.read_bytes())
    return total.hexdigest()


def compare(folder: Path, name: str, settings: dict) -> Result:
    """Also checks that the tables are the same, from kept blocks too, and that the request that a
    cluster would get suffices."""
    step, digests, times = name.partition(",")[0], set(), {1: [], 2: []}
    only = "--forcerun", step, "--until", step, "--no-hooks"  # which would clear the kept blocks

    def run(ranks: int, afresh: bool = True) -> float:
        if afresh:
            shutil.rmtree(folder / "results/study/.cache", ignore_errors=True)
        _, peaks = run_study(folder, ranks, *only, **settings)
        digests.add(digest(folder / "results/study"))
        if afresh:
            times[ranks].append(seconds_in(folder, step))
        return peaks.get(step, 0)

    run(2)
    run(1, afresh=False)
    peak = run(1)
    while min(times[1]) < TARGET * min(times[2]) and len(times[1]) < MOST_TRIES:
        run(2)
        run(1)
    one, two = min(times[1]), min(times[2])
    run_study(folder, 1, "--profile", "slurm", "--dry-run", *only, **settings)
    plan = (folder / "output.txt").read_text()
    ranks, mb, minutes = (int(re.search(rf"{key}=(\d+)", plan)[1]) for key in ASKED)
    shutil.rmtree(folder / "results")
    serial = 2 * two / one - 1  # Amdahl's law, solved for its serial share
    half = f"{1 + 1 / serial:.0f}" if serial > 0.01 else "over 100"
    detail = (
        f"{one:.1f} s, {peak:.0f} MB; serial {serial:.0%}, half efficiency at {half}; "
        f"asks for {ranks} × {mb} MB and {minutes} min"
    )
    is_right = len(digests) == 1 and one <= 60 * minutes and peak <= mb
    return Result(
        name, one / two, TARGET if one >= LONG else None, detail=detail, accurate=is_right
    )


def results(steps: list[str] | None = None) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        write_inputs(Path(name))
        for case, settings in CASES.items():
            if not steps or case.partition(",")[0] in steps:
                yield compare(Path(name), case, settings)


if __name__ == "__main__":
    for result in results(sys.argv[1:]):
        print(result, flush=True)
