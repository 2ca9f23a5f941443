"""Calibration on real records, through the command line."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import Result, run_study
from benchmarks.records import DATA

FOLDER, MODELS = DATA.resolve() / "calibration", Path(__file__).with_name("calibration_models.py")
NIST = "Misra1a", "BoxBOD", "Chwirut1", "Eckerle4", "Kirby2", "Hahn1"
KILPISJARVI = {"alpha": (-60.71, 29.96), "beta": (0.017584, 0.007524), "noise": (1.1317, 0.1078)}


def calibrated(model: str, data: str, **keys: Any) -> tuple[dict[str, Any], pd.DataFrame]:
    """A study's summary and predictions."""
    with tempfile.TemporaryDirectory() as name:
        keys |= {"kind": "calibration", "model": f"{MODELS}:{model}", "data": str(FOLDER / data)}
        run_study(Path(name), cores=1, folds=0, **keys)
        folder = Path(name) / "results" / "study"
        summary = json.loads((folder / "summary.json").read_text())
        return summary, pd.read_parquet(folder / "predictions.parquet")


def kilpisjarvi() -> Iterator[Result]:
    priors = {"alpha": {"normal": [9.3129, 100]}, "beta": {"normal": [0, 0.033333]}}
    summary, _ = calibrated("line", "kilpisjarvi.csv", observed="y", parameters=priors)
    ours = np.array([[row["mean"], row["std"]] for row in summary["parameters"]])
    reference = np.array([KILPISJARVI[row["parameter"]] for row in summary["parameters"]])
    means, stds = (np.abs(ours - reference) / reference[:, [1]]).max(axis=0)
    yield Result("Kilpisjärvi: worst error of a mean, in sd", means, at_most=0.1)
    yield Result("Kilpisjärvi: worst relative error of an sd", stds, at_most=0.1)


def nist(name: str) -> Result:
    text = (FOLDER / "nist" / f"{name}.dat").read_text()
    certified = {key: float(value) for key, value in re.findall(r"(b\d) = +\S+ +\S+ +(\S+)", text)}
    priors = {key: {"uniform": sorted([0, 10 * value])} for key, value in certified.items()}
    summary, _ = calibrated(name.lower(), f"nist/{name}.dat", observed="y", parameters=priors)
    rows = [(row, certified[row["parameter"]]) for row in summary["parameters"][:-1]]
    digits = -np.log10(max(abs(row["best"] / value - 1) for row, value in rows))
    inside = sum(row["lower"] < value < row["upper"] for row, value in rows)
    detail = f"{inside} of {len(rows)} inside their 95% intervals; {summary['runs']:,} runs"
    return Result(
        f"NIST {name}: digits of the best fit", digits, 4, None, detail, inside == len(rows)
    )


def virkler(noise_model: str, correlation: str, target: float | None = None) -> Result:
    _, table = calibrated(
        "paris",
        "virkler.csv",
        observed=[f"CycleCount{k}" for k in range(1, 69)],
        rename={"length": "CrackLength"},
        parameters={"m": {"uniform": [2.1, 6]}, "log_c": {"uniform": [-45, -15]}},
        separate="all",
        noise_model=noise_model,
        correlation=correlation,
        holdout=0.5,
        level=0.9,
        draws=2000,
    )
    held = table[table["role"] == "held out"]
    inside = held["observed"].between(held["lower"], held["upper"])
    width = ((held["upper"] - held["lower"]) / held["observed"]).median()
    detail = (
        f"{(inside.groupby(held['specimen']).mean() >= 0.8).sum()} of 68 specimens reach 0.8; "
        f"bands {width:.1%} wide"
    )
    return Result(
        f"Virkler: in 90% bands, {noise_model} {correlation}", inside.mean(), target, None, detail
    )


def hymod() -> Iterator[Result]:
    ranges = {"capacity": [1, 500], "shape": [0.1, 2], "split": [0.1, 0.99]}
    ranges |= {"slow": [0.001, 0.1], "quick": [0.1, 0.99]}
    summary, _ = calibrated(
        "hymod",
        "hymod.csv",
        observed="Discharge[ls-1]",
        rename={"rain": "rainfall[mm]", "evaporation": "TURC [mm d-1]"},
        parameters={name: {"uniform": each} for name, each in ranges.items()},
        method="glue",
        likelihood="nse",
        threshold=0.4,
        holdout=0.5,
        draws=1000,
    )
    (fit,), held = summary["fits"], summary["agreement"][-1]
    detail = f"{fit['behavioural']:,} behavioural of {fit['prior_draws']:,}"
    yield Result(
        "HYMOD: efficiency of the median, two held-out years", held["efficiency"], 0, None, detail
    )
    yield Result("HYMOD: behavioural runs that beat the mean flow there", fit["beats_mean"], 0.9)


def results() -> Iterator[Result]:
    if FOLDER.is_dir():
        yield from kilpisjarvi()
        yield from map(nist, NIST)
        yield virkler("multiplicative", "random-walk", 0.8)
        yield virkler("additive", "random-walk")
        yield virkler("additive", "independent")
        yield from hymod()
