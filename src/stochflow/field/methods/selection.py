"""Choosing the density and the order by how well they predict realizations they have not seen.

Candidates are ranked by held-out energy score. One that replays its training data can score well,
so it is set aside. The score is blunt about dependence, so among candidates that it cannot tell
from the best, the simplest that reproduces the data as well as any is chosen.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

import numpy as np

from stochflow.errors import ConvergenceError
from stochflow.field.methods import marginals, mixture
from stochflow.field.methods.chain import estimate_density, expand_density
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve, karhunen_loeve
from stochflow.field.methods.model import FieldModel
from stochflow.field.methods.recipe import DensityName, Recipe, Regimes
from stochflow.field.methods.validation import Statistics
from stochflow.numerics.arrays import Array, evenly_chosen
from stochflow.numerics.resampling import Mapper, Streams, in_turn
from stochflow.numerics.scores import energy_scores, nearest_distances

ORDERS = {"hermite": (3, 5, 9), "legendre": (5, 10, 19)}
HIGHER_MARGINAL_ORDER = {"hermite": 15, "legendre": 30}  # cheap, with one variable per term
COMPONENTS: dict[Regimes, tuple[int, ...]] = {"activity": (1, 2, 4, 8, 16), "level": (2, 4)}
AFFORDABLE_COEFFICIENTS = 10_000_000

FOLDS = 6
BLOCKS = 4 * FOLDS
SCORE_DRAWS = 1600
TAIL_DRAWS = SCORE_DRAWS // 200
MISMATCH_DRAWS = 10_000
MOST_SCORED_POINTS = 400
MOST_SCORED_PER_FOLD = 500

LEAST_NOVELTY = 0.85
TIED_STANDARD_ERRORS = 2.0
TIED_MISMATCH = 0.5
TIED_MISMATCH_FACTOR = 1.1


def candidates(
    shape: tuple[int, ...],
    modes: int,
    density: DensityName | Literal["auto"] = "auto",
    order: int | None = None,
    components: int | None = None,
    regimes: Regimes | None = None,
    **options: Any,
) -> list[Recipe]:
    """The recipes worth trying on data of this shape, simplest first; None leaves a choice open."""
    rows, points = shape
    template = Recipe("mixture", **options)
    orders = [order] if order else list(ORDERS[template.basis])
    higher = [] if order else [HIGHER_MARGINAL_ORDER[template.basis]]
    mixtures = [
        replace(template, components=count, regimes=kind)
        for count in ([components] if components else COMPONENTS["activity"])
        for kind in ([regimes] if regimes else COMPONENTS)
        if components or count <= mixture.most_components(rows)
        if regimes or components or count in COMPONENTS[kind]
    ]
    mixtures = [r for r in mixtures if r.components > 1 or r is mixtures[0]]
    suits: dict[DensityName, bool] = {
        "maxent": modes <= 3 and rows >= 50 * modes,
        "conditional": True,
        "marginals": points <= marginals.MOST_POINTS // 2,
    }
    others = [
        replace(template, density=name, order=each)
        for name, suitable in suits.items()
        for each in orders + higher * (name == "marginals")
        if suitable or density == name
    ]
    recipes = mixtures[:1] + others + mixtures[1:] if template.basis == "hermite" else others
    recipes.sort(key=lambda recipe: recipe.density == "marginals")  # its germ is not independent
    recipes = [recipe for recipe in recipes if density in ("auto", recipe.density)]
    small = [r for r in recipes if r.coefficient_count(modes, points) <= AFFORDABLE_COEFFICIENTS]
    recipes = small or recipes[:1]
    recipes[0].check_size(modes, points)
    return recipes


@dataclass(frozen=True)
class Comparison:
    """One entry per recipe; NaN where it could not be fitted or did not need measuring."""

    recipes: list[Recipe]
    score: Array
    excess: Array
    """Score less the best one's."""
    excess_error: Array
    novelty: Array
    """Median distance from draws to the nearest training record, over that of held-out records."""
    outside: Array
    """Share of held-out values outside the draws' central 99%."""
    mismatch: Array
    """Sum of the errors of mean, covariance, rank correlation and marginal densities."""
    chosen: int

    @property
    def recipe(self) -> Recipe:
        return self.recipes[self.chosen]


