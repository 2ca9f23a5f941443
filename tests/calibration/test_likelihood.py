"""The noise models, the coordinates and the diagnostics, against closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from stochflow.calibration.methods.chains import MOST_R_HAT, agreement
from stochflow.calibration.methods.edges import MOST_PILE, pile, tail
from stochflow.calibration.methods.likelihood import Likelihood
from stochflow.calibration.methods.prediction import from_grid, quantile_grid
from stochflow.calibration.methods.series import Series
from stochflow.calibration.methods.space import Space
from stochflow.calibration.methods.validation import fold_numbers
from stochflow.numerics.distributions import Independent, marginal

CORRELATIONS = ["independent", "exponential", "random-walk"]
NOISE, BIAS, LENGTH = 0.3, 0.5, 1.7


def noisy(correlation, multiplicative, rng, count=9):
    """A likelihood with gaps and shuffled rows, a run's outputs and the noise's covariance."""
    positions, places = np.cumsum(rng.uniform(0.2, 2, count)), rng.permutation(count)
    readings = rng.uniform(2, 4, count)
    readings[[0, 3, 4, -1]] = np.nan
    length = "length" if correlation == "exponential" else None
    series = Series(
        places, readings, positions, "noise", "bias", length, multiplicative, correlation
    )
    prior = Independent.of({"noise": {"uniform": [0, 1]}, "bias": BIAS, "length": LENGTH})
    origin = positions[0] - np.median(np.diff(positions))
    shape = {
        "independent": np.eye(count),
        "exponential": np.exp(-np.abs(positions - positions[:, None]) / LENGTH),
        "random-walk": np.minimum(positions, positions[:, None]) - origin,
    }[correlation]
    return Likelihood(prior, [series]), rng.uniform(2, 4, (1, count)), NOISE**2 * shape


@given(st.sampled_from(CORRELATIONS), st.booleans(), st.integers(0, 1000), st.integers(7, 30))
def test_the_likelihood_is_the_dense_normal_one(correlation, multiplicative, seed, count):
    likelihood, outputs, covariance = noisy(
        correlation, multiplicative, np.random.default_rng(seed), count
    )
    (series,) = likelihood.series
    known, transform = series.fitted, np.log if multiplicative else np.asarray
    mean, readings = transform(outputs[0, series.places] + BIAS), series.readings[known]
    law = stats.multivariate_normal(mean[known], covariance[np.ix_(known, known)])
    exact = law.logpdf(transform(readings)) - multiplicative * np.log(readings).sum()
    assert likelihood.log(np.array([[NOISE]]), outputs) == pytest.approx([exact])


@pytest.mark.parametrize("correlation", CORRELATIONS)
def test_unfitted_rows_are_predicted_from_the_fitted(correlation, rng):
    count = 40_000
    likelihood, outputs, covariance = noisy(correlation, False, rng)
    (series,) = likelihood.series
    known, gaps, mean = series.fitted, np.isnan(series.readings), outputs[0, series.places] + BIAS
    gain = covariance[:, known] @ np.linalg.inv(covariance[np.ix_(known, known)])
    centre = mean + gaps * (gain @ (series.readings - mean)[known])
    spread = np.sqrt(np.diag(covariance - gaps * (gain @ covariance[known])))
    new = likelihood.replicate(np.full((count, 1), NOISE), outputs.repeat(count, axis=0), rng)
    scores = (new[:, series.places] - centre) / spread
    assert np.abs(scores.mean(axis=0)).max() < 4 / np.sqrt(count)
    assert np.abs(scores.std(axis=0) - 1).max() < 4 / np.sqrt(2 * count)


@pytest.mark.parametrize(
    "law",
    [
        {"uniform": [-3e-20, -1e-20]},
        {"normal": [1e9, 1e3]},
        {"loguniform": [1e-3, 10]},
        {"lognormal": [2, 3]},
        {"gamma": [0.5, 2]},
        {"beta": [0.5, 0.5]},
        {"halfnormal": [2]},
    ],
)
def test_the_prior_keeps_its_probabilities_in_coordinates(law):
    space = Space.of(Independent.of({"a": law}))
    grid = np.linspace(*space.points(space.prior.quantile(np.array([[0.1], [0.8]]))), 2001)
    assert integrate.simpson(np.exp(space.log_prior(grid)), x=grid[:, 0]) == pytest.approx(0.7)


def test_chains_are_judged_by_their_scatter(rng):
    path = rng.standard_normal((2000, 200, 2))
    for step in range(1, len(path)):
        path[step] = 0.8 * path[step - 1] + 0.6 * path[step]
    r_hat, effective = agreement(path)
    assert r_hat < MOST_R_HAT
    assert effective == pytest.approx(2000 * 200 * 0.2 / 1.8, rel=0.3)
    path[:, 0] = 5
    assert agreement(path[:, :32])[0] > MOST_R_HAT


def test_mass_against_an_edge_is_told_from_mass_near_one(rng):
    prior = marginal({"uniform": [0, 100]})
    assert pile(prior, 100 - rng.exponential(0.1, 10_000)) == (pytest.approx(2.14, rel=0.15), 100)
    assert pile(prior, rng.normal(0.05, 0.01, 10_000))[0] < 0.2
    assert pile(prior, rng.uniform(0, 100, 10_000))[0] < MOST_PILE
    assert tail(marginal({"normal": [0, 1]}), np.full(3, 4.0)) == pytest.approx(stats.norm.sf(4))


def test_bands_of_any_level_come_from_the_grid():
    draws = stats.norm.ppf((np.arange(4000) + 0.5) / 4000)[:, None] * [1, np.nan]
    assert from_grid(quantile_grid(draws), 0.95) == pytest.approx(
        [1.645, np.nan], 2e-3, nan_ok=True
    )


def test_correlated_readings_are_left_out_in_stretches(rng):
    likelihood, _, _ = noisy("exponential", False, rng, 16)
    numbers = fold_numbers(likelihood, 3, rng)[likelihood.series[0].places]
    assert numbers.tolist() == [-1, 0, 0, -1, -1, 0, 0, *[1] * 4, *[2] * 4, -1]
