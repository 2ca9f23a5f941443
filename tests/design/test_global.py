"""The global approach, against closed forms and quadrature."""

import numpy as np
import pytest
from scipy import special

from benchmarks.quadrature import expected_variance
from stochflow.design.methods.emulator import emulate
from stochflow.design.methods.local import sensitivities
from stochflow.design.methods.measures import Measure
from stochflow.design.methods.noise import Noise
from stochflow.design.methods.priors import Given, Sampled, draw
from stochflow.design.methods.problem import Problem
from stochflow.design.methods.ranking import Goal, rank_globally, rank_locally
from stochflow.errors import InputError
from stochflow.numerics.arrays import tensor_grid
from stochflow.numerics.distributions import Independent


def given(*laws):
    return Given(Independent.of({f"p{k}": law for k, law in enumerate(laws)}))


def agrees(ranked, exact, errors=0):
    return np.all(np.abs(ranked.values - exact) < 3 * np.hypot(ranked.errors, errors))


@pytest.mark.parametrize(
    ("noise", "share", "criterion"),
    [(1, 0, "trace"), (1e-3, 0, "trace"), (0.1, 0.8, "determinant")],
)
def test_a_linear_model_matches_the_closed_form(linear, rng, noise, share, criterion):
    case, goal = linear(noise, share=share), Goal([(0, 1), (2, 3, 4, 5)], criterion)
    ranked = rank_globally(case.problem, goal, rng, draws=512).ranked
    measure = np.trace if criterion == "trace" else np.linalg.det
    assert agrees(ranked, [measure(case.covariance(design)) for design in ranked.designs])
    assert np.all(ranked.errors < 0.06 * ranked.values)


def test_a_steep_sensor_that_cannot_tell_the_sign_misleads_only_the_local_approach(rng):
    prior, noise = given({"normal": [0.5, 1]}), Noise(np.full(2, 0.01))
    problem = Problem(lambda p: np.hstack([p**2, p / 10]), np.copy, prior, noise)
    slopes = (sensitivities(f, prior, np.array([[0.5]])) for f in (problem.model, np.copy))
    assert rank_locally(*slopes, noise, Goal(1)).ranked.designs[0] == (0,)
    ranked = rank_globally(problem, Goal(1), rng, draws=512).ranked
    points = prior.law.quantile((np.arange(20_000)[:, None] + 0.5) / 20_000)
    assert ranked.designs == [(1,), (0,)]
    assert agrees(
        ranked,
        *np.transpose([expected_variance(problem, each, points, rng) for each in ranked.designs]),
    )


@pytest.mark.parametrize("unit", [1, 1e-30])
def test_two_parameters_with_several_modes_match_quadrature(rng, unit):
    prior = given({"lognormal": [unit, 0.3 * unit]}, {"uniform": [0.5, 3]})
    problem = Problem(
        lambda p: p[:, :1] * np.sin(p[:, 1:] * [0.3, 1, 4]),
        lambda p: p[:, :1] * p[:, 1:] ** 2,
        prior,
        Noise(np.full(3, 0.03 * unit)),
    )
    ranked = rank_globally(problem, Goal([(2,), (0, 1), (1, 2)]), rng, draws=512).ranked
    points = prior.law.quantile(tensor_grid(*[(np.arange(250) + 0.5) / 250] * 2))
    exact = [expected_variance(problem, each, points, rng, 600) for each in ranked.designs]
    assert agrees(ranked, *np.transpose(exact))


def test_rare_confusions_at_small_noise_are_not_missed(rng):
    """The pair's curve crosses itself, which about one data set in a thousand comes near."""
    problem = Problem(
        lambda p: np.hstack([p**2, p**3 - p, p / 10]),
        np.copy,
        given({"normal": [0, 1]}),
        Noise(np.full(3, 1e-3)),
    )
    ranked = rank_globally(problem, Goal([(0, 1), (2,)]), rng, draws=256).ranked
    assert ranked.designs[0] == (2,)


@pytest.mark.parametrize("is_event", [False, True])
def test_a_prediction_whose_variance_lies_in_a_tail_matches_the_closed_form(rng, is_event):
    """x is standard normal, and the sensors leave it the variance `left`."""
    model, along = rng.normal(size=(6, 2)), np.full((6, 1), 6**-0.5)
    left = (along.T @ np.linalg.solve(np.eye(6) + model @ model.T / 0.1**2, along)).item()
    if is_event:
        exact = 2 * special.owens_t(3, np.sqrt(left / (2 - left)))
    else:
        exact = np.exp(4.5) * (1 - np.exp(-2.25 * left))
    problem = Problem(
        lambda p: p @ model,
        lambda p: 1.0 * (p @ along > 3) if is_event else np.exp(1.5 * p @ along),
        given(*[{"normal": [0, 1]}] * 6),
        Noise(np.full(2, 0.1)),
    )
    ranked = rank_globally(problem, Goal(2), rng, draws=128).ranked
    assert agrees(ranked, exact)
    assert ranked.errors < 0.06 * exact


