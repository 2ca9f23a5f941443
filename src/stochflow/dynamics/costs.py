"""What each step takes, roughly."""

from stochflow.dynamics.settings import DynamicsStudy
from stochflow.runtime.costs import Cost


def reducing(study: DynamicsStudy, mb: float) -> Cost:
    return Cost(5 + 3 * mb, 100 * mb)


def sampling(study: DynamicsStudy, mb: float) -> Cost:
    per_draw = len(study.substructures) * 5e-4 + 0.01 * mb
    return Cost(study.draws * per_draw, 300 + 20 * mb, blocks=study.draws // 64 + 1)
