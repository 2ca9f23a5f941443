"""The default method: explore, fit a proposal to what was found, and weigh draws from it.

Importance weights are exact whatever the proposal, so they settle the shares of the modes and give
the evidence. Where no proposal fits well enough, Markov chains take over.
"""

from dataclasses import dataclass, replace

import numpy as np

from stochflow.calibration.methods.chains import Chains, Move, run_until_agreed
from stochflow.calibration.methods.exploration import AMPLE_RUNS, around_peaks, explore, tempered
from stochflow.calibration.methods.mixture import Mixture, fit_mixture
from stochflow.calibration.methods.peaks import climb
from stochflow.calibration.methods.problem import ENOUGH_DRAWS, Posterior, Problem, least_effective
from stochflow.calibration.methods.proposal import Proposal
from stochflow.calibration.methods.weights import Weighted
from stochflow.numerics.arrays import Array

GOOD_EFFICIENCY, LEAST_EFFICIENCY = 0.55, 0.01
SURPLUS = 1.25
"""Effective draws per sample, so that few samples are copies."""
MOST_UNSEEN, MOST_VARIANCE_SHARE = 0.01, 0.4
ATTEMPTS, MOST_ROUNDS, MOST_COMPONENTS, MOST_AT_ONCE, RUNS_PER_DRAW = 4, 12, 96, 100_000, 40
REMEDY = (
    "raise `max_runs`, narrow the priors, or fix a parameter that the data cannot tell from another"
)


