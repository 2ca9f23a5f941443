"""Coverage of 95% intervals, in percent, over simulated repeats with a known truth."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.measure import Result
from stochflow.field.methods.automatic import fit_automatically
from stochflow.field.methods.bootstrap import Bootstrap
from stochflow.field.methods.chain import fit
from stochflow.field.methods.fisher import fisher_intervals
from stochflow.field.methods.recipe import Recipe
from stochflow.field.methods.simulate import lognormal_field
from stochflow.field.settings import Uncertainty
from stochflow.numerics.resampling import streams_from

REPEATS = 200
LEVEL, REPLICATES = Uncertainty().level, Uncertainty().replicates
POPULATION = lognormal_field(np.random.default_rng(0))
TRUTH = np.array([POPULATION.mean(), POPULATION.std()])


def covered(intervals, truth):
    lower, upper = intervals.moments
    return 100 * np.mean((lower <= truth) & (truth <= upper), axis=1)


def default_intervals(data, rng):
    chosen = fit_automatically(data, rng)
    return chosen, Bootstrap(chosen, streams_from(rng)).intervals(LEVEL, REPLICATES)


def lognormal(repeat):
    rng = np.random.default_rng([1, repeat])
    data = POPULATION.sample(1500, rng)
    chosen, intervals = default_intervals(data, rng)
    fisher = fisher_intervals(fit(data, Recipe("maxent", order=4)), LEVEL)
    sets = chosen.model.sample(30_000, rng), POPULATION.sample(30_000, rng)
    beyond = [np.mean((each < data.min(axis=0)) | (each > data.max(axis=0))) for each in sets]
    unreached = np.mean((sets[1] < sets[0].min(axis=0)) | (sets[1] > sets[0].max(axis=0)))
    return (
        *covered(intervals, TRUTH),
        *covered(fisher, TRUTH),
        *(100 * np.array([*beyond, unreached])),
    )


def few(repeat):
    rng = np.random.default_rng([2, repeat])
    return covered(default_intervals(POPULATION.sample(60, rng), rng)[1], TRUTH)


def dependent(repeat):
    """Five unit normal points, each following its last value with correlation 0.8."""
    rng = np.random.default_rng([3, repeat])
    data = rng.normal(size=(1000, 5))
    for row in range(1, len(data)):
        data[row] = 0.8 * data[row - 1] + 0.6 * data[row]
    return covered(default_intervals(data, rng)[1], np.array([[0], [1]]))


STUDIES = {
    lognormal: {
        "Lognormal field, n = 1,500: mean": (92, 98),
        "Lognormal field, n = 1,500: standard deviation": (92, 98),
        "The same by Fisher information: mean": (),
        "The same by Fisher information: standard deviation": (),
        "Samples beyond the data's extremes": (),
        "Fresh data beyond the data's extremes": (),
        "Fresh data beyond the extremes of 30,000 samples": (),
    },
    few: {"Lognormal field, n = 60: mean": (), "Lognormal field, n = 60: standard deviation": ()},
    dependent: {
        "Serially correlated, n = 1,000: mean": (),
        "Serially correlated, n = 1,000: standard deviation": (),
    },
}


def results() -> Iterator[Result]:
    with ProcessPoolExecutor() as pool:
        for study, targets in STUDIES.items():
            table = np.array(list(pool.map(study, range(REPEATS))))
            for (name, bounds), values in zip(targets.items(), table.T, strict=True):
                error = values.std(ddof=1) / np.sqrt(REPEATS)
                yield Result(name, values.mean(), *bounds, detail=f"± {error:.2g}")
