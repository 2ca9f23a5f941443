"""Tables that describe a population and the training episodes behind it."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.kernels import shortened
from stochflow.deconvolution.methods.pooled_strata import PooledStrata
from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.methods.training import Member
from stochflow.numerics.arrays import Array
from stochflow.runtime.columns import Columns, floats, stacked

SENSORS = 1000


def member_table(pairs: Sequence[Pair], members: Sequence[Member], strata: Strata) -> Columns:
    """Each episode's own best fit, and the standard errors of its logarithms."""
    names, rows = strata.overall.model.parameters, []
    for pair, member in zip(pairs, members, strict=True):
        evidence, law = member.calibration.evidence, strata.overall.parameters
        errors = np.sqrt(evidence.given(law.mean, 100 * law.scale)[1].diagonal())
        row = {
            "episode": pair.name,
            "stratum": pair.stratum,
            "baseline": member.calibration.baseline,
        }
        row |= dict(zip(names, np.exp(evidence.best), strict=True))
        row |= {f"{name}_error": error for name, error in zip(names, errors, strict=True)}
        rows.append(row | {"misfit": member.misfit, "outlier": member.is_outlier})
    numbers = [*names, *(f"{name}_error" for name in names), "baseline", "misfit"]
    return stacked(rows, {"episode": str, "stratum": str, **floats(*numbers), "outlier": bool})


def fit_table(members: Sequence[Member]) -> Columns:
    groups = [
        {
            "episode": each.name,
            "time": own.outputs.times,
            "output": own.outputs.values,
            "fitted": own.fitted + own.baseline,
        }
        for each in members
        if (own := each.calibration)
    ]
    return stacked(groups, {"episode": str, "time": float, "output": float, "fitted": float})


def population_table(strata: Strata, level: float) -> Columns:
    """The range that holds a new episode's parameter with the probability `level`."""
    groups = []
    for name, population in strata.populations.items():
        law = population.parameters
        half = special.stdtrit(law.freedom, (1 + level) / 2) * law.stds
        ends = dict(
            zip(
                ("median", "lower", "upper"),
                np.exp([law.mean, law.mean - half, law.mean + half]),
                strict=True,
            )
        )
        groups.append(
            {"stratum": name, "parameter": population.model.parameters, "log_spread": law.stds}
            | ends
        )
    return stacked(
        groups,
        {
            "stratum": str,
            "parameter": str,
            **floats("median", "lower", "upper", "log_spread"),
        },
    )


def sensor_table(strata: Strata, pooled: PooledStrata | None, rng: np.random.Generator) -> Columns:
    """Draws of a new episode's parameters."""
    names = strata.overall.model.parameters
    draws = {
        ("posterior", name): np.exp(population.parameters.sample(SENSORS, rng))
        for name, population in strata.populations.items()
    }
    for name, own in pooled.populations.items() if pooled else ():
        draws["pooled", name] = own.sample(SENSORS, rng)
    groups = [
        {"method": method, "stratum": stratum} | dict(zip(names, own.T, strict=True))
        for (method, stratum), own in draws.items()
    ]
    return stacked(groups, {"method": str, "stratum": str, **floats(*names)})


def kernel_table(
    strata: Strata, pooled: PooledStrata | None, level: float, rng: np.random.Generator
) -> Columns:
    """The response to a pulse of unit area, over the population."""
    step = strata.overall.step

    def summary(method: str, stratum: str, taps: Array) -> Columns:
        count = len(shortened(taps.mean(axis=0)))
        lower, upper = np.quantile(
            taps[:, :count] / step, [(1 - level) / 2, (1 + level) / 2], axis=0
        )
        columns = {"time": step * np.arange(count), "mean": taps.mean(axis=0)[:count] / step}
        return {"method": method, "stratum": stratum, **columns, "lower": lower, "upper": upper}

    groups = []
    for name, population in strata.populations.items():
        logs = population.parameters.sample(2000, rng)
        groups.append(
            summary(
                "posterior", name, np.exp(logs[:, -1:]) * population.bank[population.nearest(logs)]
            )
        )
    for name, own in pooled.populations.items() if pooled else ():
        shares, gains, taps = own.groups
        cells = rng.choice(shares.size, 2000, p=shares.ravel() / shares.sum())
        groups.append(
            summary("pooled", name, gains.flat[cells][:, None] * taps[cells // shares.shape[1]])
        )
    return stacked(
        groups,
        {"method": str, "stratum": str, **floats("time", "mean", "lower", "upper")},
    )
