"""What each step takes, roughly."""

from stochflow.propagation.settings import PropagationStudy
from stochflow.runtime.costs import Cost, model_runs


def running(study: PropagationStudy, mb: float) -> Cost:
    return model_runs(study, study.model, study.own_draws)


def expanding(study: PropagationStudy, mb: float) -> Cost:
    return Cost(5 + 2 * len(study.parameters), 1000, blocks=6)


def summarizing(study: PropagationStudy, mb: float) -> Cost:
    return Cost(3e-6 * study.own_draws, 300, blocks=study.own_draws // 500_000 + 1)
