"""Validating a study's methods, on folds of its readings or on fresh cases."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from stochflow.calibration.fits import FITTED, Fit
from stochflow.calibration.methods.adaptive import adaptive_near
from stochflow.calibration.methods.prediction import prediction_runs
from stochflow.calibration.methods.problem import Problem, Sampler
from stochflow.calibration.methods.validation import DRAWS, fold_numbers, point_predictions
from stochflow.calibration.running import Calibration
from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array
from stochflow.numerics.hypercube import latin_hypercube
from stochflow.runtime.columns import Columns, floats, stacked

SCORES = floats("msep", "error", "predictive_msep")
KINDS = {"method": str, "output": str, "readings": int, **SCORES, "runs": int, "failure": str}
PRIOR, PRIOR_DRAWS = "prior", 10_000


@dataclass
class _Trial:
    """One method's errors. After a fit that does not converge, it tries no more."""

    study: Calibration
    method: str
    outputs: list[Array] = field(default_factory=list)
    errors: list[Array] = field(default_factory=list)
    runs: int = 0
    failure: str = ""
    values: Array = field(default_factory=lambda: np.empty(0))
    """The latest samples."""

    def sample(self, sampler: Sampler, draws: int, block: int, problem: Problem) -> None:
        try:
            if not self.failure:
                self.values = sampler(problem, draws, self.study.step.rng(block)).values
        except ConvergenceError as error:
            self.failure = str(error).partition(";")[0]
        self.runs += problem.runs

    def predict(self, fit: Fit, is_hidden: Array, problem: Problem) -> None:
        if not self.failure:
            errors = point_predictions(problem, self.values) - fit.rows["observed"]
            self.errors.append(errors[:, is_hidden])
            self.outputs.append(fit.rows["output"][is_hidden])

    def fold(self, fit: Fit, is_hidden: Array, known: Array, block: int, problem: Problem) -> None:
        sampler = self.study.sampler(self.method)
        if self.method == "adaptive" and len(known) >= DRAWS:
            sampler = partial(adaptive_near, known)
        with problem.sparing(prediction_runs(len(is_hidden), problem.most_runs) + 1):
            self.sample(sampler, DRAWS, block, problem)
        self.predict(fit, is_hidden, problem)

    @np.errstate(all="ignore")
    def rows(self, repeats: int = 1) -> list[dict[str, Any]]:
        """Where several fits meet the same readings, the error is from their scatter."""
        own = {"method": self.method, "runs": self.runs, "failure": self.failure}
        if self.failure:
            return [own | {"output": "", "readings": 0} | dict.fromkeys(SCORES, np.nan)]
        outputs, rows = np.concatenate([np.empty(0, str), *self.outputs]), []
        for output in dict.fromkeys(outputs.tolist()):
            at_mean, predictive = np.hstack(self.errors)[:, outputs == output] ** 2
            scores = {"msep": at_mean.mean(), "predictive_msep": predictive.mean()}
            units = at_mean.reshape(repeats, -1).mean(axis=1) if repeats > 1 else at_mean
            scores["error"] = units.std() / np.sqrt(max(len(units) - 1, 1))
            rows.append(own | {"output": output, "readings": len(at_mean) // repeats} | scores)
        return rows


def _trials(study: Calibration) -> list[_Trial]:
    methods = dict.fromkeys([study.settings.method, *(study.step.settings["compare"] or [])])
    return [_Trial(study, method) for method in methods]


def _samples_of(fit: Fit, samples: Columns) -> Array:
    return np.array([samples[name] for name in fit.likelihood.prior.names]).T


def validate_on_fresh_cases(study: Calibration, samples: Columns) -> Columns:
    """Every fit predicts them all, and so does the prior. Empty on all ranks but the first."""
    fresh, prior = study.fresh_cases(), study.fits[0].likelihood.prior
    (cases,), (own, *others) = fresh.fits, (trials := _trials(study))

    def predict(trial: _Trial, number: int) -> None:
        main = partial(trial.predict, cases, cases.rows["role"] == FITTED)
        fresh.lead(cases, cases.likelihood, trial.method, f"test-{trial.method}{number}", main)

    cube = latin_hypercube(PRIOR_DRAWS, len(prior.names), study.step.rng(-1))
    predict(unfitted := _Trial(study, PRIOR, values=prior.quantile(cube)), 0)
    for number, fit in enumerate(study.fits):
        own.values = _samples_of(fit, samples)
        for trial in others:
            main = partial(trial.sample, study.sampler(trial.method), len(own.values), number)
            study.lead(fit, fit.likelihood, trial.method, f"{trial.method}{number}", main)
        for trial in trials:
            predict(trial, number)
    rows = [row for trial in trials for row in trial.rows(len(study.fits))]
    return stacked(unfitted.rows() + rows, KINDS)


def cross_validate(study: Calibration, samples: Columns) -> Columns:
    """Every method meets the same folds. Empty on all ranks but the first."""
    trials, folds = _trials(study), study.step.settings["folds"]
    for number, fit in enumerate(study.fits):
        numbers = fold_numbers(fit.likelihood, folds, study.step.rng(-1 - number))
        known = _samples_of(fit, samples)
        for fold in np.unique(numbers[numbers >= 0]).tolist() if (numbers >= 0).sum() > 1 else []:
            likelihood, block = fit.likelihood.without(numbers == fold), number * folds + fold
            for trial in trials if likelihood.counts else []:
                main = partial(trial.fold, fit, numbers == fold, known, block)
                study.lead(fit, likelihood, trial.method, f"{trial.method}{block}", main)
    return stacked([row for trial in trials for row in trial.rows()], KINDS)
