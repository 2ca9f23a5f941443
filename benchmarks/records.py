"""The default model on sensor records, judged with SciPy on blocks of time held out of the fit.

Real records are read from the folder in STOCHFLOW_DATA, or ../shared/data, if it is there.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist, pdist

from benchmarks.measure import Result, run_study
from stochflow.field.methods.automatic import fit_automatically
from stochflow.field.methods.chain import fit
from stochflow.field.methods.recipe import Recipe

DATA = Path(os.environ.get("STOCHFLOW_DATA", Path(__file__).parents[2] / "shared" / "data"))
SEGMENTS = {"segment": 11, "detrend": "linear"}
RECORDS = {
    "Mendota": {"data": "field/mendota.wtr", "time": "DateTime", **SEGMENTS},
    "Sparkling": {"data": "field/Sparkling.wtr", "time": "DateTime", **SEGMENTS},
    "El Niño": {"data": "field/elnino.csv"},
    "Catchment": {"data": "calibration/hymod.csv", "time": "Date", "segment": 7, "detrend": "mean"},
    "Stream bed": {
        "data": "deconvolution/streambed_035.csv",
        "time": "Date Heure, GMT+01:00",
        **SEGMENTS,
        "day_first": False,
    },
    "Dye": {"data": "deconvolution/pipe_dye.csv", "time": "Time (s)", **SEGMENTS},
    "Simulated chain": {
        "data": {"simulate": "thermistor_chain", "rows": 11_000},
        "time": "time",
        **SEGMENTS,
    },
}
THESIS = {
    "approach 1": Recipe("conditional", order=19, basis="legendre", bins=12),
    "approach 2": Recipe("marginals", order=14, basis="legendre", bins=12),
}
MENDOTA_LIMITS = {"covariance": 1, "rank correlation": 8, "worst standard deviation": 10}


def squared_error(model, data):
    return 100 * np.sum((model - data) ** 2) / np.sum(data**2)


def held_out(data, rng):
    """Energy scores and novelty over five folds of 15 blocks, which are not the blocks that the
    default uses. The default makes its choice again within each fold."""
    folds = np.arange(len(data)) * 15 // len(data) % 5
    scores, novelty, beyond = {name: [] for name in ("default", *THESIS)}, [], []
    for fold in range(5):
        training, held = data[folds != fold], data[folds == fold]
        fits = {name: fit(training, recipe) for name, recipe in THESIS.items()}
        for name, each in (fits | {"default": fit_automatically(training, rng)}).items():
            sample = each.model.sample(3000, rng)
            scores[name].append(cdist(held, sample).mean() - pdist(sample).mean() / 2)
        nearest = [np.median(cdist(rows, training).min(axis=1)) for rows in (sample, held)]
        novelty.append(nearest[0] / nearest[1])
        low, high = training.min(axis=0), training.max(axis=0)
        beyond.append([100 * np.mean((rows < low) | (rows > high)) for rows in (sample, held)])
    return (
        {name: np.mean(values) for name, values in scores.items()},
        np.mean(novelty),
        np.mean(beyond, axis=0),
    )


def judge(name, study):
    data, samples = (
        pd.read_parquet(study / f"{table}.parquet").to_numpy()
        for table in ("realizations", "samples")
    )
    chosen = pd.read_parquet(study / "comparison.parquet").query("chosen")["model"].item()
    errors = {
        "covariance": squared_error(np.cov(samples.T), np.cov(data.T)),
        "rank correlation": squared_error(*(stats.spearmanr(x).statistic for x in (samples, data))),
        "worst standard deviation": 100 * np.abs(samples.std(0) / data.std(0, ddof=1) - 1).max(),
    }
    has_targets, detail = name == "Mendota", f"{len(data)} × {data.shape[1]}, {chosen}"
    for statistic, error in errors.items():
        limit = MENDOTA_LIMITS[statistic] if has_targets else None
        yield Result(f"{name}: {statistic} error (%)", error, at_most=limit, detail=detail)
    scores, novelty, (sampled, fresh) = held_out(data, np.random.default_rng(1))
    for approach in THESIS:
        ratio = scores["default"] / scores[approach]
        yield Result(
            f"{name}: energy score over {approach}'s", ratio, at_most=1 if has_targets else None
        )
    yield Result(f"{name}: novelty", novelty, 0.8 if has_targets else None)
    yield Result(
        f"{name}: samples beyond the training extremes (%)",
        sampled,
        detail=f"held-out data: {fresh:.2f}",
    )


def results() -> Iterator[Result]:
    for name, settings in RECORDS.items():
        if isinstance(settings["data"], str):
            if not (path := DATA / settings["data"]).is_file():
                print(f"{name}: skipped, as {path} is absent")
                continue
            settings = settings | {"data": str(path.resolve())}
        with tempfile.TemporaryDirectory() as folder:
            run_study(Path(folder), draws=30_000, **settings)
            yield from judge(name, Path(folder) / "results" / "study")
