import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, sparse, stats

from stochflow.deconvolution.methods.design import Design
from stochflow.deconvolution.methods.free import smooth_precision
from stochflow.deconvolution.methods.kernels import Model, convolve
from stochflow.deconvolution.methods.modes import exact_modes, galerkin_modes
from stochflow.deconvolution.methods.series import Grid
from stochflow.deconvolution.methods.statistics import statistics
from stochflow.numerics.nonnegative import solve_nonnegative

TIMES = np.array([0.25, 0.5, 1, 2, 4])
STEP_RESPONSES = [
    [0.00279843, 0.03989216, 0.18290093, 0.44782240, 0.75172770],
    [0.13588587, 0.30161678, 0.54422139, 0.80587919, 0.96478656],
]


def dense(band):
    lower = sparse.dia_array((band, -np.arange(len(band))), (band.shape[1],) * 2).toarray()
    return lower + np.tril(lower, -1).T


def test_the_reference_step_responses():
    diffusivities = np.array([0.25, 2])
    np.testing.assert_allclose(
        exact_modes(diffusivities, 0.25).step(TIMES), STEP_RESPONSES, atol=1e-8
    )
    np.testing.assert_allclose(
        galerkin_modes(diffusivities, 512).step(TIMES), STEP_RESPONSES, atol=1e-6
    )


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("q", [0.05, 0.6, 12])
def test_galerkin_converges_to_the_modal_solution_at_second_order(q, held):
    q, times = np.array([q]), TIMES / (q if held else 1)
    exact = exact_modes(q, times[0], held)
    for response in "step", "ramp":
        errors = [
            np.abs(
                getattr(galerkin_modes(q, n, held), response)(times)
                - getattr(exact, response)(times)
            ).max()
            for n in (12, 24, 48)
        ]
        np.testing.assert_allclose(-np.diff(np.log2(errors)), 2, atol=0.05)


@pytest.mark.parametrize("held", [False, True])
def test_the_complex_step_gives_the_derivative(held):
    def ramp(q):
        return galerkin_modes(np.array([q]), 8, held).ramp(TIMES)

    np.testing.assert_allclose(
        ramp(0.7 + 1e-30j).imag / 1e-30, (ramp(0.70001) - ramp(0.69999)) / 2e-5, rtol=1e-6
    )


@pytest.mark.parametrize("dispersion", [1e-4, 0.005, 2.0])
def test_transport_is_the_inverse_gaussian_passage(dispersion):
    velocity, distance, step = 0.47, 4.4, 0.5
    delay, shape = distance / velocity, distance**2 / (2 * dispersion)
    passage = stats.invgauss(delay / shape, scale=shape)
    taps = Model("advection-dispersion", distance).taps(np.log([[velocity, dispersion]]), step, 30)[
        0
    ]
    expected = [
        integrate.quad(
            lambda t, k=k: passage.pdf(t) * (1 - abs(t / step - k)),
            (k - 1) * step,
            (k + 1) * step,
            points=[k * step],
        )[0]
        for k in range(30)
    ]
    np.testing.assert_allclose(taps, expected, atol=1e-7)


@given(st.integers(0, 10**6), st.integers(3, 500), st.integers(1, 300), st.integers(1, 3))
def test_the_banded_design_is_the_convolution_at_uneven_times(seed, size, length, inputs):
    rng = np.random.default_rng(seed)
    grid, taps = Grid(-1.0, 0.1, size), rng.normal(size=(inputs, length))
    times = np.sort(rng.uniform(*grid.times[[0, -1]], rng.integers(1, 60)))
    design, curves = Design.build(grid, times, taps), rng.normal(size=(inputs, size))
    expected = np.interp(times, grid.times, convolve(curves, taps).sum(axis=0))
    np.testing.assert_allclose(design @ curves.T.ravel(), expected, atol=1e-10)
    weights, matrix = rng.random(len(times)), design @ np.eye(design.size)
    band, right = design.normal_equations(weights, expected)
    np.testing.assert_allclose(dense(band), matrix.T * weights @ matrix, atol=1e-10)
    np.testing.assert_allclose(right, weights * expected @ matrix, atol=1e-9)


@given(st.integers(0, 10**6), st.floats(-10, 0), st.floats(-8, 8))
def test_the_nonnegative_solve_is_scipys(seed, log_weight, log_units):
    rng, grid = np.random.default_rng(seed), Grid(0.0, 1 / 12, 80)
    design = Design.build(grid, grid.times, Model().taps(rng.normal(size=(1, 1)), grid.step, 80))
    readings = 10**log_units * (design @ np.sin(grid.times).clip(0) + 0.02 * rng.normal(size=80))
    band, right = design.normal_equations(np.ones(80), readings)
    band[0] += 10**log_weight
    matrix = np.vstack([design @ np.eye(80), 10 ** (log_weight / 2) * np.eye(80)])
    target = np.append(readings, np.zeros(80))
    found, (_, least) = solve_nonnegative(band, right), optimize.nnls(matrix, target)
    assert found.min() >= 0
    assert np.linalg.norm(matrix @ found - target) == pytest.approx(least, rel=1e-4)


def test_the_smooth_prior_has_the_sizes_asked_for(rng):
    stds = rng.uniform(1, 3, 40)
    band, log_det = smooth_precision(stds, 8.0)
    np.testing.assert_allclose(np.linalg.inv(dense(band)).diagonal(), stds**2)
    assert log_det == pytest.approx(np.linalg.slogdet(dense(band)).logabsdet)


def test_statistics_have_their_closed_forms():
    times = np.arange(0, 10, 0.1)
    curves = [np.interp(times, [1, 3, 8], [0, 4, 0]), (1 - (times - 4.237) ** 2).clip(0), times]
    triangle, parabola, unfinished = statistics(times, np.array(curves))
    np.testing.assert_allclose(triangle, [4, 3, 14, 4 / 1.9, 4 / 4.75], rtol=0.015)
    assert parabola[1] == pytest.approx(4.237)
    assert np.isnan(unfinished[4])
