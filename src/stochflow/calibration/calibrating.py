"""Fitting a study, and storing its samples and its curves."""

import sys
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from stochflow.calibration.fits import HELD_OUT, Fit
from stochflow.calibration.methods.prediction import predict, prediction_runs, quantile_grid
from stochflow.calibration.methods.problem import Problem
from stochflow.calibration.running import Calibration
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.columns import Columns
from stochflow.runtime.files import fingerprints
from stochflow.runtime.tables import write_batches, write_table

POLISHING_STEPS = 30


@dataclass(frozen=True)
class Fitted:
    samples: Columns
    curves: Columns
    best: dict[str, float]
    diagnostics: dict[str, Any]


def _beats_mean(fit: Fit, expected: Array) -> float | None:
    """The share of the draws that predict the held-out readings better than their own mean does."""
    rows, skills = fit.rows, []
    for output in np.unique(rows["output"][rows["role"] == HELD_OUT]):
        own = (rows["role"] == HELD_OUT) & (rows["output"] == output)
        with np.errstate(all="ignore"):
            errors = np.mean((expected[:, own] - rows["observed"][own]) ** 2, axis=1)
        skills.append(errors < rows["observed"][own].var())
    return float(np.mean(skills)) if skills else None


def _true_curve(fit: Fit, problem: Problem, truth: dict[str, float], best: Array) -> Array:
    """The model with its bias at the stated truth. NaN unless that names all which they take."""
    likelihood, names = fit.likelihood, fit.likelihood.prior.names
    of_noise = {name for each in likelihood.series for name in (each.noise, each.length)}
    if {*names} - of_noise - {*truth}:
        return np.full(len(likelihood.readings), np.nan)
    values = np.array([list(map(truth.get, names, best))])
    return np.asarray(likelihood.expected(values, problem.model(values))[0])


def _solve(study: Calibration, fit: Fit, problem: Problem, rng: np.random.Generator) -> Fitted:
    method, prior, most = study.settings.method, fit.likelihood.prior, problem.most_runs
    polishing = min(2 * POLISHING_STEPS * (problem.space.size + 3), most // 10)
    with problem.sparing(prediction_runs(len(fit.likelihood.readings), most) + polishing):
        posterior = study.sampler(method)(problem, study.step.settings["draws"], rng)
    prediction = predict(problem, posterior.values, rng)
    is_informal = method == "glue" and study.settings.likelihood != "formal"
    model = quantile_grid(prediction.expected)
    grids = {"model": model, "new": model if is_informal else quantile_grid(prediction.replicated)}
    curves = fit.rows | {"best": prediction.best, "residual": prediction.residuals}
    if truth := study.step.settings["truth"]:
        curves["truth"] = _true_curve(fit, problem, truth, prediction.best_values)
    curves |= {f"{name}@{k}": row for name, grid in grids.items() for k, row in enumerate(grid)}
    samples = dict(zip(prior.names, np.ascontiguousarray(posterior.values.T), strict=True))
    for name in {each.noise: 0 for each in fit.likelihood.series if each.noise not in samples}:
        samples[name] = np.full(len(posterior.values), prior.constants[name], float)
    diagnostics = {
        "specimen": fit.specimens[0].label if len(study.fits) > 1 else "",
        "runs": problem.runs,
        "nonfinite": problem.nonfinite,
        "effective": posterior.effective,
        "log_evidence": posterior.log_evidence,
        "beats_mean": _beats_mean(fit, prediction.expected),
        **posterior.diagnostics,
    }
    best = dict(zip(prior.names, prediction.best_values.tolist(), strict=True))
    return Fitted(samples, curves, best, diagnostics)


def calibrate(study: Calibration) -> list[Fitted]:
    """Empty on all ranks but the first."""
    results: list[Fitted] = []

    def solve(number: int, fit: Fit, problem: Problem) -> None:
        try:
            results.append(_solve(study, fit, problem, study.step.rng(number)))
        except InputError as error:
            place = f"specimen '{fit.specimens[0].label}': " * (len(study.fits) > 1)
            raise InputError(f"{place}{error}") from None
        finally:
            print(f"{problem.runs:,} runs, {problem.nonfinite:,} not finite", file=sys.stderr)

    for number, fit in enumerate(study.fits):
        study.lead(
            fit, fit.likelihood, study.settings.method, str(number), partial(solve, number, fit)
        )
    return results


def store(study: Calibration, results: list[Fitted]) -> None:
    outputs, fits = study.step.outputs, study.fits
    write_table(
        outputs["samples"],
        {name: column for each in results for name, column in each.samples.items()},
        unit_of=study.settings.units,
        priors={name: law for fit in fits for name, law in fit.priors.items()},
        noises=list({each.noise: 0 for fit in fits for each in fit.likelihood.series}),
        lengths=sorted(
            {each.length for fit in fits for each in fit.likelihood.series if each.length}
        ),
        best={name: value for each in results for name, value in each.best.items()},
        fits=[each.diagnostics for each in results],
        inputs=fingerprints([study.settings.data, *study.settings.model_files]),
    )
    write_batches(
        outputs["curves"],
        (each.curves for each in results),
        along=study.along,
        correlated=study.settings.is_correlated,
    )
