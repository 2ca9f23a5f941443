import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import signal, stats

from stochflow.numerics.correlation import nearest_correlation, rank_correlation, ranks
from stochflow.numerics.resampling import autocorrelation_time, block_edges, memory, resample_blocks
from stochflow.numerics.scores import energy_scores


@given(arrays(float, (12, 3), elements=st.integers(-3, 3)))
def test_tied_ranks_are_scipys(values):
    np.testing.assert_array_equal(ranks(values) + 1, stats.rankdata(values, axis=0))


def test_rank_correlation_is_scipys_and_ignores_a_constant(rng):
    values = np.round(rng.normal(size=(50, 4)), 1)
    found = rank_correlation(np.column_stack([values, np.full(50, 0.1)]))
    np.testing.assert_allclose(found[:4, :4], stats.spearmanr(values).statistic, atol=1e-13)
    np.testing.assert_array_equal(found[4], [0, 0, 0, 0, 1])


def test_nearest_correlation_of_highams_example():
    """Higham 2002, section 4."""
    found = nearest_correlation(np.array([[1.0, 1, 0], [1, 1, 1], [0, 1, 1]]))
    np.testing.assert_allclose(found[[0, 0, 1], [1, 2, 2]], [0.7607, 0.1573, 0.7607], atol=5e-5)


@given(st.integers(2, 30), st.integers(0, 100))
def test_a_repaired_matrix_passes_cholesky_and_is_a_projection(size, seed):
    rng = np.random.default_rng(seed)
    matrix = np.triu(rng.uniform(-1, 1, (size, size)), 1)
    matrix += matrix.T + np.eye(size)
    found = nearest_correlation(matrix)
    np.testing.assert_allclose(np.sum(np.linalg.cholesky(found) ** 2, axis=1), 1, atol=1e-12)
    other = np.corrcoef(rng.normal(size=(size, 5)))
    assert np.sum((matrix - found) * (other - found)) < 1e-4


def test_energy_score_in_one_dimension_is_the_normal_crps(rng):
    observed = np.array([0.0, 1.0, -2.5])
    exact = (
        observed * (2 * stats.norm.cdf(observed) - 1) + 2 * stats.norm.pdf(observed) - np.pi**-0.5
    )
    sample = stats.norm.ppf((np.arange(3000) + 0.5) / 3000)
    found = energy_scores(1e8 + sample[:, None], 1e8 + observed[:, None])
    np.testing.assert_allclose(found, exact, atol=1e-3)


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_autocorrelation_time_of_an_autoregression(rng, rho):
    times = autocorrelation_time(signal.lfilter([1], [1, -rho], rng.normal(size=(40, 20_000))).T)
    exact = (1 + rho) / (1 - rho)
    # Stopping at the first negative pair biases it upward by a few percent.
    assert abs(times.mean() - exact) < 0.03 * exact + 4 * stats.sem(times)


def test_blocks_are_single_rows_only_without_memory(rng):
    noise = rng.normal(size=(2000, 200))
    assert len(block_edges(2000, memory(noise))) == 2001
    noise[:, 7] = signal.lfilter([1], [1, -0.8], noise[:, 7])
    edges = block_edges(2000, memory(noise))
    rows, new_edges = resample_blocks(edges, 7, rng)
    assert np.diff(edges).min() > 18
    for block in np.split(rows, new_edges[1:-1]):
        assert block[0] in edges
        np.testing.assert_array_equal(block, np.arange(block[0], edges[edges > block[0]][0]))
