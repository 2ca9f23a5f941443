import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from stochflow.numerics.arrays import tensor_grid
from stochflow.numerics.grid_density import GridDensity


def test_inverse_map_of_a_normal_law_converges_at_second_order(rng):
    covariance = np.array([[1, 0.6, 0.2], [0.6, 1, -0.3], [0.2, -0.3, 1]])
    uniform = rng.uniform(0.02, 0.98, (500, 3))
    exact = stats.norm.ppf(uniform) @ np.linalg.cholesky(covariance).T
    cells, errors = [32, 64, 128], []
    for count in cells:
        nodes = tensor_grid(*[np.linspace(-7, 7, count + 1)] * 3)
        values = stats.multivariate_normal(cov=covariance).pdf(nodes).reshape([count + 1] * 3)
        points = GridDensity(np.full(3, -7.0), np.full(3, 7.0), values).from_uniform(uniform)
        errors.append(np.abs(points - exact).mean())
    assert abs(np.polyfit(np.log(cells), np.log(errors), 1)[0] + 2) < 0.1


@given(st.lists(st.integers(2, 9), min_size=1, max_size=3), st.integers(0, 100))
def test_the_maps_invert_each_other_even_with_empty_cells(shape, seed):
    rng = np.random.default_rng(seed)
    values = rng.random(shape) * (rng.random(shape) < 0.6)
    values.flat[0] = 1
    density = GridDensity(-rng.random(len(shape)), 1 + rng.random(len(shape)), values)
    uniform = rng.random((100, len(shape)))
    np.testing.assert_allclose(
        density.to_uniform(density.from_uniform(uniform)), uniform, atol=1e-8
    )


def test_a_histogram_keeps_the_mean_of_its_bins():
    density = GridDensity.from_histogram(np.array([[0.0], [0.1], [0.2], [4.0]]), bins=4)
    quantiles = density.from_uniform((np.arange(20_000)[:, None] + 0.5) / 20_000)
    assert abs(quantiles.mean() - (3 * 0.5 + 3.5) / 4) < 1e-4
