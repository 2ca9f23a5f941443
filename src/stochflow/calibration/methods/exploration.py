"""Finding where the posterior lies, in two ways that fail on different problems.

Tempering from the prior copes with rough and broad posteriors, but can pass a narrow peak by.
Climbing from many starts finds narrow peaks, but needs slopes.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from stochflow.calibration.methods.mixture import Mixture
from stochflow.calibration.methods.peaks import Peaks, climb
from stochflow.calibration.methods.problem import Problem
from stochflow.calibration.methods.weights import Weighted
from stochflow.errors import ConvergenceError, InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.tempering import temper

Start = Callable[[Array, Array], Array]
"""A log-density, from points and the log-prior at them."""
AMPLE_RUNS = 200_000
"""With fewer allowed, runs are taken to be dear."""
NEGLIGIBLE, MOST_PEAKS, REPEATS, MOST_STARTS = 12.0, 64, 4, 2048
RIDGE_PEAKS, RIDGE_POINTS, MOST_HOPS = 10, 400, 6
MOST_MISFIT = 1e13
"""Of the log-likelihood. Beyond it, rounding drowns the differences between draws."""
MOST_SCANNED = 10_000
SHARP = 100
"""The precision of a peak that is a tenth as wide as the prior."""


@dataclass(frozen=True)
class Survey:
    cloud: Array
    """Tempered particles and points along a ridge, if there are any."""
    peaks: Peaks
    is_ridge: bool
    is_cut_short: bool
    """Whether the limit on runs ended a search whose starts still reached different heights."""


def around_peaks(peaks: Peaks) -> Mixture:
    """Laplace's approximations. Their masses are rough, so the weights are evened out."""
    masses = np.exp(np.maximum(peaks.log_masses - peaks.log_masses.max(), -NEGLIGIBLE) / 2)
    factors = np.linalg.inv(np.linalg.cholesky(peaks.precisions)).mT
    return Mixture(masses / masses.sum(), peaks.points, factors)


