import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stochflow.homogenization.methods import classical
from stochflow.homogenization.methods.apparent import apparent_stiffness
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.cantilever import Cantilever
from stochflow.homogenization.methods.elasticity import (
    from_moduli,
    in_plane,
    isotropic,
    moduli,
    young_modulus,
)
from stochflow.homogenization.methods.identification import identify
from stochflow.homogenization.methods.inclusions import random_inclusions
from stochflow.homogenization.methods.windows import (
    compared_sides,
    compared_windows,
    scatter_law,
    unconstrained,
    windows,
)
from stochflow.numerics.symmetric import entry_names


def test_the_bounds_of_equation_5_46(bounds):
    entries = [0, 0, 2], [0, 1, 2]
    np.testing.assert_allclose(
        bounds.lower[entries], [8.26541e10, 2.72608e10, 2.76966e10], atol=5e4
    )
    np.testing.assert_allclose(
        bounds.upper[entries], [11.51653e10, 3.12833e10, 4.19410e10], atol=5e4
    )


@given(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from([3, 6]))
def test_reuss_and_voigt_enclose_every_specimen_whichever_phase_is_stiffer(seed, count, size):
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(count, size, size + 1))
    phases, fractions = factors @ factors.mT, rng.dirichlet(np.ones(count), 12)
    phases[0] *= seed % 2
    bounds = classical.reuss_voigt(fractions, phases)
    for side in classical.reuss, classical.voigt:
        assert bounds.excess(side(fractions, phases)).max() < 1e-9


def test_crossed_moduli_give_the_least_bound():
    phases = np.array([from_moduli(10, 1, 3), from_moduli(2, 5, 3)])
    bounds = classical.reuss_voigt(np.array([[0.75, 0.25], [0.25, 0.75]]), phases)
    np.testing.assert_allclose(bounds.upper, from_moduli(8, 4, 3), atol=1e-12)


def test_hashin_shtrikman_has_its_closed_form():
    (k1, g1), (k2, g2), f = (2.0, 1.0), (20.0, 15.0), 0.3
    phases = np.array([from_moduli(k1, g1, 3), from_moduli(k2, g2, 3)])
    lower, upper = classical.hashin_shtrikman(np.array([[1 - f, f]]), phases)
    shear = g1 + f / (1 / (g2 - g1) + 6 * (k1 + 2 * g1) * (1 - f) / (5 * g1 * (3 * k1 + 4 * g1)))
    np.testing.assert_allclose(
        lower[0], [k1 + f / (1 / (k2 - k1) + 3 * (1 - f) / (3 * k1 + 4 * g1)), shear]
    )
    assert upper[0, 0] == pytest.approx(k2 + (1 - f) / (1 / (k1 - k2) + 3 * f / (3 * k2 + 4 * g2)))


def test_dilute_discs_reach_the_hashin_shtrikman_bound():
    y, x = np.mgrid[-100:100, -100:100] + 0.5
    image, phases = (
        (np.hypot(x, y) < 14).astype(int),
        np.array([from_moduli(2, 1, 2), from_moduli(6, 4, 2)]),
    )
    lower, _ = classical.hashin_shtrikman(np.array([[1 - image.mean(), image.mean()]]), phases)
    gain = moduli(apparent_stiffness(image, phases).stiffness) - [2, 1]
    np.testing.assert_allclose(gain, lower[0] - [2, 1], rtol=0.04)  # the disc's edge is stepped


