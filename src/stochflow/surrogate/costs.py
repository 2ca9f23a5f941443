"""What each step takes, roughly."""

from math import prod

from stochflow.runtime.costs import Cost, model_runs
from stochflow.surrogate.settings import SurrogateStudy


def running(study: SurrogateStudy, mb: float) -> Cost:
    runs = prod(study.shape) + study.validation
    return model_runs(study, study.model, runs) if study.model else Cost()


def varying(study: SurrogateStudy, mb: float) -> Cost:
    runs = sum(count ** len(study.shape) for count in study.convergence or [])
    return model_runs(study, study.model, runs) if study.model else Cost()


def reading(study: SurrogateStudy, mb: float) -> Cost:
    return Cost(1 + mb, 10 * mb)


def fitting(study: SurrogateStudy, mb: float) -> Cost:
    return Cost(5 + 100 * mb, 1000, blocks=64)
