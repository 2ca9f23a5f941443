"""The chain from realizations to a model: reduce, estimate a density, expand it."""

from dataclasses import dataclass

import numpy as np

from stochflow.errors import ConvergenceError
from stochflow.field.methods.conditional import Conditional, choose_blocks, fit_conditional
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve, karhunen_loeve
from stochflow.field.methods.marginals import Marginals, fit_marginals
from stochflow.field.methods.maxent import MaxEntropy, fit_maxent, moment_indices
from stochflow.field.methods.mixture import Mixture, fit_mixture, group
from stochflow.field.methods.model import FieldModel
from stochflow.field.methods.recipe import DensityName, Recipe
from stochflow.numerics.arrays import Array

Density = Conditional | Marginals | MaxEntropy | Mixture
DENSITIES: dict[DensityName, type[Density]] = {
    "conditional": Conditional,
    "marginals": Marginals,
    "maxent": MaxEntropy,
    "mixture": Mixture,
}


def estimate_density(realizations: Array, reduction: KarhunenLoeve, recipe: Recipe) -> Density:
    recipe.check_size(reduction.count, realizations.shape[1])
    if recipe.density == "marginals":
        return fit_marginals(realizations, recipe.bins).joined(realizations)
    scores = reduction.scores(realizations)
    if recipe.density == "maxent":
        indices = moment_indices(reduction.count, recipe.moments, recipe.mixed_moments)
        return fit_maxent(scores, indices, recipe.margin)
    if recipe.density == "conditional":
        blocks = choose_blocks(scores, recipe.block, recipe.grouping)
        return fit_conditional(scores, blocks, recipe.bins)
    groups = group(realizations, recipe.components, recipe.regimes)
    return fit_mixture(scores, groups, recipe.components)


def expand_density(density: Density, reduction: KarhunenLoeve, recipe: Recipe) -> FieldModel:
    expansion = density.expand(recipe.basis, recipe.order)
    if isinstance(density, Marginals):
        return FieldModel(expansion, np.zeros(len(density.mean)))
    return FieldModel(expansion.standardized(), reduction.mean, reduction.modes)


def describe(density: Density, realizations: Array, reduction: KarhunenLoeve) -> dict[str, float]:
    """A density's diagnostics."""
    if isinstance(density, MaxEntropy):
        return {
            "matched_moments": len(density.indices),
            "moment_residual": density.residual(reduction.scores(realizations)),
            "entropy": density.entropy(),
        }
    return {"repair": density.repair} if isinstance(density, Marginals) else {}


@dataclass(frozen=True)
class Fit:
    """Every stage of one run of the chain."""

    realizations: Array
    recipe: Recipe
    reduction: KarhunenLoeve
    density: Density
    model: FieldModel

    def maximum_entropy(self) -> MaxEntropy:
        if not isinstance(self.density, MaxEntropy):
            raise TypeError("this needs a fit with `density: maxent`")
        return self.density

    def repeated_on(
        self, rows: Array, rng: np.random.Generator, copula: bool = False
    ) -> FieldModel:
        """The chain again on some rows, with coefficients that compare one to one with the model's.

        That takes the same number of modes with the same signs, and the same blocks or groups.
        A copula does not enter the coefficients, so it is fitted only on request.
        """
        values = self.realizations[rows]
        if not np.any(values != values[0]):
            raise ConvergenceError("the resample repeats one realization")
        if isinstance(self.density, Marginals):
            marginals = fit_marginals(values, self.density.bins)
            marginals = marginals.joined(values) if copula else marginals
            return expand_density(marginals, self.reduction, self.recipe)
        reduction = karhunen_loeve(values, self.reduction.count, scale=self.reduction.scale)
        reduction = reduction.aligned_with(self.reduction)
        scores = reduction.scores(values)
        # Repeated rows may span fewer modes. Those have no amplitude, so any variable will do.
        empty = reduction.spectrum == 0
        scores[:, empty] = rng.standard_normal((len(values), empty.sum()))
        return expand_density(self.density.refit(scores, rows), reduction, self.recipe)


def fit(realizations: Array, recipe: Recipe, reduction: KarhunenLoeve | None = None) -> Fit:
    """Run the whole chain on an array with a row per realization and a column per point."""
    reduction = reduction or karhunen_loeve(realizations)
    density = estimate_density(realizations, reduction, recipe)
    return Fit(realizations, recipe, reduction, density, expand_density(density, reduction, recipe))
