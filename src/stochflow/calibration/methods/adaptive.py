"""The default method: explore, fit a mixture to what was found, and weigh draws from it.

Importance weights are exact whatever the mixture, so they settle the shares of the modes and give
the evidence. Where no mixture fits well enough, Markov chains take over.
"""

from dataclasses import dataclass, replace

import numpy as np

from stochflow.calibration.methods.chains import Chains, Move, run_until_agreed
from stochflow.calibration.methods.exploration import AMPLE_RUNS, around_peaks, explore, tempered
from stochflow.calibration.methods.mixture import Mixture, fit_mixture, shares
from stochflow.calibration.methods.peaks import climb
from stochflow.calibration.methods.problem import ENOUGH_DRAWS, Posterior, Problem
from stochflow.calibration.methods.weights import Weighted
from stochflow.numerics.arrays import Array

PRIOR_SHARE, GUARD_SHARE = 0.01, 0.05
ATTEMPTS = 4
GOOD_EFFICIENCY, LEAST_EFFICIENCY, MOST_UNSEEN = 0.55, 0.01, 0.01
MOST_ROUNDS, MOST_COMPONENTS, MOST_AT_ONCE, RUNS_PER_DRAW = 12, 96, 100_000, 40
REMEDY = (
    "raise `max_runs`, narrow the priors, or fix a parameter that the data cannot tell from another"
)


