"""What each step takes, roughly."""

from stochflow.design.settings import DesignStudy
from stochflow.runtime.costs import Cost, model_runs


def ranking(study: DesignStudy, mb: float) -> Cost:
    runs = [model_runs(study, model, study.runs) for model in study.models.values()]
    seconds = sum(each.seconds for each in runs) + 2e-3 * study.draws * (study.sensors or 1)
    return Cost(seconds, max(each.mb for each in runs), blocks=64, cores=study.cores_per_run)
