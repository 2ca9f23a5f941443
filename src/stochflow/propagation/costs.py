"""What each step takes, roughly."""

from stochflow.propagation.settings import PropagationStudy
from stochflow.runtime.costs import Cost, model_runs


def running(study: PropagationStudy, mb: float) -> Cost:
    return model_runs(study, study.model, study.own_draws)


def expanding(study: PropagationStudy, mb: float) -> Cost:
    return Cost(5 + 2 * len(study.parameters), 1000, blocks=6)


def summarizing(study: PropagationStudy, mb: float) -> Cost:
    per_draw = 5e-7 + 2e-3 * min(mb, 0.3)  # the inputs grow with the number of outputs
    return Cost(per_draw * study.own_draws, 300, blocks=study.own_draws // 500_000 + 1)