def tempered(problem: Problem, starts: Array, start: Start, rng: np.random.Generator) -> Array:
    """Particles carried from draws of the density `start` to the posterior, or none if stuck."""
    last: list[Array] = []

    def parts(points: Array) -> list[Array]:
        """Both are asked for at the same points, and share their work."""
        if not last or last[0] is not points:
            priors, logs = problem.log_parts(points)
            own = np.maximum(start(points, priors), -1e300)
            last[:] = points, own, priors - own + logs
        return last[1:]

    with (
        problem.sparing(2 * problem.runs_left // 3),
        suppress(ConvergenceError, np.linalg.LinAlgError),
        np.errstate(all="ignore"),
    ):
        if particles := temper(starts, lambda u: parts(u)[0], lambda u: parts(u)[1], rng):
            return particles.points
    return starts[:0]


def _weighty(found: Peaks) -> tuple[Peaks, bool, bool]:
    """The peaks that matter; whether more starts would hardly find others; whether they are
    rather points of a ridge, which no two starts reach at the same place."""
    peaks, sizes = found.distinct()
    masses = np.exp(peaks.log_masses - peaks.log_masses.max())
    is_complete = masses[sizes < REPEATS].sum() < 0.02 * masses.sum()
    is_ridge = np.sum(masses > 0.02) > RIDGE_PEAKS
    order = np.argsort(-masses, kind="stable")[:MOST_PEAKS]
    return peaks[order[masses[order] > np.exp(-NEGLIGIBLE)]], is_complete, is_ridge


def _chosen(points: Array, logs: Array, count: int) -> Array:
    """Half are the best of the draws, and half are any."""
    best, others = np.split(np.argsort(-logs, kind="stable"), [count // 2])
    return points[np.r_[best, np.sort(others)[: count // 2]]]


def _hop(problem: Problem, found: Peaks, count: int, spare: int, rng: np.random.Generator) -> Peaks:
    """Start from the peaks with one parameter drawn afresh, while that finds others of weight."""
    for _ in range(MOST_HOPS):
        peaks, size = _weighty(found)[0], problem.space.size
        if problem.runs_left - 20 * count * (size + 3) < spare // 2:
            break
        is_fresh = np.arange(count)[:, None] % size == np.arange(size)
        parents = found.distinct()[0].points[: len(peaks.points) + 2]  # and two runners-up
        starts = parents[np.arange(count) // size % len(parents)]
        starts = np.where(is_fresh, problem.space.sample(count, rng), starts)
        found = Peaks.joined(found, climb(problem, starts))
        if logsumexp(_weighty(found)[0].log_masses) < logsumexp(peaks.log_masses) + 0.05:
            break
    return found


def _crests(problem: Problem, top: Array, length: int) -> tuple[Array, Array]:
    """The other local maxima along each axis through `top`, and their log-densities."""
    space, free, steps = problem.space, problem.likelihood.free, np.arange(length)
    places = np.outer((steps + 0.5) / length, np.ones(space.size))
    grids = space.points(space.prior.quantile(places)).T[free]
    lines = np.tile(top, (len(free), length, 1))
    lines[np.arange(len(free)), :, free] = grids
    logs = problem.log_density(np.concatenate(lines)).reshape(grids.shape)
    padded = np.pad(logs, [(0, 0), (1, 1)], constant_values=-np.inf)
    own = np.abs(grids - top[free, None]).argmin(axis=1, keepdims=True)
    is_crest = (logs > padded[:, :-2]) & (logs >= padded[:, 2:]) & (np.abs(steps - own) > 1)
    return lines[is_crest], logs[is_crest]


def _scan(problem: Problem, found: Peaks, count: int, rng: np.random.Generator) -> Peaks:
    """A run costs a hundredth of a climb, so try many points and climb from the best few."""
    top, size = found.highest, len(problem.likelihood.free)
    if (runs := min(problem.runs_left // 10, MOST_SCANNED)) < 10 * size:
        return found
    groups = _crests(problem, top, runs // size), problem.possible_draws(runs, rng, top)
    starts = [points[np.argsort(-logs, kind="stable")[: count // 2]] for points, logs in groups]
    return Peaks.joined(found, climb(problem, np.concatenate(starts)))


def _search(
    problem: Problem, starts: Array, cloud: Array, rng: np.random.Generator
) -> tuple[Peaks, bool]:
    """Starts double until nearly all reach the greatest height or, if many do not, until each
    peak of weight has been reached often. Also tells whether the runs ran short before that."""
    count, before, spare = len(starts), problem.runs, problem.runs_left // 2
    found, fewest = climb(problem, np.r_[starts, cloud]), 8 * count
    while True:
        repeats = np.sum(found.heights > found.heights.max() - 1) - len(cloud)
        peaks, is_complete, is_ridge = _weighty(found)
        is_plain = repeats >= 0.75 * count and len(peaks.points) <= 2
        is_thorough = repeats >= 2 * REPEATS and count >= fewest
        is_done = repeats >= RIDGE_POINTS if is_ridge else is_complete and (is_plain or is_thorough)
        is_short = problem.runs_left - (problem.runs - before) < spare
        if is_done or is_short or 2 * count > MOST_STARTS:
            break
        starts = _chosen(*problem.possible_draws(8 * count, rng, found.highest), count)
        found, count = Peaks.joined(found, climb(problem, starts)), 2 * count
    free = problem.likelihood.free
    # Where the model is flat away from a narrow peak, all starts reach one height too.
    if len(free) and (not is_plain or (peaks.precisions[0, free, free] < SHARP).all()):
        found = _scan(problem, found, fewest // 8, rng)
    if not (is_plain or _weighty(found)[2]):
        found = _hop(problem, found, fewest // 4, spare, rng)
    return found, bool(is_short and not is_done and repeats < 0.75 * count)


def _scattered(problem: Problem, found: Peaks, rng: np.random.Generator) -> Array:
    """Points close enough to the high peaks to lie within the posterior, however it bends."""
    high = found[found.heights > found.heights.max() - NEGLIGIBLE / 2]
    widths = 1 / np.sqrt(problem.space.size * high.precisions.diagonal(axis1=1, axis2=2))
    points = np.concatenate(high.points + widths * rng.standard_normal((4, *widths.shape)))
    return np.asarray(points[np.isfinite(problem.space.log_prior(points))])


def _is_nearly_normal(problem: Problem, peaks: Peaks, rng: np.random.Generator) -> bool:
    laplace = around_peaks(peaks)
    points = laplace.sample(min(150, problem.runs_left // 10 + 1), rng)
    logs = problem.log_density(points) - laplace.log_density(points)
    return Weighted.of(points, logs).efficiency > 0.4


def _refuse_misfit(problem: Problem, found: Peaks) -> None:
    if (misfit := -found.heights.max()) > MOST_MISFIT:
        ratio = np.sqrt(2 * misfit / problem.likelihood.counts.total())
        raise InputError(
            f"the priors or the noise rule the data out: the best fit misses the readings by about "
            f"{ratio:.0e} times the noise; check the units and the priors, and leave out a `noise` "
            "that is too small"
        )


def explore(problem: Problem, rng: np.random.Generator) -> Survey:
    """Where runs are dear, tempering is kept for posteriors that are far from normal.

    The problem may be given a space in which the posterior is straighter.
    """

    def particles() -> Array:
        if len(points) <= 2 * space.size:
            return points[:0]
        return tempered(
            problem, np.resize(points, (count, space.size)), lambda _, prior: prior, rng
        )

    space, is_ample = problem.space, problem.most_runs >= AMPLE_RUNS
    count = max(192 if is_ample else 96, 16 * space.size)
    points, logs = problem.possible_draws(count, rng)
    cloud = particles() if is_ample else points[:0]
    found, is_cut_short = _search(
        problem, _chosen(points, logs, 32 if is_ample else 8), cloud[:: count // 4], rng
    )
    _refuse_misfit(problem, found)
    peaks, _, is_ridge = _weighty(found)
    if not (is_ample or _is_nearly_normal(problem, peaks, rng)):
        cloud = particles()
    if is_ridge:
        cloud = np.r_[cloud, _scattered(problem, found, rng)]
    if len(cloud) > 8 * space.size and (other := space.straightened(cloud)) is not space:
        problem.space, cloud = other, other.points(space.values(cloud))
        peaks = _weighty(climb(problem, other.points(space.values(peaks.points)), 5))[0]
    return Survey(cloud, peaks, is_ridge, is_cut_short)