def test_young_modulus_is_the_same_in_every_direction(rng):
    directions = rng.normal(size=(5, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    np.testing.assert_allclose(young_modulus(isotropic(70, 0.3), directions), 70)


def test_windows_go_row_by_row():
    image = np.arange(35).reshape(5, 7)
    assert [each.cut([image])[0, 0] for each in windows([image.shape], 2)] == [0, 2, 4, 14, 16, 18]


def test_the_scatter_of_uncorrelated_pixels_falls_with_the_root_of_the_area(rng, alloy):
    image = random_inclusions((256, 256), 0.2, 0, rng)
    sides = compared_sides([image.shape])[:3]
    traces = np.array(
        [
            [
                apparent_stiffness(w.cut([image]), alloy).stiffness.trace()
                for w in compared_windows([image.shape], side)
            ]
            for side in sides
        ]
    )
    law = scatter_law(np.array(sides), np.full(3, 64), traces.std(axis=1) / traces.mean(axis=1))
    assert law.slope == pytest.approx(-1, abs=4 / np.sqrt(2 * 63) / np.sqrt(2) / np.log(2))


def test_a_set_volume_fraction_does_not_narrow_the_scatter_of_large_windows(rng):
    images = np.array([random_inclusions((16, 16), 0.25, 0, rng) for _ in range(4000)])
    sides = np.array([4, 8, 12])
    scatters = np.array([images[:, :side, :side].mean(axis=(1, 2)).std() for side in sides])
    binomial = np.sqrt(0.25 * 0.75) / sides
    np.testing.assert_allclose(unconstrained(sides, scatters, 16, 2), binomial, rtol=0.05)


@given(st.floats(0, 1), st.floats(0, 4), st.sampled_from([(9, 14), (9, 9, 9)]))
def test_inclusions_meet_their_fraction(fraction, radius, shape):
    image = random_inclusions(shape, fraction, radius, np.random.default_rng(0))
    assert image.sum() == round(fraction * image.size)


@given(st.integers(0, 10**6), st.sampled_from([3, 6]), st.integers(0, 4))
def test_enough_load_cases_give_back_the_stiffness(seed, size, extra):
    rng = np.random.default_rng(seed)
    factor = rng.normal(size=(size, 2 * size))
    truth, mixing = 1e9 * factor @ factor.T, np.linalg.qr(rng.normal(size=(size + extra, size))).Q
    strains = 1e-4 * mixing * rng.uniform(0.1, 1, size)
    found = identify(strains, strains @ truth, Bounds(0 * truth, 2 * truth.trace() * np.eye(size)))
    np.testing.assert_allclose(found.stiffness, truth, atol=1e-9 * truth.max())
    assert found.load_cases == size
    assert not found.undetermined.any()


def test_one_load_case_leaves_named_entries_open(bounds, specimens):
    strains = np.array([[1e-4, 0, 0], [2e-4, 0, 0]])
    found = identify(strains, strains @ specimens[0], bounds)
    assert np.array(entry_names(3))[found.undetermined].tolist() == ["c22", "c23", "c33"]
    np.testing.assert_allclose(found.stiffness[0], specimens[0][0], atol=100)


def test_one_tensile_test_gives_back_an_isotropic_material(bounds):
    truth, stresses = in_plane(isotropic(78e9, 0.325)), np.array([[60e3, 0, 0]])
    found = identify(stresses @ np.linalg.inv(truth), stresses, bounds)
    np.testing.assert_allclose(found.stiffness, truth, atol=1e-6 * truth.max())
    assert found.undetermined.all()


def test_noise_is_not_taken_for_another_load_case(rng, bounds, specimens):
    stresses = np.linspace(1, 50, 50)[:, None] * [1e6, 0, 0]
    strains = stresses @ np.linalg.inv(specimens[0])
    noisy = [
        side + 0.005 * side.max() * rng.normal(size=side.shape) for side in (strains, stresses)
    ]
    assert identify(*noisy, bounds).load_cases == 1


def test_a_fit_that_would_leave_the_bounds_stops_on_them(bounds):
    found = identify(np.eye(3), 1.02 * bounds.upper, bounds)
    assert bounds.excess(found.stiffness).max() < 0
    np.testing.assert_allclose(found.stiffness, bounds.upper, atol=1e-4 * bounds.upper.max())
    assert found.misfit == pytest.approx(0.02 / 1.02, rel=0.01)


@pytest.mark.parametrize(("length", "height", "tolerance"), [(16, 4, 0.02), (3, 0.1, 0.005)])
def test_the_cantilever_bends_as_timoshenkos(length, height, tolerance):
    young, poisson, load = 73e9, 0.33, 5.0
    beam = Cantilever.build(length, height, load)
    [deflections], [energy] = beam.bend(in_plane(isotropic(young, poisson))[None])
    x, shear = beam.stations, young / (2 + 2 * poisson)
    expected = -load * (
        2 * x**2 * (3 * length - x) / (young * height**3) + 1.2 * x / (shear * height)
    )
    np.testing.assert_allclose(deflections, expected, atol=-tolerance * expected[-1])
    assert energy * length * height == pytest.approx(-load * expected[-1] / 2, rel=tolerance)


@pytest.mark.parametrize("noise", [0.01, 0.05])
def test_a_stiff_direction_is_not_taken_for_noise(rng, noise):
    truth = np.array([[140.0, 3, 0], [3, 10, 0], [0, 0, 5]])
    stresses = np.kron(np.eye(3), np.linspace(0.1, 1, 10)[:, None])
    wide = Bounds(0 * truth, in_plane(isotropic(300, 0.3)))
    for _ in range(20):
        found = identify(
            stresses @ np.linalg.inv(truth) * rng.normal(1, noise, (30, 3)), stresses, wide
        )
        assert found.load_cases == 3
        np.testing.assert_allclose(found.stiffness.diagonal(), truth.diagonal(), rtol=3 * noise)


def test_two_noisy_readings_of_one_test_are_one_load_case():
    stresses = np.array([[0.1, 0.001, 0], [0.2, -0.001, 0]])
    strains = np.array([[0.0005, -0.00014, 0], [0.001, -0.00031, 0]])
    found = identify(strains, stresses, Bounds(np.zeros((3, 3)), in_plane(isotropic(300, 0.3))))
    assert found.load_cases == 1
    assert found.stiffness[1, 1] == pytest.approx(219.8, rel=0.05)
