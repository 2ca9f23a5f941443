"""The enhanced GLUE sampler: the marginal posteriors, as an independence proposal.

Each marginal is found on a grid, by summing the likelihood over a Latin hypercube in the other
parameters. The grids lie in the priors' probabilities, and close in on the cells that hold mass.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from stochflow.calibration.methods.chains import Chains, run_until_agreed
from stochflow.calibration.methods.coverage import REMEDY, covering_all_modes
from stochflow.calibration.methods.metropolis import chain_count
from stochflow.calibration.methods.problem import Posterior, Problem, barren
from stochflow.numerics.arrays import Array
from stochflow.numerics.hypercube import latin_hypercube

CELLS, MOST_ROWS, MOST_ZOOMS = 30, 10_000, 5
EVEN_SHARE, PRIOR_SHARE = 0.15, 0.03


@dataclass(frozen=True)
class _Histogram:
    """Of one parameter's prior probability. A little of it covers all of the prior."""

    edges: Array
    cumulative: Array

    @classmethod
    def of(cls, ends: Array, masses: Array) -> "_Histogram":
        edges = np.r_[0, np.linspace(ends[0], ends[1], CELLS + 1), 1]
        inside = np.cumsum((1 - EVEN_SHARE) * masses + EVEN_SHARE / CELLS)
        return cls(edges, (1 - PRIOR_SHARE) * np.r_[0, 0, inside, 1] + PRIOR_SHARE * edges)

    def quantile(self, probabilities: Array) -> Array:
        return np.asarray(np.interp(probabilities, self.cumulative, self.edges))

    def log_density(self, places: Array) -> Array:
        cells = np.searchsorted(self.edges, places.clip(1e-300, 1 - 1e-15)) - 1
        return np.asarray(np.log(np.diff(self.cumulative)[cells] / np.diff(self.edges)[cells]))


def _masses(problem: Problem, box: Array, rows: int, rng: np.random.Generator) -> Array:
    """(parameter, cell), for equal cells of the box."""
    (low, high), logs = box, np.empty((box.shape[1], CELLS))
    cube = latin_hypercube(rows, len(low), rng)
    for axis, cell in np.ndindex(logs.shape):
        moved = cube.copy()
        moved[:, axis] = (cell + cube[:, axis]) / CELLS
        values = problem.space.prior.quantile(low + (high - low) * moved)
        logs[axis, cell] = logsumexp(problem.scores(values, problem.likelihood.log))
    if np.isinf(logs).all(axis=1).any():
        raise barren(rows * CELLS)
    return np.asarray(np.exp(logs - logsumexp(logs, axis=1, keepdims=True)))


def _marginals(problem: Problem, rng: np.random.Generator) -> list[_Histogram]:
    size = problem.space.size
    rows = int(np.clip(problem.most_runs // (3 * MOST_ZOOMS * size * CELLS), 10, MOST_ROWS))
    closer = np.array([np.zeros(size), np.ones(size)])
    for _ in range(MOST_ZOOMS):
        box, masses = closer, _masses(problem, closer, rows, rng)
        has_mass = masses > 1e-6
        cells = np.array(
            [has_mass.argmax(axis=1) - 2, CELLS + 2 - has_mass[:, ::-1].argmax(axis=1)]
        )
        closer = (box[0] + (box[1] - box[0]) * cells / CELLS).clip(0, 1)
        if (cells[1] - cells[0] > CELLS / 2).all():
            break
    return [_Histogram.of(own, each) for own, each in zip(box.T, masses, strict=True)]


@covering_all_modes
def marginal(problem: Problem, draws: int, rng: np.random.Generator) -> Posterior:
    space, histograms = problem.space, _marginals(problem, rng)

    def sample(count: int) -> Array:
        places = np.array([each.quantile(rng.random(count)) for each in histograms])
        return space.points(space.prior.quantile(places.T))

    def log_density(points: Array) -> Array:
        places = zip(histograms, space.prior.cdf(space.values(points)).T, strict=True)
        return np.asarray(space.log_prior(points) + sum(each.log_density(p) for each, p in places))

    def move(points: Array) -> tuple[Array, Array]:
        trials = sample(len(points))
        return trials, log_density(points) - log_density(trials)

    chains = Chains(problem, sample(2 * chain_count(problem)), rng)
    return run_until_agreed(chains, lambda *_: [move], draws, REMEDY)
