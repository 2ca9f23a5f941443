"""Whether chains that agree have all missed the same mode, which R̂ cannot tell."""

from functools import wraps

import numpy as np

from stochflow.calibration.methods.exploration import AMPLE_RUNS
from stochflow.calibration.methods.peaks import climb
from stochflow.calibration.methods.problem import Posterior, Problem, Sampler
from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array

MOST_MISSED = 0.05
REMEDY = "leave out `method` for the default, which copes with ridges and several modes"


def _refuse_missed_modes(problem: Problem, points: Array, rng: np.random.Generator) -> None:
    """Peaks that are climbed from the prior must lie near the points, or weigh little."""
    space, margin = problem.space, np.ptp(points, axis=0)
    starts = space.sample(32 if problem.most_runs >= AMPLE_RUNS else 8, rng)
    peaks = climb(problem, np.r_[points[:2], starts], 30).distinct()[0]
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    is_missed = ((peaks.points < low) | (peaks.points > high)).any(axis=1)
    masses = np.exp(peaks.log_masses - peaks.log_masses.max())
    if masses[is_missed].sum() > MOST_MISSED * masses.sum():
        values = space.values(peaks[is_missed].highest[None])[0]
        place = ", ".join(map("{} = {:.4g}".format, space.prior.names, values[:5]))
        raise ConvergenceError(f"the chains agree, but all missed a mode near {place}; {REMEDY}")


def covering_all_modes(sampler: Sampler) -> Sampler:
    @wraps(sampler)
    def checked(problem: Problem, draws: int, rng: np.random.Generator) -> Posterior:
        with problem.sparing(problem.runs_left // 40):
            posterior = sampler(problem, draws, rng)
        _refuse_missed_modes(problem, problem.space.points(posterior.values), rng)
        return posterior

    return checked
