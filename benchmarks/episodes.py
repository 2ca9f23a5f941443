"""Deconvolution on simulated episodes: the default's errors over the thesis', and its coverage."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from benchmarks.measure import Result
from stochflow.deconvolution.methods import episodes, simulate
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.pooled import fit_and_tune
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.posterior import deconvolve
from stochflow.deconvolution.methods.statistics import STATISTICS, statistics
from stochflow.deconvolution.methods.training import train

SETS, TRAINING, TESTS, TWO_BOUT_TESTS = 10, 30, 50, 10
FIRST_SEED = 1000


def judged(estimate, truth):
    """Relative errors of the curve and the peak, and whether each interval holds the truth."""
    inputs = np.interp(estimate.times, truth.times, truth.values)
    true, (point, lower, upper) = (
        statistics(truth.times, truth.values[None])[0],
        estimate.statistics,
    )
    curve = np.linalg.norm(estimate.curve[0] - inputs) / np.linalg.norm(inputs)
    return [curve, abs(point[0] / true[0] - 1), *((lower <= true) & (true <= upper))]


def one_training_set(seed, tests):
    """Rows of (bouts, method, what `judged` gives)."""
    rng = np.random.default_rng(seed)
    pairs = [simulate.episode(str(k), rng).pair for k in range(TRAINING)]
    population = train(pairs, Model())[0].overall
    pooled, rows = fit_and_tune(pairs, population, Scheme()), {bouts: [] for bouts in tests}
    for bouts, count in tests.items():
        for _ in range(count):
            case = simulate.episode("test", rng, bouts)
            outputs = case.pair.outputs.less(episodes.baseline(case.pair.outputs, population, True))
            outputs = outputs[~episodes.spikes(outputs, population)]
            both = deconvolve(outputs, population, rng), pooled.deconvolve(outputs)
            rows[bouts].append([judged(each, case.truth) for each in both])
    return {bouts: np.mean(own, axis=0) for bouts, own in rows.items()}


def results() -> Iterator[Result]:
    with ProcessPoolExecutor() as pool:
        work = partial(one_training_set, tests={1: TESTS, 2: TWO_BOUT_TESTS})
        sets = list(pool.map(work, range(FIRST_SEED, FIRST_SEED + SETS)))
    for bouts, title in {1: "One bout", 2: "Two bouts"}.items():
        own = np.array([each[bouts] for each in sets])
        (ours, theirs), errors = own.mean(axis=0), own[:, 0].std(axis=0, ddof=1) / np.sqrt(SETS)
        for k, name in enumerate(["curve", "peak"]):
            limit = 0.6 if bouts == 1 else 1 if name == "curve" else None
            detail = f"{ours[k]:.1%} over {theirs[k]:.1%}"
            yield Result(
                f"{title}: {name} error over pooled's",
                ours[k] / theirs[k],
                at_most=limit,
                detail=detail,
            )
        for k, name in enumerate(STATISTICS, 2):
            limits = (68, 82) if bouts == 1 and k < 5 else (None, None)
            detail = f"± {100 * errors[k]:.1f}; pooled {100 * theirs[k]:.0f}"
            yield Result(f"{title}: 75% intervals hold the {name}", 100 * ours[k], *limits, detail)
