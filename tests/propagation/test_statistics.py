import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from stochflow.numerics.resampling import streams_from
from stochflow.propagation.findings import shown_outputs, titles
from stochflow.propagation.methods.sampling import design, groups
from stochflow.propagation.methods.statistics import Gauge, Total, summarize
from stochflow.propagation.report import rounded


def in_blocks(values, edges, pilot, size, thresholds=()):
    total = Total(Gauge.of(values[:pilot], [0.01, 0.5, 0.9], thresholds), len(edges) - 1)
    for start in range(0, len(values), size):
        total.add(total.gauge.tally(values[start : start + size], start, edges))
    return {each.statistic: each for each in total.estimates()}


def drawn(sampling, draws, dimension, rng, size=100):
    rows = design(sampling, draws, dimension, size, streams_from(rng))
    return np.vstack([rows(block) for block in range(-(-draws // size))])


@given(st.integers(0, 999), st.integers(10, 400), st.integers(1, 90), st.floats(-30, 30))
def test_statistics_equal_numpys_in_any_units_and_blocks(seed, draws, size, exponent):
    rng = np.random.default_rng(seed)
    values = 10**exponent * (1000 + rng.gamma(2, size=draws))
    values[rng.integers(draws)] = np.nan
    good, level = values[~np.isnan(values)], np.nanmean(values)
    found = in_blocks(values, groups("random", draws, 4096), draws, size, [level])
    expected = [good.mean(), good.std(ddof=1), good.var(ddof=1), stats.skew(good)]
    expected += [stats.kurtosis(good, fisher=False), *np.quantile(good, [0.01, 0.5, 0.9])]
    expected += [np.mean(good > level)]
    np.testing.assert_allclose([each.value for each in found.values()], expected, rtol=1e-7)
    assert found["mean"].error == pytest.approx(stats.sem(good), rel=1e-7)


@pytest.mark.parametrize("is_discrete", [False, True])
def test_quantiles_beyond_the_pilot_are_far_within_their_errors(rng, is_discrete):
    values = rng.poisson(3, 400_000) * 1.0 if is_discrete else rng.lognormal(size=400_000)
    found = in_blocks(values, groups("random", len(values), 512), 20_000, 50_000)
    for chance in 0.01, 0.5, 0.9:
        own = found[f"quantile_{chance}"]
        assert abs(own.value - np.quantile(values, chance)) <= 0.25 * own.error


@pytest.mark.parametrize("sampling", ["random", "lhs", "sobol"])
def test_errors_match_the_scatter_between_seeds_or_exceed_it(rng, sampling):
    repeats, draws, found = 120, 1024, []
    for _ in range(repeats):
        values = drawn(sampling, draws, 2, rng, draws) @ [1, 2]
        found.append(in_blocks(values, groups(sampling, draws, 256), draws, draws, [2.5]))
    exact = {
        "mean": 1.5,
        "variance": 5 / 12,
        "quantile_0.9": 3 - 0.4**0.5,
        "exceedance_2.5": 1 / 16,
    }
    for name, truth in exact.items():
        misses, errors = np.array(
            [[each[name].value - truth, each[name].error] for each in found]
        ).T
        ratio = np.sqrt(np.mean(misses**2) / np.mean(errors**2))
        assert ratio < 1 + 4 / np.sqrt(2 * repeats), name
        assert sampling != "random" or ratio > 1 - 4 / np.sqrt(2 * repeats), name
    assert sampling == "random" or found[0]["mean"].error < np.sqrt(5 / 12 / draws) / 5


@pytest.mark.parametrize(("sampling", "draws"), [("lhs", 1003), ("sobol", 1024)])
def test_designs_are_stratified_across_blocks(rng, sampling, draws):
    strata = np.sort(np.floor(drawn(sampling, draws, 3, rng) * draws), axis=0)
    np.testing.assert_array_equal(strata.T, [np.arange(draws)] * 3)


@pytest.mark.parametrize("sampling", ["random", "sobol"])
def test_more_draws_extend_fewer_in_any_order_of_blocks(rng, sampling):
    streams = streams_from(rng)
    fewer, more = (design(sampling, draws, 3, 100, streams) for draws in (250, 900))
    more(5)
    np.testing.assert_array_equal(more(2)[:50], fewer(2))


def test_a_threshold_never_reached_is_not_called_impossible():
    found = summarize(np.full(50, 3.0), thresholds=[4])
    assert (found["mean"].value, found["std"].value, found["std"].error) == (3, 0, 0)
    assert (found["exceedance_4"].value, found["exceedance_4"].error) == (0, 1 / 50)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [(3.14159, 0.05, "3.14"), (12345.6, 21, "12,346"), (7.3e10, 4e8, "7.3e+10"), (-1e-3, 1, "0.0")],
)
def test_figures_are_rounded_to_their_errors(value, error, text):
    assert rounded(value, error) == text


def test_a_long_output_is_shown_where_it_may_exceed_a_threshold():
    found = {
        f"y@{k}": {"std": {"value": 9 - k}, "exceedance_1": {"value": 0.3 * (k == 4)}}
        for k in range(6)
    }
    named = titles(found, {"year": list(range(2000, 2006))})
    assert [named[each] for each in shown_outputs(found)] == [
        "y at year = 2000",
        "y at year = 2004",
    ]
