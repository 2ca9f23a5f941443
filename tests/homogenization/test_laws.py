import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from stochflow.errors import InputError
from stochflow.homogenization.methods import given as from_moments
from stochflow.homogenization.methods.beta import Beta, log_dets
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.cross_check import slice_sample
from stochflow.homogenization.methods.fitting import BOUNDED, compare_laws, fit_law
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.homogenization.methods.laws import Bounded
from stochflow.homogenization.methods.logit_normal import LogitNormal
from stochflow.homogenization.methods.summaries import correlation_error
from stochflow.homogenization.results import read_law, write_law
from stochflow.numerics.resampling import streams_from
from stochflow.numerics.symmetric import from_spectrum, log_det, pack, unpack
from stochflow.numerics.wishart import Wishart

TILT = unpack(np.array([14.2379, -17.5549, 1.2482, -13.3125, -3.8675, -6.9579]))


@pytest.fixture(scope="module")
def thesis():
    """The law (5.52)."""
    return KummerBeta.from_parameters(7.5926, 36.3529, TILT, np.random.default_rng(0))


def assert_mean(values, expected, other_error=0.0):
    error = np.sqrt(values.var(axis=0) / len(values) + other_error**2)
    assert np.all(np.abs(values.mean(axis=0) - expected) < 4.5 * error)


def assert_same_law(first, second):
    for ours, theirs in zip(pack(first).T, pack(second).T, strict=True):
        assert stats.ks_2samp(ours, theirs).pvalue > 1e-4


@pytest.mark.parametrize(("size", "shape"), [(1, 0.7), (2, 0.8), (3, 9.5), (6, 4.0)])
def test_wishart_is_scipys(rng, size, shape):
    factor = rng.normal(size=(size, size + 2))
    law = Wishart(shape, factor @ factor.T)
    theirs, draws = stats.wishart(2 * shape, law.mean / (2 * shape)), law.sample(20_001, rng)
    assert_same_law(draws, theirs.rvs(5000, rng).reshape(-1, size, size))
    np.testing.assert_allclose(law.log_density(draws[:9]), theirs.logpdf(draws[:9].T))
    assert Wishart.from_log_det(law.mean, log_det(draws).mean()).shape == pytest.approx(
        shape, rel=0.03
    )


def test_wishart_has_its_dispersion(rng):
    draws = Wishart.from_dispersion(np.eye(4), 0.3).sample(20_000, rng)
    assert_mean(np.sum((draws - np.eye(4)) ** 2, axis=(1, 2)) / 4, 0.3**2)


@pytest.mark.parametrize(("a", "b", "size"), [(1.1, 3, 2), (4, 2.5, 3), (300, 900, 6)])
def test_beta_has_beta_diagonals_and_is_recovered(rng, a, b, size):
    draws = Beta(a, b, size).sample(20_000, rng)
    assert stats.kstest(draws[:, -1, -1], stats.beta(a, b).cdf).pvalue > 1e-4
    fitted = Beta.from_log_dets(log_dets(draws).mean(axis=0), size)
    np.testing.assert_allclose([fitted.a, fitted.b], [a, b], rtol=0.03)


def test_the_moments_of_equation_5_52(rng, thesis):
    """The log-determinants are the thesis' analytic ones, in section 5.4.3."""
    draws = thesis.sample(400_000, rng)
    assert_mean(
        pack(draws), [0.1473, 0.0586, -0.0008, 0.2396, 0.0154, 0.1976], other_error=0.0005 / 4
    )
    assert_mean(log_dets(draws), [-5.4119, -0.6782], other_error=5e-5)


def test_kummer_beta_is_the_reweighted_beta_law(rng, thesis):
    plain = thesis.beta.sample(400_000, rng)
    weights = np.exp(-np.sum(TILT * plain, axis=(1, 2)))
    assert_mean(weights, np.exp(thesis.log_hypergeometric), other_error=0.002 * weights.mean())
    weights /= weights.sum()
    mean = weights @ pack(plain)
    assert_mean(
        pack(thesis.sample(200_000, rng)), mean, np.sqrt(weights**2 @ (pack(plain) - mean) ** 2)
    )