def compare(
    realizations: Array,
    reduction: KarhunenLoeve,
    recipes: list[Recipe],
    streams: Streams,
    mapper: Mapper = in_turn,
) -> Comparison:
    """Hold out blocks of consecutive rows in turn. Wide fields are compared on some points."""
    varying = np.flatnonzero(np.ptp(realizations, axis=0))
    columns = varying[evenly_chosen(len(varying), MOST_SCORED_POINTS)]
    values = realizations[:, columns] / reduction.scale[columns]
    blocks = np.arange(len(values)) * min(BLOCKS, len(values)) // len(values)

    def score_fold(fold: int) -> list[_HeldOut]:
        rows = np.flatnonzero(blocks % FOLDS == fold)
        rows = rows[evenly_chosen(len(rows), MOST_SCORED_PER_FOLD)]
        split = _Split(values[blocks % FOLDS != fold], values[rows], blocks[rows])
        models = _models(split.training, reduction.count, recipes)
        return [split.score(model, streams(fold)) for model in models]

    by_recipe = list(zip(*mapper(score_fold, FOLDS), strict=True))
    scores = np.array([np.concatenate([fold.scores for fold in folds]) for folds in by_recipe])
    novelty = np.mean([[fold.novelty for fold in folds] for folds in by_recipe], axis=1)
    outside = np.mean([[fold.outside for fold in folds] for folds in by_recipe], axis=1)

    # Where the data drift, held-out blocks are far from the rest and no candidate seems new.
    is_new = novelty >= LEAST_NOVELTY * min(np.nan_to_num(novelty).max(), 1)
    best = np.argmin(np.where(is_new, scores.mean(axis=1), np.inf))
    excess = (scores - scores[best]).mean(axis=1)
    error = (scores - scores[best]).std(axis=1, ddof=1) / np.sqrt(scores.shape[1])
    tied = np.flatnonzero(is_new & (excess <= TIED_STANDARD_ERRORS * error))

    mismatch, chosen = np.full(len(recipes), np.nan), int(best)
    if len(tied) > 1:
        data = Statistics.of(values)

        def measure(place: int) -> float:
            (model,) = _models(values, reduction.count, [recipes[tied[place]]])
            return _mismatch(model, data, len(values), streams(FOLDS))

        mismatch[tied] = list(mapper(measure, len(tied)))
        chosen = int(
            np.argmax(mismatch <= TIED_MISMATCH_FACTOR * np.fmin.reduce(mismatch) + TIED_MISMATCH)
        )
    return Comparison(
        recipes, scores.mean(axis=1), excess, error, novelty, outside, mismatch, chosen
    )


def _models(values: Array, modes: int, recipes: list[Recipe]) -> Iterator[FieldModel | None]:
    """A model per recipe, or None where these rows do not allow it. Orders share their density."""
    reduction = karhunen_loeve(values, modes) if np.ptp(values, axis=0).any() else None
    for _, group in groupby(recipes, lambda recipe: replace(recipe, order=0)):
        orders = list(group)
        try:
            density = reduction and estimate_density(values, reduction, orders[0])
        except ConvergenceError:
            density = None
        for recipe in orders:
            yield expand_density(density, reduction, recipe) if density and reduction else None


@dataclass(frozen=True)
class _HeldOut:
    scores: Array
    """The mean in each block."""
    novelty: float
    outside: float


@dataclass(frozen=True)
class _Split:
    training: Array
    held: Array
    blocks: Array

    @cached_property
    def usual_distance(self) -> float:
        return float(np.median(nearest_distances(self.held, self.training)))

    def score(self, model: FieldModel | None, rng: np.random.Generator) -> _HeldOut:
        _, block, sizes = np.unique(self.blocks, return_inverse=True, return_counts=True)
        if model is None:
            return _HeldOut(np.full(len(sizes), np.nan), np.nan, np.nan)
        sample = model.sample(SCORE_DRAWS, rng)
        distance = np.median(nearest_distances(sample[:MOST_SCORED_PER_FOLD], self.training))
        low, high = np.sort(sample, axis=0)[[TAIL_DRAWS - 1, -TAIL_DRAWS]]
        repeats = self.usual_distance <= 1e-6 * distance  # quantized data repeat themselves
        return _HeldOut(
            scores=np.bincount(block, energy_scores(sample, self.held)) / sizes,
            novelty=1.0 if repeats else float(distance / self.usual_distance),
            outside=float(np.mean((self.held < low) | (self.held > high))),
        )


def _mismatch(
    model: FieldModel | None, data: Statistics, rows: int, rng: np.random.Generator
) -> float:
    if model is None:
        return np.nan
    sample = Statistics.of(model.sample(MISMATCH_DRAWS, rng), like=data)
    # The sample covariance of heavy-tailed draws is noisy enough to decide the choice.
    errors = replace(sample, covariance=model.covariance()).errors_from(data)
    # Following the histograms' noise is no merit.
    noise = 100 * np.sum(data.histogram * (1 - data.histogram)) / np.sum(data.histogram**2) / rows
    errors["marginal_densities"] = max(errors["marginal_densities"] - noise, 0)
    return sum(errors.values())
