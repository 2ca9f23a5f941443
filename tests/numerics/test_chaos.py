from math import comb, factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from stochflow.errors import InputError
from stochflow.numerics.basis import Basis
from stochflow.numerics.chaos import Chaos, project, regress

families = st.sampled_from(["hermite", "legendre"])


def by_scipy(basis, germ):
    degrees = basis.indices[:, None].astype(int)
    if basis.name == "hermite":
        factors = special.eval_hermitenorm(degrees, germ) / np.sqrt(special.factorial(degrees))
    else:
        factors = special.eval_legendre(degrees, germ) * np.sqrt(2 * degrees + 1)
    return factors.prod(axis=-1)


@given(families, st.integers(1, 3), st.integers(0, 8))
def test_basis_is_complete_and_orthonormal(family, dimension, order):
    basis = Basis(family, dimension, order)
    germ, weights = basis.quadrature(order + 1)
    values = basis(germ.T)
    assert len(np.unique(basis.indices, axis=0)) == comb(dimension + order, order)
    np.testing.assert_allclose(values * weights @ values.T, np.eye(basis.size), atol=1e-11)


@given(families, st.integers(1, 4), st.integers(1, 13), st.integers(1, 6), st.integers(1, 3))
def test_evaluation_agrees_with_scipy(family, dimension, order, outputs, blocks):
    rng, basis = np.random.default_rng(order), Basis(family, dimension, order)
    coefficients = rng.normal(size=(blocks, basis.size, outputs))
    germ = basis.family.draw(rng, (50, blocks, dimension))
    exact = np.stack([by_scipy(basis, germ[:, k]).T @ coefficients[k] for k in range(blocks)], 1)
    np.testing.assert_allclose(Chaos(basis, coefficients)(germ), exact, atol=1e-9, rtol=1e-10)
    np.testing.assert_allclose(Chaos(basis, coefficients[0])(germ[:, 0]), exact[:, 0], atol=1e-9)


@pytest.mark.parametrize("outputs", [1, 5])
def test_evaluation_spans_chunks_in_twenty_variables(rng, outputs):
    basis = Basis("hermite", 20, 2)
    coefficients, germ = rng.normal(size=(basis.size, outputs)), rng.normal(size=(9001, 20))
    exact = by_scipy(basis, germ[::90]).T @ coefficients
    np.testing.assert_allclose(Chaos(basis, coefficients)(germ)[::90], exact, atol=1e-11)


def test_projection_of_the_exponential_has_its_closed_form_at_high_order():
    basis = Basis("hermite", 1, 30)
    germ, weights = basis.quadrature(120)
    found = project(basis, germ, weights, np.exp(germ)).coefficients[:, 0]
    exact = [np.exp(0.5) / factorial(k) ** 0.5 for k in range(31)]
    np.testing.assert_allclose(found, exact, atol=1e-12)


@pytest.mark.parametrize(("order", "reach"), [(3, 1.0), (8, 0.3)], ids=["Cholesky", "SVD"])
def test_regression_recovers_a_polynomial(rng, order, reach):
    basis = Basis("legendre", 2, order)
    coefficients, germ = rng.normal(size=(basis.size, 2)), rng.uniform(-reach, reach, (400, 2))
    found = regress(basis, germ, by_scipy(basis, germ).T @ coefficients)
    np.testing.assert_allclose(found.coefficients, coefficients, atol=1e-6)


def test_regression_refuses_too_few_points(rng):
    with pytest.raises(InputError, match="only 5 of 10"):
        regress(Basis("hermite", 2, 3), rng.normal(size=(5, 2)), np.ones((5, 1)))