def test_errors_allow_for_shared_blocks_and_for_unequal_draws(rng):
    """A design against itself with more draws differs by chance alone."""
    spreads = rng.normal(size=(400, 32, 1, 1)) + rng.normal(size=(400, 32, 16, 1))
    spreads, measure = spreads.reshape(400, -1, 1), Measure(np.ones(1), block=16)
    errors = [measure.error(each) for each in spreads]
    assert np.mean(errors) == pytest.approx(spreads.mean(axis=1).std(), rel=0.12)
    margins = spreads[:, :160].mean(axis=1) - spreads.mean(axis=1)
    errors = [measure.margin_error(each[:160], each) for each in spreads]
    assert np.mean(errors) == pytest.approx(margins.std(), rel=0.12)


def test_the_search_finds_the_best_of_many_designs(linear, rng):
    case = linear(candidates=40)
    ranking = rank_globally(case.problem, Goal(3), rng, draws=256)
    best = rank_locally(*case.slopes, Goal(3)).ranked.values[0]
    assert ranking.search == "greedy with exchange"
    assert np.trace(case.covariance(ranking.ranked.designs[0])) < 1.05 * best


def test_common_random_numbers_sharpen_differences(rng):
    problem = Problem(
        lambda p: p * [1, 1, 1.02], np.exp, given({"uniform": [0, 1]}), Noise(np.full(3, 0.2))
    )
    ranked = rank_globally(problem, Goal(1), rng, draws=256).ranked
    assert ranked.designs[0] == (2,)
    assert ranked.values[1] == ranked.values[2]
    assert ranked.margin_errors[1] < ranked.errors[1] / 2


def test_samples_on_a_thin_ridge_act_as_their_normal_law(rng):
    covariance = np.array([[1, -0.9999], [-0.9999, 1]]) * np.outer([30, 0.0075], [30, 0.0075])
    samples = rng.multivariate_normal([-60, 0.0176], covariance, 4000)
    model, target = np.array([[1, 1], [3960, 4010.0]]), np.array([[1], [3990.0]])
    problem = Problem(
        lambda p: p @ model, lambda p: p @ target, Sampled.of(samples), Noise(np.full(2, 0.3))
    )
    ranked = rank_globally(problem, Goal([(0, 1)]), rng, draws=512).ranked
    precision = np.linalg.inv(np.cov(samples.T)) + model @ model.T / 0.3**2
    assert agrees(ranked, target.T @ np.linalg.solve(precision, target))


def test_samples_keep_their_narrow_modes_and_their_range(rng):
    samples = 0.02 * rng.normal(size=(3000, 2)) + (rng.random((3000, 1)) < 0.3)

    def model(points):
        assert np.all((samples.min(axis=0) <= points) & (points <= samples.max(axis=0)))
        return points

    problem = Problem(model, np.copy, Sampled.of(samples), Noise(np.full(2, 0.05)))
    ranked = rank_globally(problem, Goal(2), rng, draws=512).ranked
    assert ranked.values[0] == pytest.approx(2 / (0.02**-2 + 0.05**-2), rel=0.06)


@pytest.mark.parametrize(
    ("model", "noise", "message"),
    [(lambda p: np.where(p > 0, p, np.nan), 1, "not finite for 50%"), (np.copy, 1e-12, "rounding")],
)
def test_what_cannot_be_simulated_is_refused(rng, model, noise, message):
    problem = Problem(model, np.copy, given({"normal": [0, 1]}), Noise(np.array([noise])))
    with pytest.raises(InputError, match=message):
        rank_globally(problem, Goal(1), rng)


def test_a_polynomial_stands_in_only_where_it_matches(rng):
    prior, noise = given({"lognormal": [1, 0.3]}, {"uniform": [1, 2]}), np.full(1, 0.01)

    def smooth(points):
        return np.sin(points[:, 1:]) / points[:, :1]

    found, points = emulate(smooth, prior, rng, 2048, noise), draw(prior, 2000, rng)
    assert found.runs <= 128
    assert not found.emulator.is_linear
    assert np.sqrt(np.mean((found.emulator(points) - smooth(points)) ** 2)) < 0.2 * noise
    assert emulate(lambda p: p @ [[2], [3]], prior, rng, 2048, noise).emulator.is_linear
    assert emulate(lambda p: np.floor(3 * p[:, :1]), prior, rng, 256, noise).emulator is None


def test_a_polynomial_does_not_swing_beyond_its_runs(rng):
    prior = Given(Independent.of({"rate": {"gamma": [3, 1]}}))
    emulator = emulate(lambda points: np.exp(-points), prior, rng, 2048, fewest_runs=512).emulator
    scores, weights = np.polynomial.hermite_e.hermegauss(30)
    values = emulator(prior.law.from_normal(scores[:, None]))[:, 0]
    assert np.average(values**2, weights=weights) == pytest.approx(1 / 27, rel=0.01)