@settings(max_examples=15)
@given(st.floats(0.3, 200), st.floats(0.3, 200), st.floats(-300, 300))
def test_in_one_dimension_the_constant_is_kummers_function(a, b, rate):
    law = KummerBeta.from_parameters(a, b, np.array([[rate]]), np.random.default_rng(0))
    assert law.log_hypergeometric == pytest.approx(
        np.log(special.hyp1f1(a, a + b, -rate)), abs=0.01
    )


@pytest.mark.parametrize(("a", "b", "size"), [(0.6, 0.8, 2), (3, 8, 4), (2.7, 40, 6)])
def test_without_a_tilt_kummer_beta_is_beta(rng, a, b, size):
    law = KummerBeta.from_parameters(a, b, np.zeros((size, size)), rng)
    assert_same_law(law.sample(10_000, rng), Beta(a, b, size).sample(10_000, rng))


def test_far_from_the_upper_bound_kummer_beta_is_wishart(rng):
    """With b = (N + 1)/2, only the truncation at U = I tells them apart."""
    mean = from_spectrum(np.linspace(0.1, 0.4, 6), np.linalg.qr(rng.normal(size=(6, 6))).Q)
    law = KummerBeta.from_parameters(200, 3.5, 200 * np.linalg.inv(mean), rng)
    draws = law.sample(10_000, rng)
    assert_same_law(draws, Wishart(200, mean).sample(10_000, rng))
    np.testing.assert_allclose(
        law.log_density(draws[:5]), Wishart(200, mean).log_density(draws[:5]), atol=0.02
    )


def test_the_slice_sampler_draws_the_same_law(rng, thesis):
    assert_same_law(slice_sample(thesis, 1000, rng), thesis.sample(20_000, rng))


def test_the_logit_normal_density_is_that_of_its_draws(rng):
    """E q/p = 1 under p, for any density q with thinner tails."""
    law = LogitNormal(np.array([-0.4, 0.1, 0, -0.2, 0.1, -0.5]), 0.6 * np.eye(6) + 0.05 * np.tri(6))
    draws = law.sample(100_000, rng)
    assert_mean(np.exp(Beta(12, 17, 3).log_density(draws) - law.log_density(draws)), 1)


def test_kummer_beta_meets_the_specimens_mean(rng, specimens, bounds):
    unit = bounds.to_unit(specimens)
    draws = fit_law("kummer-beta", specimens, bounds, rng).unit.sample(200_000, rng)
    assert (
        100 * np.sum((draws.mean(axis=0) - unit.mean(axis=0)) ** 2) / np.sum(unit.mean(axis=0) ** 2)
        < 0.01
    )
    errors = log_dets(unit).std(axis=0) / np.sqrt(len(unit))
    assert np.all(np.abs(log_dets(draws).mean(axis=0) - log_dets(unit).mean(axis=0)) < 0.3 * errors)


def test_the_default_has_the_specimens_spread_and_stays_inside(rng, specimens, bounds):
    best, *others = compare_laws(specimens, bounds, streams_from(rng))
    assert best.name == "logit-normal"
    assert all(other.score < best.score and other.spread_error > 0.5 for other in others)
    draws = best.law.sample(200_000, rng)
    np.testing.assert_allclose(
        pack(draws).std(axis=0), pack(specimens).std(axis=0, ddof=1), rtol=0.03
    )
    assert bounds.excess(draws).max() < 0


def test_an_odd_specimen_does_not_undo_the_correlation_of_the_entries(rng, bounds):
    noise = 1e-3 * rng.normal(size=(30, 6))
    noise[0, 1] = 0.15
    matrices = bounds.from_unit(rng.uniform(0.3, 0.7, (30, 1, 1)) * np.eye(3) + unpack(noise))
    draws = pack(fit_law("logit-normal", matrices, bounds, rng).sample(20_000, rng))
    gaps = [np.std(each[:, 0] - each[:, 3]) for each in (draws, pack(matrices))]
    assert gaps[0] < 2 * gaps[1]
    assert correlation_error(draws, pack(matrices)) < 0.05
    assert correlation_error(rng.permuted(draws, axis=0), pack(matrices)) > 0.9


