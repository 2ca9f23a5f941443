"""What each step takes, roughly."""

from stochflow.deconvolution.settings import DeconvolutionStudy
from stochflow.runtime.costs import Cost

MB_PER_EPISODE = 0.01


def _episodes(study: DeconvolutionStudy, mb: float) -> float:
    simulated = study.simulate.training + study.simulate.signals if study.simulate else 0
    return max(mb / MB_PER_EPISODE, simulated)


def reading(study: DeconvolutionStudy, mb: float) -> Cost:
    return Cost(2 + 0.01 * _episodes(study, mb), 30 * mb)


def fitting(study: DeconvolutionStudy, mb: float) -> Cost:
    return Cost(2 + 0.2 * _episodes(study, mb) * study.is_trained, 30 * mb)


def refining(study: DeconvolutionStudy, mb: float) -> Cost:
    return Cost(len(study.resolutions or []) * fitting(study, mb).seconds, 30 * mb)


def deconvolving(study: DeconvolutionStudy, mb: float) -> Cost:
    return Cost(_episodes(study, mb) * (0.3 + 2e-4 * study.draws), 500 + 10 * mb, blocks=256)


def validating(study: DeconvolutionStudy, mb: float) -> Cost:
    return Cost(_episodes(study, mb) * (1 + 0.2 * study.folds), 500, blocks=study.folds)
