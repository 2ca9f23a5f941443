"""What each step takes, roughly."""

from dataclasses import replace

from stochflow.calibration.settings import CalibrationStudy
from stochflow.runtime.costs import Cost, model_runs


def sampling(study: CalibrationStudy, mb: float) -> Cost:
    cost = model_runs(study, study.model, study.most_runs // 20)
    return replace(cost, blocks=16 if study.is_cheap else 256)


def validating(study: CalibrationStudy, mb: float) -> Cost:
    cost = sampling(study, mb)
    return replace(cost, seconds=cost.seconds * (study.folds or 1))
