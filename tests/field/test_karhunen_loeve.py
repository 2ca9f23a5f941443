import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stochflow.errors import InputError
from stochflow.field.methods.karhunen_loeve import karhunen_loeve


@given(st.integers(3, 30), st.integers(1, 30))
def test_agrees_with_the_svd_for_any_shape(rows, points):
    values = np.random.default_rng(rows).normal(5, 2, (rows, points))
    reduction = karhunen_loeve(values, variance=1)
    singular = np.linalg.svd(values - values.mean(axis=0), compute_uv=False)[: rows - 1]
    scores = reduction.scores(values)
    np.testing.assert_allclose(reduction.spectrum, singular**2 / (rows - 1), rtol=1e-7)
    np.testing.assert_allclose(scores.T @ scores / (rows - 1), np.eye(len(singular)), atol=1e-7)
    np.testing.assert_allclose(reduction.mean + scores @ reduction.modes, values, atol=1e-8)


def test_brownian_motion_has_its_known_spectrum(rng):
    rows, points = 4000, 400
    paths = np.cumsum(rng.normal(size=(rows, points)), axis=1) / np.sqrt(points)
    exact = points / ((np.arange(5) + 0.5) * np.pi) ** 2
    np.testing.assert_allclose(karhunen_loeve(paths, 5).spectrum, exact, rtol=4 * np.sqrt(2 / rows))


def test_signs_do_not_depend_on_the_order_or_sign_of_rows(example, rng):
    other = karhunen_loeve(-rng.permutation(example))
    np.testing.assert_allclose(other.vectors, karhunen_loeve(example).vectors, atol=1e-9)


@pytest.mark.parametrize("quietness", [1e-2, 1e-12])
def test_a_quiet_point_keeps_its_variance(rng, quietness):
    values = rng.normal(size=(200, 4)) * [1, 1, quietness, 0] + [0, 0, 0, 0.1]
    reduction = karhunen_loeve(values)
    stds = np.linalg.norm(reduction.modes, axis=0)
    np.testing.assert_allclose(stds[:3], values[:, :3].std(axis=0, ddof=1), rtol=1e-6)
    assert (stds[3], reduction.mean[3]) == (0, 0.1)


def test_constant_data_are_refused():
    with pytest.raises(InputError, match="no point varies"):
        karhunen_loeve(np.full((9, 3), 0.1))
