"""Random-walk Metropolis, with steps shaped by the chains' own past (Haario et al. 2001)."""

from dataclasses import dataclass

import numpy as np

from stochflow.calibration.methods.chains import Chains, Move, run_until_agreed
from stochflow.calibration.methods.coverage import REMEDY, covering_all_modes
from stochflow.calibration.methods.problem import Posterior, Problem
from stochflow.numerics.arrays import Array

FIRST_LEGS, FIRST_STEPS = 12, 24


@dataclass
class _Walk:
    rng: np.random.Generator
    factor: Array
    reach: float = 1.0

    def step(self, points: Array) -> tuple[Array, float]:
        # Lengths vary, so that a chain far out, or in a narrow place, still moves.
        lengths = self.reach * self.rng.lognormal(0, 0.7, (len(points), 1))
        return points + lengths * self.rng.standard_normal(points.shape) @ self.factor.T, 0.0

    def adapt(self, path: Array, accepted: float) -> list[Move]:
        size, offsets = path.shape[2], (path - path.mean(axis=0)).reshape(-1, path.shape[2])
        if len(path) > 1:
            covariance = offsets.T @ offsets / len(offsets) + 0.01 * self.factor @ self.factor.T
            self.factor = np.linalg.cholesky(covariance + 1e-12 * np.diag(covariance.diagonal()))
            self.reach = float(np.clip(self.reach * np.exp(2 * (accepted - 0.3)), 0.1 / size, 3))
        return [self.step]


def chain_count(problem: Problem) -> int:
    return int(np.clip(problem.most_runs // 5000, 8, 64))


@covering_all_modes
def metropolis(problem: Problem, draws: int, rng: np.random.Generator) -> Posterior:
    """The chains start apart, at the best of some draws of the prior."""
    count, size = chain_count(problem), problem.space.size
    points, logs = problem.possible_draws(16 * count, rng)
    starts = points[np.resize(np.argsort(-logs, kind="stable"), count)]
    chains, walk = Chains(problem, starts, rng), _Walk(rng, 0.3 * np.eye(size), 2 / np.sqrt(size))
    for _ in range(FIRST_LEGS):
        path, accepted = chains.advance([walk.step], FIRST_STEPS, FIRST_STEPS)
        walk.adapt(path[..., :-1], accepted)
    return run_until_agreed(chains, walk.adapt, draws, REMEDY)
