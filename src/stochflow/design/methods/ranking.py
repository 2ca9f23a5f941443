"""Ranking designs by either approach, with the errors and the gain from each sensor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb
from typing import Literal

import numpy as np

from stochflow.design.methods.components import DATA_SETS
from stochflow.design.methods.local import Local, sensitivities
from stochflow.design.methods.measures import Measure, Name, measure_of
from stochflow.design.methods.monte_carlo import MonteCarlo, Share
from stochflow.design.methods.noise import Noise
from stochflow.design.methods.priors import Prior, draw
from stochflow.design.methods.problem import Design, Problem
from stochflow.design.methods.search import is_small, order_of_gain, search
from stochflow.design.methods.simulation import GROUPS
from stochflow.design.methods.tails import tail_shift
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array, centre
from stochflow.numerics.resampling import in_turn, streams_from

Search = Literal["auto", "exhaustive", "greedy"]
MOST_LISTED, MOST_EXHAUSTIVE = 1000, 25  # the latter in multiples of what `auto` would try
HINTS, HINT_POINTS, PILOT_DRAWS = 4, 48, 256
MOST_FAILURES, FAINTEST_NOISE, LARGEST_GLOBAL = 0.02, 1e-9, 120


@dataclass(frozen=True)
class Goal:
    sensors: int | Sequence[Design]
    """How many, or the designs to choose from."""
    criterion: Name = "trace"
    weights: Array | None = None
    search: Search = "auto"
    places: Array | None = None
    """A row per candidate. A search does not tell apart those with one place and one signal."""


@dataclass(frozen=True)
class Utilities:
    designs: list[Design]
    values: Array
    errors: Array
    margin_errors: Array
    """Of each utility's excess over the best. Common random numbers keep these small."""
    draws: Array
    """Data sets, or points at which the sensitivities were taken."""
    variances: Array
    """Expected, of each of the prediction's components."""


@dataclass(frozen=True)
class Ranking:
    ranked: Utilities
    order: list[int]
    steps: Utilities
    """With none of the best design's sensors, and after each in that order."""
    signals: Array
    """Each candidate's standard deviation under the prior, over that of its noise."""
    search: str
    tried: int
    sound: float = 1.0
    """The share of the best design's data sets whose posteriors were found."""


def rank_locally(model: Array, prediction: Array, noise: Noise, goal: Goal) -> Ranking:
    """From `local.sensitivities` of the model and of the prediction."""
    local = Local(model, prediction, noise, _unweighted(goal))
    prior = local.spreads(()).mean(axis=0)
    local = replace(local, measure=measure_of(goal.criterion, prior, goal.weights))
    signals = np.sqrt(((model / noise.std) ** 2).sum(axis=1).mean(axis=0))
    designs, how = _designs(local, goal, signals)
    if how == "listed":
        designs.sort(key=lambda design: local.utilities([design])[0])
    order = order_of_gain(local, designs[0])
    return _ranking(local, designs, order, signals, how)


def most_sensors(sensors: int | Sequence[Design]) -> int:
    return sensors if isinstance(sensors, int) else max(map(len, sensors))


def check_global_size(sensors: int | Sequence[Design], prior: Prior) -> None:
    if max(most_sensors(sensors), len(prior.moments[0])) > LARGEST_GLOBAL:
        raise InputError(
            f"the global approach is limited to {LARGEST_GLOBAL} sensors and as many parameters; "
            "set `method: local` and `at: prior`"
        )


