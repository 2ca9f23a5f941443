"""What each step takes, roughly."""

from stochflow.field.methods.recipe import CHAINS
from stochflow.field.settings import FieldStudy, Simulation
from stochflow.runtime.costs import Cost


def _data(study: FieldStudy, mb: float) -> float:
    data = study.data
    return max(mb, 1e-4 * data.rows * data.records) if isinstance(data, Simulation) else mb


def _seconds_per_replicate(study: FieldStudy, mb: float) -> float:
    return 0.05 + 0.05 * _data(study, mb)


def fitting(study: FieldStudy, mb: float) -> Cost:
    return Cost(2 + 0.5 * _data(study, mb), 16 * _data(study, mb))


def choosing(study: FieldStudy, mb: float) -> Cost:
    return Cost(8 + 2 * _data(study, mb), 16 * mb, blocks=6)


def intervals(study: FieldStudy, mb: float) -> Cost:
    replicates = study.replicates if study.intervals == "bootstrap" else 10
    return Cost(replicates * _seconds_per_replicate(study, mb), 16 * mb, blocks=replicates / 10)


def cross_checking(study: FieldStudy, mb: float) -> Cost:
    return Cost(
        2 + 5e-5 * study.chains, 16 * mb + 2e-4 * study.chains, blocks=study.chains / CHAINS
    )


def sampling(study: FieldStudy, mb: float) -> Cost:
    return Cost(study.draws * (5e-6 + 3e-5 * mb), 4 * mb, blocks=study.draws / 1000)


def ensemble(study: FieldStudy, mb: float) -> Cost:
    fits = study.replicates * _seconds_per_replicate(study, mb)
    return Cost(fits + study.draws * (5e-6 + 3e-6 * mb), 16 * mb, blocks=study.replicates)


def interpolating(study: FieldStudy, mb: float) -> Cost:
    return Cost(study.draws * (2e-6 + 1e-6 * mb), 4 * mb)
