"""Metropolis-Hastings chains that run side by side until they agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from stochflow.calibration.methods.problem import ENOUGH_DRAWS, Posterior, Problem
from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array, evenly_chosen, ratio

Move = Callable[[Array], tuple[Array, Array | float]]
"""From points to trials, with log q(point | trial) − log q(trial | point)."""
MOST_R_HAT, MOST_STEPS, KEPT_STEPS, RUNS_PER_DRAW = 1.02, 16_384, 512, 30


@dataclass
class Chains:
    problem: Problem
    points: Array
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self.logs = self.problem.log_density(self.points)

    def advance(self, moves: Sequence[Move], steps: int, kept: int) -> tuple[Array, float]:
        """Points and log-density at `kept` of the steps, as (step, chain, column), and the
        share of moves that were accepted."""
        path, accepted, marks = [], 0.0, set(evenly_chosen(steps, kept).tolist())
        for step in range(steps):
            trials, correction = moves[step % len(moves)](self.points)
            logs = self.problem.log_density(trials)
            takes = self.logs - self.rng.standard_exponential(len(logs)) < logs + correction
            self.points = np.where(takes[:, None], trials, self.points)
            self.logs, accepted = np.where(takes, logs, self.logs), accepted + takes.mean()
            if step in marks:
                path.append(np.c_[self.points, self.logs])
        return np.array(path), float(accepted / steps)


def agreement(path: Array) -> tuple[float, float]:
    """The worst split R̂ and effective size, of the ranks and of their distance from the middle.

    Both come from the scatter between the chains, so a stuck chain cannot hide.
    """
    path = path[len(path) % 2 :]
    flat = path.reshape(-1, path.shape[2]).T
    ranks = np.array([np.searchsorted(np.sort(each), each) / len(each) for each in flat]).T
    halves = np.c_[ranks, np.abs(ranks - 0.5)].reshape(2, len(path) // 2, path.shape[1], -1)
    means, total = halves.mean(axis=1), halves.var(axis=(0, 1, 2))
    unmoved = (np.arange(len(total)) % path.shape[2] < path.shape[2] - 1) * 1.0
    between = np.where(total > 1e-12, ratio(means.var(axis=(0, 1)), total), unmoved)
    whole = ratio(means.mean(axis=0).var(axis=0, ddof=1), total).max()
    r_hat = 1 / np.sqrt(max(1 - between.max(), 1e-6))
    return float(r_hat), float(path.shape[1] / max(whole, 1 / len(path)))


def run_until_agreed(
    chains: Chains, moves_after: Callable[[Array, float], Sequence[Move]], draws: int, remedy: str
) -> Posterior:
    """Each leg is twice the last, and all but the final one are warm-up. The moves of a leg are
    fixed, and chosen from the path and the acceptance of the one before."""
    count, problem = len(chains.points), chains.problem
    path, accepted, steps, r_hat = np.c_[chains.points, chains.logs][None], 0.25, 32, np.inf
    most_steps = max(MOST_STEPS, problem.most_runs // 500)
    while steps <= most_steps and steps * count <= problem.runs_left:
        kept = max(KEPT_STEPS, -(-draws // count))
        path, accepted = chains.advance(moves_after(path[..., :-1], accepted), steps, kept)
        r_hat, effective = agreement(path)
        is_last = 2 * steps > most_steps or 2 * steps * count > problem.runs_left
        is_ample = effective >= draws / 2 or steps * count >= RUNS_PER_DRAW * draws or is_last
        if r_hat <= MOST_R_HAT and effective >= min(ENOUGH_DRAWS, draws) and is_ample:
            points = path[..., :-1].swapaxes(0, 1).reshape(-1, problem.space.size)
            rows = chains.rng.permutation(np.arange(draws) * len(points) // draws)
            diagnostics = {"r_hat": r_hat, "acceptance": accepted, "chains": count, "steps": steps}
            values = problem.space.values(points[rows])
            return Posterior(values, min(effective, draws), None, diagnostics)
        steps *= 2
    state = (
        f"R̂ is {r_hat:.4g}, above {MOST_R_HAT}" if MOST_R_HAT < r_hat < np.inf else "too few draws"
    )
    raise ConvergenceError(
        f"the {count} chains had not converged after {problem.runs:,} model runs ({state}); "
        f"{remedy}"
    )
