"""Cross-validating a study's methods."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from stochflow.calibration.fits import Fit
from stochflow.calibration.methods.adaptive import adaptive_near
from stochflow.calibration.methods.problem import Problem
from stochflow.calibration.methods.validation import DRAWS, fold_numbers, point_predictions
from stochflow.calibration.running import Calibration
from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array
from stochflow.runtime.columns import Columns, floats, stacked

SCORES = floats("msep", "error", "predictive_msep")
KINDS = {"method": str, "output": str, "readings": int, **SCORES, "runs": int, "failure": str}


@dataclass
class _Trial:
    """One method's errors. After a fold that does not converge, it tries no more."""

    study: Calibration
    method: str
    outputs: list[Array] = field(default_factory=list)
    errors: list[Array] = field(default_factory=list)
    runs: int = 0
    failure: str = ""

    def fold(self, fit: Fit, is_hidden: Array, known: Array, block: int, problem: Problem) -> None:
        if self.failure:
            return
        sampler = self.study.sampler(self.method)
        if self.method == "adaptive" and len(known) >= DRAWS:
            sampler = partial(adaptive_near, known)
        try:
            values = sampler(problem, DRAWS, self.study.step.rng(block)).values
            self.errors.append(
                (point_predictions(problem, values) - fit.rows["observed"])[:, is_hidden]
            )
            self.outputs.append(fit.rows["output"][is_hidden])
        except ConvergenceError as error:
            self.failure = str(error).partition(";")[0]
        self.runs += problem.runs

    @np.errstate(all="ignore")
    def rows(self) -> list[dict[str, Any]]:
        own = {"method": self.method, "runs": self.runs, "failure": self.failure}
        if self.failure:
            return [own | {"output": "", "readings": 0} | dict.fromkeys(SCORES, np.nan)]
        outputs, rows = np.concatenate([np.empty(0, str), *self.outputs]), []
        for output in dict.fromkeys(outputs.tolist()):
            at_mean, predictive = np.hstack(self.errors)[:, outputs == output] ** 2
            scores = {"msep": at_mean.mean(), "predictive_msep": predictive.mean()}
            scores["error"] = at_mean.std() / np.sqrt(max(len(at_mean) - 1, 1))
            rows.append(own | {"output": output, "readings": len(at_mean)} | scores)
        return rows


def cross_validate(study: Calibration, samples: Columns) -> Columns:
    """Every method meets the same folds. Empty on all ranks but the first."""
    settings = study.step.settings
    methods = dict.fromkeys([study.settings.method, *(settings["compare"] or [])])
    trials, folds = [_Trial(study, method) for method in methods], settings["folds"]
    for number, fit in enumerate(study.fits):
        numbers = fold_numbers(fit.likelihood, folds, study.step.rng(-1 - number))
        known = np.array([samples[name] for name in fit.likelihood.prior.names]).T
        for fold in np.unique(numbers[numbers >= 0]).tolist() if (numbers >= 0).sum() > 1 else []:
            likelihood, block = fit.likelihood.without(numbers == fold), number * folds + fold
            for trial in trials if likelihood.counts else []:
                main = partial(trial.fold, fit, numbers == fold, known, block)
                study.lead(fit, likelihood, trial.method, f"{trial.method}{block}", main)
    return stacked([row for trial in trials for row in trial.rows()], KINDS)
