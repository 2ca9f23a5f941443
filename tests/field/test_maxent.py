from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy import stats

from stochflow.errors import ConvergenceError, InputError
from stochflow.field.methods.chain import fit
from stochflow.field.methods.cross_checks import cross_check
from stochflow.field.methods.maxent import fit_maxent, moment_indices
from stochflow.field.methods.metropolis import walk
from stochflow.field.methods.recipe import Recipe
from stochflow.field.methods.routes import STEPS, take_routes
from stochflow.numerics.arrays import tensor_grid
from stochflow.numerics.resampling import streams_from


@pytest.fixture(scope="module")
def fitted(example):
    return fit(example, Recipe("maxent", order=4))


def test_the_example_has_three_modes_and_matches_22_monomial_moments(fitted, example):
    density = fitted.density
    nodes, weights = np.polynomial.legendre.leggauss(70)
    unit, sides = (tensor_grid(nodes, nodes, nodes) + 1) / 2, density.upper - density.lower
    masses = tensor_grid(weights, weights, weights).prod(axis=1)
    masses *= np.exp(density.log_density(density.lower + unit * sides))
    data = (fitted.reduction.scores(example) - density.lower) / sides
    assert density.indices.shape == (22, 3)
    for powers in density.indices:
        moment = masses @ np.prod(unit**powers, axis=1) / masses.sum()
        assert abs(moment - np.prod(data**powers, axis=1).mean()) < 1e-8


def test_the_examples_samples_match_its_data(fitted, example, rng):
    samples = fitted.model.sample(100_000, rng)

    def error(statistic):
        return np.linalg.norm(statistic(samples) - statistic(example)) / np.linalg.norm(
            statistic(example)
        )

    assert error(lambda x: x.std(axis=0, ddof=1)) < 0.01
    assert error(lambda x: np.cov(x.T)) < 0.015
    assert error(lambda x: stats.spearmanr(x).statistic) < 0.015
    assert abs(stats.skew(samples).mean() - stats.skew(example).mean()) < 0.15


def test_entropy_on_the_samples_own_box_is_the_thesis(population, rng):
    """Table 2.3 has −1.97, for one data set."""
    sets = (population.sample(1500, rng) for _ in range(20))
    entropies = [fit(data, Recipe("maxent", margin=0)).density.entropy() for data in sets]
    assert abs(np.mean(entropies) + 1.97) < 2 * np.std(entropies) < 0.4


def test_two_moments_on_a_wide_box_give_the_normal_law(rng):
    scores = rng.normal(size=(300, 2)) @ [[1, 0.5], [0, 1]]
    density = fit_maxent(scores, moment_indices(2, 2, 2), margin=1)
    normal = stats.multivariate_normal(scores.mean(axis=0), np.cov(scores.T, ddof=0))
    assert np.ptp(density.log_density(scores) - normal.logpdf(scores)) < 1e-7


def test_the_thesis_routes_agree_and_a_wrong_density_is_caught(fitted, rng):
    routes = take_routes(fitted, streams_from(rng))
    assert all(check.value < check.limit for check in cross_check(fitted, routes))
    wrong = replace(fitted.density, multipliers=1.5 * fitted.density.multipliers)
    misfit = replace(fitted, density=wrong)
    checks = cross_check(misfit, take_routes(misfit, streams_from(rng)))
    assert all(check.value > check.limit for check in checks[:3])


def test_metropolis_is_uniform_up_to_the_walls(rng):
    box = np.zeros(1), np.ones(1)
    steps = walk(lambda x: np.zeros(len(x)), np.full((20_000, 1), 0.5), box, rng)
    points, _ = next(islice(steps, 100, None))
    assert stats.kstest(points[:, 0], "uniform").pvalue > 1e-3


def test_chains_from_uniform_starts_reach_a_normal_law_at_its_known_acceptance(rng):
    data = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)[:, None]
    normal = fit(data, Recipe("maxent", moments=2, margin=0))
    routes = take_routes(normal, streams_from(rng), chains=5000)
    assert len(np.unique(routes.ends)) == 5000
    assert stats.kstest(routes.ends[:, 0], "norm").pvalue > 1e-3
    # A step of length d is accepted with probability 2 Φ(−d/2); the walls change that little.
    lengths = np.linspace(0, 0.3 * np.ptp(data), 1000)
    assert routes.acceptance.mean() == pytest.approx(
        2 * stats.norm.sf(lengths / 2).mean(), abs=0.03
    )
    first = normal.density.features(routes.ends[: len(routes.germ)]).mean(axis=0)
    np.testing.assert_allclose(routes.trace[STEPS - 1], first)


def test_too_many_modes_are_refused_with_a_remedy(rng):
    with pytest.raises(InputError, match=r"at most 4 modes, not 9; use `density: auto`"):
        fit(rng.normal(size=(100, 9)), Recipe("maxent"))


def test_moments_that_no_density_has_are_refused(rng):
    with pytest.raises(ConvergenceError, match="no maximum-entropy density"):
        fit_maxent(rng.integers(2, size=(100, 1)).astype(float), moment_indices(1))
