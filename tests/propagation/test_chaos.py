import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stochflow.numerics import distributions as laws
from stochflow.numerics.polynomials import HERMITE, LEGENDRE
from stochflow.propagation.methods.orthonormal import Polynomials
from stochflow.propagation.methods.sparse_chaos import fit_chaos
from stochflow.propagation.results import Expansion

CUBE = [laws.uniform(-np.pi, np.pi)] * 3


def fitted(marginals, function, runs, rng):
    points = laws.Independent(dict(enumerate(marginals))).sample(runs, rng)
    return fit_chaos(marginals, points, function(*points.T).reshape(runs, -1))


def ishigami(x1, x2, x3):
    return np.sin(x1) * (1 + 0.1 * x3**4) + 7 * np.sin(x2) ** 2


def test_the_polynomials_are_legendres_and_hermites():
    x = np.linspace(-1, 1, 7)
    psi = Polynomials.of([laws.uniform(-1, 1), laws.normal(5, 2)], 20)(np.c_[x, 5 + 2 * x])
    np.testing.assert_allclose(psi[:, 0], LEGENDRE.values(x, 20), atol=1e-9)
    np.testing.assert_allclose(psi[:, 1], HERMITE.values(x, 20), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_ishigamis_indices_from_150_runs(seed):
    alone, second, joint = (1 + 0.1 * np.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * np.pi**8 * 8 / 225
    exact = np.array([[alone, second, 0], [alone + joint, second, joint]]) / (
        alone + second + joint
    )
    chaos = fitted(CUBE, ishigami, 150, np.random.default_rng(seed))
    assert np.abs(np.array(chaos.indices())[..., 0] - exact).max() < min(
        1e-3, 3 * chaos.share_error[0]
    )


def test_a_polynomial_of_twenty_variables_has_its_exact_moments(rng):
    def polynomial(*x):
        x = np.array(x)
        return np.sum(x + x**2, axis=0) + np.sum(x[1:] * x[:-1], axis=0) + x[0] * x[7] * x[13]

    chaos = fitted([laws.normal(0, 1)] * 20, polynomial, 400, rng)
    assert (chaos.mean[0], chaos.variance[0]) == pytest.approx((20, 20 + 40 + 19 + 1), rel=1e-12)


@settings(max_examples=8)
@given(st.floats(0.6, 8), st.floats(0.6, 8), st.floats(-20, 20))
def test_a_product_has_its_exact_moments_for_other_distributions(a, b, exponent):
    scale, marginals = 10**exponent, [laws.beta(a, b), laws.gamma(b, 10**exponent)]
    chaos = fitted(marginals, np.multiply, 60, np.random.default_rng(0))
    mean, square = a / (a + b) * b, a * (a + 1) / (a + b) / (a + b + 1) * b * (b + 1)
    assert chaos.mean[0] / scale == pytest.approx(mean, rel=1e-9)
    assert chaos.variance[0] / scale**2 == pytest.approx(square - mean**2, rel=1e-9)


def test_the_held_out_error_is_that_on_new_points(rng):
    def kinked(x1, x2, x3):
        return abs(x1 + x2) * (4 + x3)

    chaos, fresh = fitted(CUBE, kinked, 600, rng), rng.uniform(-np.pi, np.pi, (20_000, 3))
    true = np.mean((chaos(fresh)[:, 0] - kinked(*fresh.T)) ** 2) / kinked(*fresh.T).var()
    assert 0.7 * true < chaos.error[0] < 2.5 * true  # each fold has a fifth fewer runs


@pytest.mark.parametrize("runs", [300, 3000])
def test_a_kink_in_a_normal_variable_does_not_inflate_the_variance(rng, runs):
    chaos = fitted([laws.normal(0, 1)] * 2, lambda x, y: abs(x) + y, runs, rng)
    assert abs(chaos.variance[0] / (2 - 2 / np.pi) - 1) < min(3 * chaos.share_error[0], 0.05)


def test_noise_and_constants_get_no_indices(rng):
    def outputs(x1, x2, x3):
        return np.c_[rng.normal(size=len(x1)), np.full(len(x1), 2.5), 2 * x1 + x2]

    expansion = Expansion(
        ["a", "b", "c"], ["noise", "flat", "line"], fitted(CUBE, outputs, 80, rng)
    )
    np.testing.assert_allclose(
        expansion.sensitivity()["first"], [np.nan] * 6 + [0.8, 0.2, 0], atol=1e-12
    )
    assert list(expansion.estimates()) == ["flat", "line"]
    assert expansion(a=[0, 1], b=1, c=0)["line"] == pytest.approx([1, 3])


def test_many_outputs_each_get_their_own_indices(rng):
    angles = np.linspace(0, 3, 90)
    chaos = fitted(
        CUBE, lambda x, y, _: np.outer(x, np.cos(angles)) + np.outer(y, np.sin(angles)), 40, rng
    )
    np.testing.assert_allclose(chaos.indices()[0][0], np.cos(angles) ** 2, atol=1e-10)