@dataclass
class _Sampler:
    problem: Problem
    proposal: Proposal
    rng: np.random.Generator

    def log_weights(self, points: Array) -> Array:
        priors, logs = self.problem.log_parts(points)
        return np.asarray(priors + logs - self.proposal.log_density(points, priors))

    def draw(self, count: int) -> Weighted:
        points = self.proposal.sample(count, self.rng)
        return Weighted.of(points, self.log_weights(points))

    def refit(self, drawn: Weighted, components: int) -> None:
        if drawn.effective:
            self.proposal = self.proposal.refitted(drawn, components, self.rng)

    def bridge(self, drawn: Weighted, count: int) -> Weighted:
        """Better points by tempering from the proposal, where its weights say too little."""
        if drawn.effective:  # the heaviest draw may lie below a peak that is new
            peak = climb(self.problem, drawn.points[[drawn.logs.argmax()]])
            self.proposal = self.proposal.guarding(around_peaks(peak))
        starts = self.proposal.sample(count, self.rng)
        cloud = tempered(self.problem, starts, self.proposal.log_density, self.rng)
        return Weighted.equally(cloud) if len(cloud) else drawn

    def adapt(self) -> Weighted:
        """Refits with ever more draws and components, and is content with ever less."""
        size, left = self.problem.space.size, self.problem.runs_left
        count = max(2000, 20 * size**2) if left > AMPLE_RUNS / 2 else max(300, 10 * size**2)
        components = int(np.clip(len(self.proposal.guard.weights) // 2, 4, MOST_COMPONENTS))
        drawn = seen = self.draw(min(count, left // 4 + 1))
        for attempt in range(MOST_ROUNDS):
            is_good = drawn.efficiency > GOOD_EFFICIENCY * 0.85 ** max(attempt - 2, 0)
            is_futile = attempt >= 4 and drawn.efficiency < LEAST_EFFICIENCY and size > 10
            if is_good or is_futile or self.problem.runs_left < max(left // 2, 4 * count):
                break
            is_thin = max(drawn.effective, seen.effective) < 5 * size + 15 and attempt % 2 == 0
            self.refit(self.bridge(drawn, count // 4) if is_thin else seen, components)
            drawn = self.draw(count)
            seen += drawn
            components, count = min(2 * components, MOST_COMPONENTS), min(3 * count // 2, 40_000)
        return drawn

    def extend(self, drawn: Weighted, draws: int, least: float) -> Weighted:
        """Until the weights are worth `draws`, unless their efficiency falls to `least`."""
        wanted = max(int(SURPLUS * draws), min(ENOUGH_DRAWS, self.problem.most_runs // 20))
        most = min(RUNS_PER_DRAW * max(wanted, 1000), drawn.tried + 3 * self.problem.runs_left // 4)
        while drawn.effective < wanted and drawn.tried < most and drawn.efficiency > least:
            lacking = 1.03 * (wanted - drawn.effective) / max(drawn.efficiency, LEAST_EFFICIENCY)
            count = min(int(lacking) + 50, max(MOST_AT_ONCE, drawn.tried // 2), most - drawn.tried)
            drawn += self.draw(count)
        return drawn

    def by_chains(self, drawn: Weighted, draws: int) -> Posterior:
        def moves_after(path: Array, _: float) -> list[Move]:
            if len(path) > 1:
                self.refit(Weighted.equally(np.concatenate(path)), MOST_COMPONENTS // 3)
            return self.proposal.moves(self.rng)

        count = int(np.clip(self.problem.runs_left // 30_000, 16, 256))
        if drawn.effective < count:
            drawn = self.bridge(drawn, 4 * count)
        if not drawn.effective:
            drawn = Weighted.equally(self.problem.possible_draws(count, self.rng)[0])
        chains = Chains(self.problem, drawn.resample(count, self.rng)[0], self.rng)
        return run_until_agreed(chains, moves_after, draws, REMEDY)

    def settle(self, witnesses: Array, draws: int) -> Posterior:
        """Witnesses were found without the proposal. One that outweighs every draw stands for
        mass which the draws have missed."""
        for attempt in range(1, ATTEMPTS + 1):
            if (drawn := self.adapt()).efficiency < LEAST_EFFICIENCY:
                break
            drawn = self.extend(drawn, draws, least := drawn.efficiency / 4 * (attempt < ATTEMPTS))
            unseen = witnesses[self.log_weights(witnesses) > drawn.logs.max() + 1]
            is_seen = len(unseen) <= MOST_UNSEEN * len(witnesses)
            is_even = drawn.weights.max() ** 2 * drawn.effective < MOST_VARIANCE_SHARE
            is_enough = drawn.effective >= min(ENOUGH_DRAWS, draws) and drawn.efficiency > least
            if is_seen and is_even and is_enough:
                points, effective = drawn.resample(draws, self.rng)
                if effective >= least_effective(draws):
                    values = self.problem.space.values(points)
                    return Posterior(values, effective, drawn.log_mean, drawn.diagnostics)
            self.refit(drawn, MOST_COMPONENTS // 2)
            if not is_seen:
                self.proposal = self.proposal.guarding(_around(witnesses, 8, self.rng))
        return self.by_chains(drawn, draws)


def _around(cloud: Array, most: int, rng: np.random.Generator) -> Mixture:
    count = int(np.clip(len(cloud) // (cloud.shape[1] + 2) ** 2, 1, most))
    return fit_mixture(cloud, np.full(len(cloud), 1 / len(cloud)), count, rng)


def adaptive(problem: Problem, draws: int, rng: np.random.Generator) -> Posterior:
    survey = explore(problem, rng)
    guard = around_peaks(survey.peaks)
    if len(survey.cloud):
        cloud = _around(survey.cloud, MOST_COMPONENTS // 2 if survey.is_ridge else 3, rng)
        whole = _around(survey.cloud, 1, rng)  # widened, since a few particles show no tails
        guard = Mixture.joined(
            (3, guard), (6, cloud), (1, replace(whole, factors=1.5 * whole.factors))
        )
    found = _Sampler(problem, Proposal(problem.space, guard), rng).settle(survey.cloud, draws)
    diagnostics = {**found.diagnostics, "search_cut_short": survey.is_cut_short}
    return replace(found, diagnostics=diagnostics)


def adaptive_near(
    values: Array, problem: Problem, draws: int, rng: np.random.Generator
) -> Posterior:
    """Without exploring, from draws of a posterior that is much like this one."""
    problem.space = problem.space.straightened(problem.space.points(values[:2000]))
    points = problem.space.points(values[:2000])
    close = _around(points, 8, rng)
    proposal = Proposal(problem.space, replace(close, factors=2 * close.factors))
    proposal = proposal.refitted(Weighted.equally(points), 8, rng)
    return _Sampler(problem, replace(proposal, guard_share=0.2), rng).settle(points[:0], draws)