@dataclass(frozen=True)
class _Sampler:
    problem: Problem
    rng: np.random.Generator
    guard: Mixture
    """What exploring found. It stays in every proposal, so that no mode is forgotten."""

    def log_proposal(self, mixture: Mixture, points: Array, priors: Array | None = None) -> Array:
        priors = self.problem.space.log_prior(points) if priors is None else priors
        own = mixture.log_density(points) + np.log1p(-PRIOR_SHARE)
        return shares(np.array([own, priors + np.log(PRIOR_SHARE)]))[1]

    def propose(self, mixture: Mixture, count: int) -> Array:
        own = count - self.rng.binomial(count, PRIOR_SHARE)
        priors = self.problem.space.sample(count - own, self.rng)
        return np.concatenate([mixture.sample(own, self.rng), priors])

    def log_weights(self, mixture: Mixture, points: Array) -> Array:
        priors, logs = self.problem.log_parts(points)
        return np.asarray(priors + logs - self.log_proposal(mixture, points, priors))

    def draw(self, mixture: Mixture, count: int) -> Weighted:
        points = self.propose(mixture, count)
        return Weighted.of(points, self.log_weights(mixture, points))

    def refit(self, drawn: Weighted, components: int) -> Mixture:
        size = self.problem.space.size
        copies = drawn.copies(max(1000, 100 * components, 10 * size**2), self.rng)
        # A few great weights show where to go, and must not be all that is fitted.
        weights = np.minimum(copies[copies > 0], max(copies.sum() / (20 * size + 50), 1))
        supported = weights.sum() ** 2 / (weights @ weights) / (size + 2) ** 2
        count = int(np.clip(supported, 1, components))
        fitted = fit_mixture(drawn.points[copies > 0], weights / weights.sum(), count, self.rng)
        return Mixture.joined((1 - GUARD_SHARE, fitted), (GUARD_SHARE, self.guard))

    def bridge(self, mixture: Mixture, count: int) -> Weighted | None:
        """By tempering from the proposal, where its weights say too little."""
        starts = self.propose(mixture, count)
        cloud = tempered(self.problem, starts, lambda u: self.log_proposal(mixture, u), self.rng)
        return Weighted.of(cloud, np.zeros(len(cloud))) if len(cloud) else None

    def adapt(self, mixture: Mixture) -> tuple[Mixture, Weighted]:
        size, left = self.problem.space.size, self.problem.runs_left
        count = max(2000, 20 * size**2) if left > AMPLE_RUNS / 2 else max(300, 10 * size**2)
        components = int(np.clip(len(mixture.weights) // 2, 4, MOST_COMPONENTS))
        drawn = self.draw(mixture, min(count, left // 4 + 1))
        for attempt in range(MOST_ROUNDS):
            is_good = drawn.efficiency > GOOD_EFFICIENCY * 0.85 ** max(attempt - 2, 0)
            is_futile = attempt >= 3 and drawn.efficiency < LEAST_EFFICIENCY and size > 6
            if is_good or is_futile or self.problem.runs_left < max(left // 2, 2 * count):
                break
            is_thin = drawn.effective < 5 * size + 15
            if is_thin and drawn.effective:  # the heaviest draw may lie below a peak that is new
                peak = around_peaks(climb(self.problem, drawn.points[[drawn.logs.argmax()]]))
                mixture = Mixture.joined((3, mixture), (1, peak))
            basis = (is_thin and self.bridge(mixture, count // 4)) or drawn
            if basis.effective:
                mixture = self.refit(basis, components)
            drawn = self.draw(mixture, count)
            components, count = min(2 * components, MOST_COMPONENTS), min(3 * count // 2, 40_000)
        return mixture, drawn

    def extend(self, mixture: Mixture, drawn: Weighted, draws: int, least: float) -> Weighted:
        """Until the weights are worth `draws`, unless their efficiency falls to `least`."""
        wanted = max(draws, min(ENOUGH_DRAWS, self.problem.most_runs // 20))
        most = min(RUNS_PER_DRAW * max(wanted, 1000), drawn.tried + 3 * self.problem.runs_left // 4)
        while drawn.effective < wanted and drawn.tried < most and drawn.efficiency > least:
            lacking = 1.03 * (wanted - drawn.effective) / max(drawn.efficiency, LEAST_EFFICIENCY)
            count = min(int(lacking) + 50, max(MOST_AT_ONCE, drawn.tried // 2), most - drawn.tried)
            drawn += self.draw(mixture, count)
        return drawn

    def moves(self, mixture: Mixture) -> list[Move]:
        rng, size = self.rng, self.problem.space.size

        def jump(points: Array) -> tuple[Array, Array]:
            trials = rng.permutation(self.propose(mixture, len(points)))
            return trials, self.log_proposal(mixture, points) - self.log_proposal(mixture, trials)

        def walk(points: Array) -> tuple[Array, Array]:
            """In the shape of a component, chosen by its share of the density at the point."""
            before, rows = shares(mixture.log_parts(points)[0])[0], np.arange(len(points))
            own = (before.cumsum(axis=0)[:-1] < rng.random(len(points))).sum(axis=0)
            steps = (mixture.factors[own] @ rng.standard_normal((*points.shape, 1)))[..., 0]
            trials = points + rng.lognormal(0.4, 0.7, (len(points), 1)) / np.sqrt(size) * steps
            after = shares(mixture.log_parts(trials)[0])[0]
            return trials, np.log(after[own, rows] / before[own, rows])

        def slide(points: Array) -> tuple[Array, float]:
            """Along one axis, by anything from a component's width to the prior's."""
            rows, axes = np.arange(len(points)), rng.integers(size, size=len(points))
            lengths = 2 * np.minimum(widths[axes], 1) ** rng.random(len(points))
            trials = points.copy()
            trials[rows, axes] += lengths * rng.standard_normal(len(points))
            return trials, 0.0

        widths = np.linalg.norm(mixture.factors, axis=2).min(axis=0)
        return [jump, slide, walk, slide, walk, slide]

    def by_chains(self, mixture: Mixture, drawn: Weighted, draws: int) -> Posterior:
        count = int(np.clip(self.problem.runs_left // 30_000, 16, 256))
        basis = (drawn.effective < count and self.bridge(mixture, 4 * count)) or drawn
        starts = (
            basis.resample(count, self.rng)[0] if basis.effective else self.guard.means[[0] * count]
        )

        def moves_after(path: Array, _: float) -> list[Move]:
            points = path.reshape(-1, path.shape[2])
            seen = Weighted.of(points, np.zeros(len(points)))
            return self.moves(self.refit(seen, MOST_COMPONENTS // 3) if len(path) > 1 else mixture)

        return run_until_agreed(Chains(self.problem, starts, self.rng), moves_after, draws, REMEDY)

    def settle(self, mixture: Mixture, witnesses: Array, draws: int) -> Posterior:
        """Witnesses were found without the mixture. One that outweighs every draw stands for
        mass which the draws have missed."""
        for attempt in range(ATTEMPTS):
            mixture, drawn = self.adapt(mixture)
            if drawn.efficiency < LEAST_EFFICIENCY:
                break
            least = drawn.efficiency / 4 * (attempt < ATTEMPTS - 1)
            drawn = self.extend(mixture, drawn, draws, least)
            logs = self.log_weights(mixture, witnesses) if len(witnesses) else np.full(1, -np.inf)
            unseen = float(np.mean(logs > drawn.logs.max() + 1))
            is_even = drawn.efficiency > least and drawn.weights.max() ** 2 * drawn.effective < 0.4
            if drawn.effective >= min(ENOUGH_DRAWS, draws) and is_even and unseen <= MOST_UNSEEN:
                points, effective = drawn.resample(draws, self.rng)
                found = drawn.diagnostics | {"components": len(mixture.weights)}
                return Posterior(
                    self.problem.space.values(points), effective, drawn.log_mean, found
                )
            mixture = self.refit(drawn, MOST_COMPONENTS // 2)
            if unseen > MOST_UNSEEN:
                mixture = Mixture.joined((1, mixture), (1, _around(witnesses, self.rng)))
        return self.by_chains(mixture, drawn, draws)


def _around(cloud: Array, rng: np.random.Generator, most: int = 3) -> Mixture:
    count = int(np.clip(len(cloud) // (cloud.shape[1] + 2) ** 2, 1, most))
    return fit_mixture(cloud, np.full(len(cloud), 1 / len(cloud)), count, rng)


def adaptive(problem: Problem, draws: int, rng: np.random.Generator) -> Posterior:
    survey = explore(problem, rng)
    guard = around_peaks(survey.peaks)
    if len(survey.cloud):
        cloud = _around(survey.cloud, rng, MOST_COMPONENTS // 2 if survey.is_ridge else 3)
        guard = Mixture.joined((1, guard), (2, cloud))
    return _Sampler(problem, rng, guard).settle(guard, survey.cloud, draws)


def adaptive_near(
    values: Array, problem: Problem, draws: int, rng: np.random.Generator
) -> Posterior:
    """Without exploring, from draws of a posterior that is much like this one."""
    points = problem.space.points(values[:2000])
    close = _around(points, rng, 8)
    guard = Mixture.joined((1, close), (1, replace(close, factors=2 * close.factors)))
    return _Sampler(problem, rng, guard).settle(guard, points[:0], draws)
