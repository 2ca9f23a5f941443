"""Sensor design: closed forms, quadrature, and the speed of the search."""

from dataclasses import replace

import numpy as np

from benchmarks.measure import Result, race
from benchmarks.quadrature import expected_variance
from stochflow.design.methods.local import Local, sensitivities
from stochflow.design.methods.measures import Measure
from stochflow.design.methods.noise import Noise
from stochflow.design.methods.priors import Given
from stochflow.design.methods.problem import Problem
from stochflow.design.methods.ranking import Goal, rank_globally, rank_locally
from stochflow.design.methods.search import greedy, search
from stochflow.numerics.arrays import tensor_grid
from stochflow.numerics.distributions import Independent

SEEDS = 10


def given(*laws):
    return Given(Independent.of({f"p{k}": law for k, law in enumerate(laws)}))


def linear(size, candidates, noise, rng):
    """Readings with unit variance under the prior, and the closed form for any design."""
    model, prediction = rng.normal(size=(size, candidates)), rng.normal(size=(size, 2))
    model /= np.linalg.norm(model, axis=0)

    def exact(design):
        precision = np.eye(size) + model[:, design] @ model[:, design].T / noise**2
        return np.trace(prediction.T @ np.linalg.inv(precision) @ prediction)

    prior, errors = given(*[{"normal": [0, 1]}] * size), Noise(np.full(candidates, noise))
    return Problem(lambda p: p @ model, lambda p: p @ prediction, prior, errors), exact


def slopes(problem):
    mean = problem.prior.moments[0][None]
    pair = (sensitivities(f, problem.prior, mean) for f in (problem.model, problem.prediction))
    return *pair, problem.noise


def closed_form(noise):
    goal, misses, scores, errors = Goal([(0, 1), (2, 3, 4, 5)]), [], [], []
    for rng in map(np.random.default_rng, range(SEEDS)):
        problem, exact = linear(3, 6, noise, rng)
        found = rank_locally(*slopes(problem), goal).ranked
        misses += [*np.abs(found.values / list(map(exact, found.designs)) - 1)]
        found = rank_globally(problem, goal, rng).ranked
        scores += [*(found.values - list(map(exact, found.designs))) / found.errors]
        errors += [*found.errors / found.values]
    yield Result(f"Local, noise {noise:g}: largest relative error", max(misses), at_most=1e-6)
    detail = (
        f"{len(scores)} designs: mean {np.mean(scores):.2f}, scatter {np.std(scores):.2f}; "
        f"median standard error {np.median(errors):.1%}"
    )
    name = f"Global, noise {noise:g}: largest error in standard errors"
    yield Result(name, np.abs(scores).max(), at_most=3, detail=detail)


def heavy_tail():
    """exp(1.5 x) for a standard normal x, to which the sensors leave the variance `left`."""
    along, ratios, errors = np.full((6, 1), 6**-0.5), [], []
    for rng in map(np.random.default_rng, range(SEEDS)):
        problem, _ = linear(6, 2, 0.1, rng)
        found = rank_locally(*slopes(replace(problem, prediction=lambda p: p @ along)), Goal(2))
        exact = np.exp(4.5) * (1 - np.exp(-2.25 * found.ranked.values[0]))
        problem = replace(problem, prediction=lambda p: np.exp(1.5 * p @ along))
        found = rank_globally(problem, Goal(2), rng).ranked
        ratios, errors = [*ratios, found.values[0] / exact], [*errors, found.errors[0] / exact]
    yield Result(
        "Global, log-normal prediction: largest error in standard errors",
        np.max(np.abs(np.subtract(ratios, 1)) / errors),
        at_most=3,
        detail=f"{np.mean(ratios):.3f} of the exact; median standard error {np.median(errors):.1%}",
    )


def against_quadrature():
    one = Problem(
        lambda p: np.hstack([p**2, p / 3, np.sin(4 * p), np.abs(p - 1)]),
        np.copy,
        given({"uniform": [-1, 2]}),
        Noise(np.ones(4)),
    )
    two = Problem(
        lambda p: p[:, :1] * np.sin(p[:, 1:] * [0.3, 1, 2, 4]),
        lambda p: p[:, :1] * p[:, 1:] ** 2,
        given({"lognormal": [1, 0.3]}, {"uniform": [0.5, 3]}),
        Noise(np.ones(4)),
    )
    cases = [
        (one, 1, 0.1, 20_000),
        (one, 1, 0.001, 200_000),
        (two, 2, 0.1, 200),
        (two, 2, 0.01, 600),
    ]
    for problem, size, noise, nodes in cases:
        problem, rng = replace(problem, noise=Noise(np.full(4, noise))), np.random.default_rng(0)
        points = problem.prior.law.quantile(tensor_grid(*[(np.arange(nodes) + 0.5) / nodes] * size))
        found = rank_globally(problem, Goal(size), rng).ranked
        exact, errors = np.transpose(
            [expected_variance(problem, each, points, rng) for each in found.designs]
        )
        local = rank_locally(*slopes(problem), Goal(size)).ranked.designs[0]
        yield Result(
            f"Quadrature, dimension {size}, noise {noise:g}: standard errors",
            np.max(np.abs(found.values - exact) / np.hypot(found.errors, errors)),
            at_most=3,
            detail=f"at most {np.abs(found.values / exact - 1).max():.1%} off; the local choice "
            f"leaves {exact[found.designs.index(local)] / exact[0]:.3g} times the variance",
            accurate=exact.argmin() == 0,
        )


class Reinverting(Local):
    """The same search, with every candidate's posterior inverted afresh, in one batch."""

    def promising(self, design):
        readings, prediction = self.model[0] / self.noise.std, self.prediction[0]
        precision = np.eye(len(readings)) + readings[:, design] @ readings[:, design].T
        inverses = np.linalg.inv(precision + readings.T[:, :, None] * readings.T[:, None])
        return [-np.tensordot(inverses, prediction @ prediction.T)]


class Looping(Local):
    """The same again, one candidate at a time."""

    def promising(self, design):
        readings, prediction = self.model[0] / self.noise.std, self.prediction[0]
        precision = np.eye(len(readings)) + readings[:, design] @ readings[:, design].T
        inverses = [np.linalg.inv(precision + np.outer(each, each)) for each in readings.T]
        return [-np.tensordot(inverses, prediction @ prediction.T)]


def speed(size, peer, name, target=20):
    problem, exact = linear(size, 1000, 0.1, np.random.default_rng(0))
    ours, theirs = (kind(*slopes(problem), Measure(np.ones(2))) for kind in (Local, peer))
    ways = {
        "greedy": lambda local: greedy(local, 10),
        "exchanges": lambda local: search(local, 10)[0],
    }
    for label, choose in ways.items():
        yield race(
            f"10 of 1,000 sensors, {size} parameters, {label}",
            target,
            lambda choose=choose: choose(ours),
            {f"re-inverting {name}": lambda choose=choose: choose(theirs)},
            exact,
        )


def results():
    yield from speed(3, Looping, "one by one")
    for size, target in (3, None), (10, 20), (30, 20):
        yield from speed(size, Reinverting, "in a batch", target)
    for noise in 0.3, 0.001:
        yield from closed_form(noise)
    yield from heavy_tail()
    yield from against_quadrature()
