"""The pipeline's default fit in one call, for notebooks."""

import numpy as np

from stochflow.field.methods.chain import Fit, fit
from stochflow.field.methods.karhunen_loeve import karhunen_loeve
from stochflow.field.methods.selection import candidates, compare
from stochflow.numerics.arrays import Array
from stochflow.numerics.resampling import streams_from


def fit_automatically(realizations: Array, rng: np.random.Generator) -> Fit:
    """Choose the density and the order on held-out rows, then fit them to all."""
    reduction = karhunen_loeve(realizations)
    recipes = candidates(realizations.shape, reduction.count)
    comparison = compare(realizations, reduction, recipes, streams_from(rng))
    return fit(realizations, comparison.recipe, reduction)
