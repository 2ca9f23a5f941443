import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from stochflow.field.methods.automatic import fit_automatically
from stochflow.field.methods.chain import fit
from stochflow.field.methods.conditional import choose_blocks
from stochflow.field.methods.karhunen_loeve import karhunen_loeve
from stochflow.field.methods.recipe import Recipe
from stochflow.field.methods.selection import candidates, compare
from stochflow.numerics.resampling import streams_from

RECIPES = [
    Recipe("maxent", order=4),
    Recipe("maxent", order=8, basis="legendre"),
    Recipe("conditional", order=5),
    Recipe("conditional", order=8, basis="legendre", block=3, grouping="dependence"),
    Recipe("marginals", order=5),
    Recipe("marginals", order=14, basis="legendre", bins=12),
    Recipe("mixture", components=4),
]
every_recipe = pytest.mark.parametrize("recipe", RECIPES, ids=lambda r: f"{r.label}, {r.basis}")


@every_recipe
def test_samples_have_the_models_exact_moments(recipe, example, rng):
    model = fit(example[:, :6], recipe).model
    samples = model.sample(100_000, rng)
    centred = samples - model.mean()
    products = centred[:, :, None] * centred[:, None]
    assert np.all(np.abs(centred.mean(axis=0)) < 4.5 * stats.sem(centred))
    assert np.all(np.abs(products.mean(axis=0) - model.covariance()) < 4.5 * stats.sem(products))
    np.testing.assert_allclose(model.mean(), example[:, :6].mean(axis=0))
    np.testing.assert_allclose(model.std(), example[:, :6].std(axis=0, ddof=1), rtol=0.026)


@every_recipe
def test_the_coefficients_at_the_points_are_the_model(recipe, example):
    """Parseval's identity, and the constant term."""
    model = fit(example[:, :6], recipe).model
    coefficients, weights = model.coefficients(), model.expansion.weights
    mean = weights @ coefficients[:, 0]
    np.testing.assert_allclose(mean, model.mean())
    np.testing.assert_allclose(
        weights @ np.sum(coefficients**2, axis=1) - mean**2, model.std() ** 2
    )
    assert model.term_numbers().max() + 1 == len(model.terms())


@every_recipe
def test_tied_duplicated_and_constant_sensors(recipe, rng):
    coarse = np.round(rng.normal(size=(600, 2)) @ [[2, 1], [0, 2]])
    data = np.column_stack([coarse, coarse[:, 0], np.full(600, 4.1)])
    samples = fit(data, recipe).model.sample(20_000, rng)
    np.testing.assert_allclose(samples.std(axis=0)[:3], data.std(axis=0)[:3], rtol=0.03)
    np.testing.assert_allclose(samples[:, 0], samples[:, 2], atol=0.01)
    assert np.all(samples[:, 3] == 4.1)


@pytest.mark.parametrize(
    "recipe", [r for r in RECIPES if r.basis == "hermite"], ids=lambda r: r.label
)
def test_samples_pass_the_datas_extremes_about_as_often_as_fresh_data(recipe, population, rng):
    """A new value is outside the range of n others with probability 2 / (n + 1)."""
    shares = []
    for _ in range(8):
        data = population.sample(400, rng)[:, :10]
        samples = fit(data, recipe).model.sample(20_000, rng)
        shares.append(np.mean((samples < data.min(axis=0)) | (samples > data.max(axis=0))))
    assert np.mean(shares) + 3 * stats.sem(shares) > 2 / 401


def test_marginals_of_a_lognormal_have_the_closed_form_coefficients():
    data = np.exp(0.3 * stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000))[:, None]
    found = fit(data, Recipe("marginals", order=3)).model.coefficients().ravel()
    exact = np.exp(0.045) * 0.3 ** np.arange(4) / np.sqrt([1, 1, 2, 6])
    np.testing.assert_allclose(
        found, exact, atol=0.3 / np.sqrt(20_000) / 2
    )  # half a standard error


