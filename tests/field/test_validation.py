import numpy as np
import pytest
from scipy import stats

from stochflow.field.methods.chain import fit
from stochflow.field.methods.recipe import Recipe
from stochflow.field.methods.simulate import thermistor_chain
from stochflow.field.methods.validation import validate
from stochflow.field.preprocess import preprocess
from stochflow.field.settings import Preprocessing


def failed(data, samples, rng):
    return {row.statistic for row in validate(data, samples, rng).errors if row.error > row.limit}


def test_each_check_fails_on_its_own_kind_of_error(example, rng):
    data, samples = example[:, :8], np.tile(example[:, :8], (5, 1))
    normal = rng.multivariate_normal(data.mean(axis=0), np.cov(data.T), 7500)
    assert failed(data, samples, rng) == set()
    assert failed(data, normal, rng) == {"marginal_densities"}
    assert failed(data, rng.permuted(samples, axis=0), rng) == {"covariance", "rank_correlation"}
    assert "mean" in failed(data, samples + 10, rng)


def test_the_true_law_nearly_always_passes(population, rng):
    pairs = ([population.sample(rows, rng)[:, :20] for rows in (200, 5000)] for _ in range(40))
    assert np.mean([len(failed(data, samples, rng)) / 4 for data, samples in pairs]) < 0.15


def test_errors_are_squared_relative_norms(example, rng):
    wider = example.mean(axis=0) + 1.1 * (example - example.mean(axis=0))
    validation = validate(example, wider, rng)
    assert validation.errors[1].error == pytest.approx(100 * 0.21**2)
    assert validation.errors[1].unsquared_error == pytest.approx(21)
    assert validation.worst_std_error == pytest.approx(10)


def test_the_simulated_field_has_its_stated_population(population, rng):
    data = population.sample(40_000, rng)
    squared = np.sum((population.positions[:, None] - population.positions) ** 2, axis=-1)
    assert np.all(np.abs(data.mean(axis=0) - population.mean()) < 4 * stats.sem(data))
    np.testing.assert_allclose(data.std(axis=0), population.std(), rtol=0.02)
    np.testing.assert_allclose(population.std() / population.mean(), 0.3, rtol=0.001)
    assert np.abs(stats.spearmanr(data).statistic - np.exp(-squared / 2)).mean() < 0.01


def test_the_simulated_chain_is_stratified_and_bursty(rng):
    readings = thermistor_chain(20_000, rng)
    assert np.all(np.diff(readings.mean(axis=0)) < 0)
    assert stats.kurtosis(np.diff(readings[:, 3])) > 2


@pytest.mark.parametrize(
    ("recipe", "covariance", "rank_correlation"),
    [
        (Recipe("marginals", 9), (17, 19), (0.15, 0.4)),
        (Recipe("conditional", 5, block=1), (0, 0.3), (15, 17)),
    ],
    ids=["approach 2", "approach 1"],
)
def test_the_thesis_approaches_miss_on_mendota_as_independently_computed(
    measured, rng, recipe, covariance, rank_correlation
):
    settings = Preprocessing(time="DateTime", segment=11, detrend="linear")
    data = preprocess([measured("field/mendota.wtr")], settings).values
    errors = validate(data, fit(data, recipe).model.sample(30_000, rng), rng).errors
    assert covariance[0] < errors[1].error < covariance[1]
    assert rank_correlation[0] < errors[2].error < rank_correlation[1]
