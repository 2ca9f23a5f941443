"""The simulated population, and how far samples are from it."""

import numpy as np

from stochflow.field.methods.simulate import wanted_rank_correlation
from stochflow.numerics.arrays import Array
from stochflow.numerics.correlation import rank_correlation
from stochflow.papers.das_chaos.example import Example, difference
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import ACCENT, DATA, MODEL, legend_above, panels

MEAN, STD, RANKS, COVARIANCE = (
    f"{name} (%)" for name in ("mean", "standard deviation", "rank correlation", "covariance")
)


def _population(study: Stored) -> dict[str, Array]:
    return {name: np.array(part) for name, part in study.notes("simulated")["population"].items()}


def _differences(example: Example, values: Array) -> dict[str, float]:
    """The thesis' C_yy is the measurements' covariance; the rest are the population's."""
    population = _population(example.study)
    ranks = wanted_rank_correlation(population["positions"])
    return {
        MEAN: difference(values.mean(axis=0), population["mean"]),
        STD: difference(values.std(axis=0, ddof=1), population["std"]),
        RANKS: difference(rank_correlation(values), ranks),
        COVARIANCE: difference(np.cov(values.T), np.cov(example.data.T)),
    }


def locations(study: Stored) -> Made:
    figure, (axis,) = panels(wide=False, height=3)
    axis.plot(*_population(study)["positions"].T, "o", color=DATA, ms=2.5, clip_on=False)
    axis.set(xlabel="Spatial direction 1", ylabel="Spatial direction 2", aspect="equal")
    axis.set(xlim=(0, None), ylim=(0, None))
    return Made(figure)


def statistics(study: Stored) -> Made:
    figure, (axis,) = panels(wide=False)
    population = _population(study)
    numbers = 1 + np.arange(len(population["mean"]))
    axis.plot(numbers, population["mean"], "o", ms=2, color=MODEL, label="Mean")
    axis.plot(numbers, population["std"], "s", ms=2, color=ACCENT, label="Standard deviation")
    axis.set(xlabel="Location $q$", ylabel="Statistic of $y_q$", ylim=(0, None))
    legend_above(figure, axis)
    return Made(figure)


def measurements(study: Stored) -> Made:
    example = Example(study)
    row = _differences(example, example.data)
    del row[COVARIANCE]
    return Made([row], row)


def reconstruction(study: Stored) -> Made:
    example = Example(study)
    row = _differences(example, example.field(example.scores))
    del row[MEAN]
    return Made([row], row | {"modes": example.reduction.count})


def schemes(study: Stored) -> Made:
    example = Example(study)
    samples = {
        "chains": example.field(example.first_ends),
        "chaos": example.field(example.routes.chaos_draws),
        "chaos by quadrature": study.matrix("samples"),
    }
    found = {name: _differences(example, values) for name, values in samples.items()}
    values = {f"{name}: {key}": value for name, row in found.items() for key, value in row.items()}
    constant = example.field(example.routes.coefficients[0])
    values["chaos: constant term (%)"] = difference(constant, _population(study)["mean"])
    return Made([{"scheme": name} | row for name, row in found.items()], values)