def rank_globally(
    problem: Problem,
    goal: Goal,
    rng: np.random.Generator,
    draws: int = 2048,
    share: Share = in_turn,
) -> Ranking:
    check_global_size(goal.sensors, problem.prior)
    points, blocks = draw(problem.prior, PILOT_DRAWS, rng), -(-draws // DATA_SETS)
    (signals,) = share(lambda _: _signals(problem, points), 1)
    streams = streams_from(rng)
    weights = np.ones(1) if goal.weights is None and goal.criterion == "trace" else goal.weights
    (shift,) = share(lambda _: tail_shift(problem.prediction, problem.prior, weights, rng), 1)
    simulated = MonteCarlo(problem, _unweighted(goal), signals, shift, streams, share)
    simulated.extend([()], blocks)
    prior = simulated.spreads(()).mean(axis=0)
    simulated.measure = replace(measure_of(goal.criterion, prior, goal.weights), block=GROUPS)
    designs, how = _designs(simulated, goal, signals, points[:HINT_POINTS])
    designs = simulated.race(designs, draws)
    order = order_of_gain(simulated, designs[0])
    simulated.extend(_prefixes(order), blocks)
    sound = float(np.mean([each.sound for each in simulated.outcomes[designs[0]]]))
    ranking = _ranking(simulated, designs, order, signals, how)
    return replace(ranking, sound=sound)


def _unweighted(goal: Goal) -> Measure:
    """Enough to find the prior's spread, on which the weights depend."""
    return Measure(np.ones(1), goal.criterion == "determinant")


def _signals(problem: Problem, points: Array) -> Array:
    readings = problem.model(points)
    is_sound = np.isfinite(np.hstack([readings, problem.prediction(points)])).all(axis=1)
    if is_sound.mean() < 1 - MOST_FAILURES:
        raise InputError(
            f"the model or the prediction is not finite for {1 - is_sound.mean():.0%} of the "
            "prior, "
            f"as at {points[is_sound.argmin()].tolist()}; narrow the priors to where they hold"
        )
    signals = (centre(readings[is_sound])[1] / problem.noise.std).std(axis=0)
    if signals.max() * FAINTEST_NOISE > 1:
        raise InputError(
            f"`noise` is under {FAINTEST_NOISE:g} of the signal, where rounding decides the "
            "posterior; raise it, or set `method: local`"
        )
    return np.asarray(signals)


def _designs(
    criterion: Local | MonteCarlo, goal: Goal, signals: Array, points: Array | None = None
) -> tuple[list[Design], str]:
    if not isinstance(sensors := goal.sensors, int):
        return list(dict.fromkeys(tuple(sorted(each)) for each in sensors)), "listed"
    count, most = comb(criterion.candidates, sensors), MOST_EXHAUSTIVE * criterion.exhaustive
    if goal.search == "exhaustive" and count > most:
        raise InputError(
            f"there are more designs than the {most:,} that can be tried one by one; remove "
            "`search: exhaustive`, or some candidates"
        )
    kinds = None
    if goal.places is not None:
        rows = np.c_[goal.places, signals.astype(np.float32)]  # equal but for rounding
        kinds = np.unique(rows, axis=0, return_inverse=True)[1]
    if goal.search == "exhaustive" or (goal.search == "auto" and is_small(criterion, sensors)):
        return search(criterion, sensors, exhaustive=True, kinds=kinds), "exhaustive"
    hints = []
    if isinstance(criterion, MonteCarlo) and points is not None:
        (hints,) = criterion.share(lambda _: _hints(criterion, sensors, points, kinds), 1)
    return search(criterion, sensors, hints, kinds=kinds), "greedy with exchange"


def _hints(simulated: MonteCarlo, sensors: int, points: Array, kinds: Array | None) -> list[Design]:
    """The averaged local approach has no noise to hide small differences, and is often right."""
    problem = simulated.problem
    with np.errstate(all="ignore"):
        model, prediction = (
            np.nan_to_num(sensitivities(response, problem.prior, points), posinf=0, neginf=0)
            for response in (problem.model, problem.prediction)
        )
    local = Local(model, prediction, problem.noise, simulated.measure, sweeps=3)
    return search(local, sensors, exhaustive=is_small(local, sensors), kinds=kinds)[:HINTS]


def _prefixes(order: list[int]) -> list[Design]:
    return [tuple(sorted(order[:count])) for count in range(len(order) + 1)]


def _ranking(
    criterion: Local | MonteCarlo, designs: list[Design], order: list[int], signals: Array, how: str
) -> Ranking:
    ranked = _utilities(
        criterion, designs if how == "listed" else designs[:MOST_LISTED], designs[0]
    )
    steps = _utilities(criterion, _prefixes(order), designs[0])
    return Ranking(ranked, order, steps, signals, how, len(designs))


def _utilities(criterion: Local | MonteCarlo, designs: list[Design], best: Design) -> Utilities:
    measure, reference = criterion.measure, criterion.spreads(best)
    rows = [
        (
            measure(spreads.mean(axis=0)),
            measure.error(spreads),
            measure.margin_error(spreads, reference),
            len(spreads) * (1 if isinstance(criterion, Local) else DATA_SETS // GROUPS),
            measure.variances(spreads.mean(axis=0)),
        )
        for spreads in map(criterion.spreads, designs)
    ]
    values, errors, margin_errors, draws, variances = map(np.array, zip(*rows, strict=True))
    values, slopes = measure.stated(values)
    return Utilities(designs, values, slopes * errors, slopes * margin_errors, draws, variances)