def test_marginals_keep_the_rank_correlation_through_a_repair(rng):
    data = np.exp(0.3 * np.cumsum(rng.normal(size=(25, 40)), axis=1) / 6)
    fitted = fit(data, Recipe("marginals", order=3))
    found, wanted = (stats.spearmanr(x).statistic for x in (fitted.model.sample(30_000, rng), data))
    assert 0 < fitted.density.repair < 0.01
    assert np.linalg.norm(found - wanted) < 0.015 * np.linalg.norm(wanted)


def test_conditional_blocks_follow_a_bend_that_correlation_misses(rng):
    x, other = rng.uniform(-1, 1, 5000), rng.normal(size=5000)
    data = np.column_stack([9 * x, 3 * other, 3 * x**2 + 0.2 * rng.normal(size=5000)])
    assert choose_blocks(karhunen_loeve(data).scores(data), 2, "dependence").tolist() == [
        [0, 2],
        [1, -1],
    ]
    bends = {}
    for grouping in "dependence", "consecutive":
        samples = fit(data, Recipe("conditional", 8, "legendre", grouping=grouping)).model.sample(
            5000, rng
        )
        bends[grouping] = np.corrcoef(samples[:, 0] ** 2, samples[:, 2])[0, 1]
    assert bends["dependence"] > 0.85
    assert abs(bends["consecutive"]) < 0.1


def calm_and_active(rows, rng):
    """A fifth of the rows are six times as large, and correlated the other way."""
    active = rng.random(rows) < 0.2
    shared = rng.normal(size=(rows, 1)) * np.where(active[:, None], (-1) ** np.arange(12), 1)
    return np.where(active, 6, 1)[:, None] * (shared + rng.normal(size=(rows, 12)))


def test_the_default_finds_calm_and_active_records_and_does_not_replay_them(rng):
    data, fresh = calm_and_active(1000, rng), calm_and_active(5000, rng)
    fitted = fit_automatically(data, rng)
    samples = fitted.model.sample(5000, rng)
    assert fitted.recipe.density == "mixture"
    normal = rng.multivariate_normal(data.mean(axis=0), np.cov(data.T), 5000)
    wanted, found, by_normal = (stats.spearmanr(x).statistic for x in (data, samples, normal))
    assert np.sum((found - wanted) ** 2) < np.sum((by_normal - wanted) ** 2) / 10
    assert np.median(cdist(samples, data).min(axis=1)) > 0.9 * np.median(
        cdist(fresh, data).min(axis=1)
    )


def test_the_default_leaves_the_gap_between_two_regimes_empty(rng):
    data = 5 * np.sign(rng.normal(size=(400, 1))) + rng.normal(size=(400, 6))
    assert np.mean(np.abs(fit_automatically(data, rng).model.sample(5000, rng)) < 2) < 0.01


def test_the_default_keeps_normal_data_normal(rng):
    data = rng.normal(size=(400, 6)) @ (np.eye(6) + 0.3)
    assert fit_automatically(data, rng).recipe.label == "normal"


def test_a_mixture_that_replays_is_passed_over_however_it_scores(rng):
    data = calm_and_active(120, rng)
    recipes = [Recipe("mixture", components=count) for count in (2, 24)]
    comparison = compare(data, karhunen_loeve(data), recipes, streams_from(rng))
    assert comparison.novelty[1] < 0.85 < comparison.novelty[0]
    assert comparison.chosen == 0


def test_candidates_respect_what_the_user_fixed():
    assert candidates((500, 9), 3, density="maxent", order=4) == [Recipe("maxent", order=4)]
    assert {r.density for r in candidates((500, 9), 9, basis="legendre")} == {
        "conditional",
        "marginals",
    }


@pytest.mark.parametrize("shape", [(6, 1), (6, 40), (40, 1)])
def test_the_default_takes_the_smallest_data(shape, rng):
    data = rng.normal(size=shape)
    np.testing.assert_allclose(
        fit_automatically(data, rng).model.std(), data.std(axis=0, ddof=1), rtol=0.03
    )
