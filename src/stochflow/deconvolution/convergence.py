"""The pooled population at several resolutions, and how well each fits the training outputs."""

from collections.abc import Sequence

import numpy as np

from stochflow.deconvolution.methods.calibration import Experiment, Pair
from stochflow.deconvolution.methods.pooled_fit import Scheme, fit_pooled
from stochflow.deconvolution.methods.population import Population
from stochflow.numerics.arrays import Array
from stochflow.runtime.columns import Columns, floats, stacked

SIZES = {"elements": int, "cells": int}


def convergence_tables(
    pairs: Sequence[Pair], population: Population, schemes: Sequence[Scheme], level: float
) -> tuple[Columns, Columns]:
    """A row per scheme, and a row per scheme and training output, above its baseline."""
    experiments = {pair.name: Experiment.of(pair, population.step) for pair in pairs}
    rows, fits = [], []
    for scheme in schemes:
        values = fit_pooled(list(experiments.values()), population, scheme)
        sizes = {key: getattr(scheme, key) for key in SIZES}
        own = [
            sizes | {"episode": name} | _fit(each, scheme, values, population.baseline, level)
            for name, each in experiments.items()
        ]
        output, mean = (np.concatenate([each[key] for each in own]) for key in ("output", "mean"))
        misfit = np.linalg.norm(mean - output) / np.linalg.norm(output)
        rows.append(sizes | dict(zip(scheme.names, values, strict=True)) | {"misfit": misfit})
        fits += own
    curves = floats("time", "output", "mean", "lower", "upper")
    return (
        stacked(rows, SIZES | floats(*schemes[0].names, "misfit")),
        stacked(fits, SIZES | {"episode": str} | curves),
    )


def _fit(
    experiment: Experiment, scheme: Scheme, values: Array, baseline: float, level: float
) -> Columns:
    cut, grid = scheme.cut(values), experiment.grid
    taps = cut.q2.reshape(-1, 1) * scheme.taps(cut.q1.ravel(), grid.step, grid.size)
    outputs, shares = experiment.response(taps), cut.shares.ravel()
    tails = [(1 - level) / 2, (1 + level) / 2]
    lower, upper = np.quantile(outputs, tails, axis=0, weights=shares, method="inverted_cdf")
    return {
        "time": experiment.outputs.times,
        "output": scheme.above_baseline(experiment.outputs.values, baseline),
        "mean": shares @ outputs,
        "lower": lower,
        "upper": upper,
    }