@pytest.mark.parametrize("size", [2, 4])
def test_a_simpler_law_wins_where_it_is_true(rng, size):
    bounds = Bounds(np.eye(size), 5 * np.eye(size) + 1)
    draws = Bounded(Beta(3, 5, size), bounds).sample(400, rng)
    assert compare_laws(draws, bounds, streams_from(rng))[0].name != "logit-normal"


@pytest.mark.parametrize("count", [2, 3, 12])
@pytest.mark.parametrize("kind", ["general", "isotropic", "touching"])
def test_few_or_degenerate_specimens_still_give_a_law(rng, specimens, bounds, count, kind):
    shares = rng.uniform(0.2, 0.6, count)[:, None, None]
    few = {"isotropic": bounds.from_unit(shares * np.eye(3))}.get(kind, specimens[:count].copy())
    if kind == "touching":
        few[0] = bounds.lower
    draws = compare_laws(few, bounds, streams_from(rng))[0].law.sample(20_000, rng)
    stds = pack(few).std(axis=0, ddof=1)
    np.testing.assert_allclose(pack(draws).std(axis=0), stds, rtol=0.15, atol=1e-4 * stds.max())
    assert bounds.excess(draws).max() < 0


def test_moments_give_back_the_law_that_has_them(rng, thesis, bounds):
    draws = Bounded(thesis, bounds).sample(200_000, rng)
    sides = np.mean([log_det(draws - bounds.lower), log_det(bounds.upper - draws)], axis=1)
    found = from_moments.kummer_beta_from_moments(draws.mean(axis=0), sides, bounds, rng)
    assert_same_law(found.sample(5000, rng), draws)
    covariance = np.cov(pack(draws).T)
    normal = from_moments.logit_normal_from_moments(draws.mean(axis=0), covariance, bounds, rng)
    np.testing.assert_allclose(
        np.cov(pack(normal.sample(100_000, rng)).T), covariance, atol=0.03 * covariance.max()
    )


def test_impossible_moments_are_refused_by_name(rng, bounds):
    mean = unpack(1e10 * np.array([8.5833, 2.9949, 0.0033, 9.1587, 0.0007, 3.0915]))  # (5.50)
    with pytest.raises(InputError, match=r"`upper_log_det` is 71\.1065, but by Jensen"):
        from_moments.kummer_beta_from_moments(mean, np.array([66.3893, 71.1065]), bounds, rng)
    with pytest.raises(InputError, match="too little room"):
        from_moments.logit_normal_from_moments(mean, 1e21 * np.eye(6), bounds, rng)
    with pytest.raises(InputError, match="not strictly between"):
        from_moments.logit_normal_from_moments(2 * mean, np.eye(6), bounds, rng)


@pytest.mark.parametrize("name", [*BOUNDED, "wishart"])
def test_a_stored_law_draws_the_same(tmp_path, rng, specimens, bounds, name):
    law = fit_law(name, specimens, bounds, rng)
    write_law(tmp_path / "law.parquet", law, 3, {})
    ours, stored = (
        each.sample(50, np.random.default_rng(1))
        for each in (law, read_law(tmp_path / "law.parquet"))
    )
    np.testing.assert_allclose(stored, ours, rtol=1e-9)


def test_specimens_that_are_all_cut_through_get_no_stiffness_there(rng):
    stripes = np.array([np.diag([0, young, 0.0]) for young in rng.uniform(40, 160, 10)])
    bounds = Bounds(np.zeros((3, 3)), 200 * np.eye(3))
    draws = compare_laws(stripes, bounds, streams_from(rng))[0].law.sample(5000, rng)
    assert draws[:, 0, 0].max() < 1e-3
    assert draws[:, 1, 1].std() == pytest.approx(stripes[:, 1, 1].std(ddof=1), rel=0.1)
