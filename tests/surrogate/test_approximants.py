"""Approximants against closed forms, published values and plainer interpolants."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Legendre, Polynomial

from stochflow.errors import InputError
from stochflow.numerics.rational import Box
from stochflow.surrogate.methods.families import Options
from stochflow.surrogate.methods.fit import as_surrogate, fit
from stochflow.surrogate.methods.grid import Grid, lobatto
from stochflow.surrogate.methods.poles import is_positive
from stochflow.surrogate.methods.spectrum import roughness


def square_wave(x):
    return np.sign(x + 0.2) - np.sign(x - 0.5)


def sampled(response, *shape):
    return response(*Grid(shape).points.T).reshape(shape)


class Trial:
    """A fit, and its true errors between the nodes."""

    def __init__(self, response, values, **options):
        ones, self.fit = np.ones(values.ndim), fit(values, Options(**options))
        surrogate = as_surrogate([self.fit], "xyzw"[: values.ndim], "u", Box(-ones, ones, ones < 0))
        points = np.random.default_rng(0).uniform(-1, 1, (20_000, values.ndim))
        self.points, self.values, truth = points, surrogate(points)[:, 0], response(*points.T)
        self.mean, self.largest = (f(np.abs(self.values - truth)) for f in (np.mean, np.max))
        self.overshoot = max(self.values.max() - truth.max(), truth.min() - self.values.min())


def with_collocation(response, values, **options):
    return Trial(response, values, **options), Trial(response, values, method="collocation")


@pytest.mark.parametrize("count", [2, 3, 8, 101])
def test_the_quadrature_is_exact_to_its_degree(count):
    nodes, weights = lobatto(count)
    assert weights @ nodes ** (2 * count - 4) == pytest.approx(1 / (2 * count - 3))


@pytest.mark.parametrize(
    ("width", "count", "published"),
    [(0.2, 4, 1.698), (0.2, 10, 0.5882), (0.2, 24, 0.01257), (0.3, 8, 0.2852), (0.4, 10, 0.02627)],
)
def test_roughness_is_that_of_table_1(width, count, published):
    assert roughness(np.tanh(lobatto(count)[0] / width)) == pytest.approx(published, rel=0.01)


@pytest.mark.parametrize("limit", [True, False])
@pytest.mark.parametrize(
    ("response", "count", "share"),
    [(np.sign, 30, 0.1), (square_wave, 21, 0.5), (square_wave, 40, 0.5)],
)
def test_the_papers_jumps_beat_collocation_and_straight_lines(response, count, share, limit):
    own, polynomial = with_collocation(response, values := sampled(response, count), limit=limit)
    x = own.points[:, 0]
    assert own.overshoot < share * polynomial.overshoot
    assert own.mean < polynomial.mean / 2
    assert own.mean < np.abs(np.interp(x, lobatto(count)[0], values) - response(x)).mean()


@pytest.mark.parametrize("limit", [True, False])
@pytest.mark.parametrize("shape", [(16, 16), (21, 12), (10, 10, 10)])
def test_slanted_jumps_have_no_pole_and_less_overshoot(shape, limit):
    def slanted(x, y, z=0):
        return np.sign(x + 0.6 * y - 0.4 * z - 0.13)

    own, polynomial = with_collocation(slanted, sampled(slanted, *shape), limit=limit)
    assert own.fit.chosen["L"] > 0 == own.fit.chosen["pole"]
    assert own.overshoot < polynomial.overshoot
    assert own.mean < polynomial.mean / 2


@pytest.mark.parametrize(("response", "share"), [(np.sign, 0.7), (np.exp, 1.1)])
def test_noise_does_no_harm(response, share, rng):
    for count in 20, 21, 30:
        values = sampled(response, count) + 1e-3 * rng.standard_normal(count)
        own, polynomial = with_collocation(response, values)
        assert own.mean <= share * polynomial.mean
        assert 0.5 < own.fit.mean_error / own.mean < 5


def test_noise_is_in_the_estimate_even_if_chance_empties_the_top_degrees(rng):
    grid = Grid((30,))
    noise = 2e-4 * rng.standard_normal(30) * (np.arange(30) < 28)
    own = Trial(np.exp, sampled(np.exp, 30) + grid.bases[0] @ noise)
    assert 0.5 < own.fit.mean_error / own.mean < 5


@given(st.floats(-0.7, 0.7), st.floats(-2, 2), st.integers(16, 120))
def test_any_jump_on_a_slope_beats_collocation_and_its_error_is_estimated(place, slope, count):
    def response(x):
        return slope * x + np.sign(x - place)

    own, polynomial = with_collocation(response, sampled(response, count))
    assert own.mean < 0.75 * polynomial.mean
    assert 0.4 < own.fit.mean_error / own.mean < 10
    assert own.fit.largest_error > 0.5 * own.largest


@pytest.mark.parametrize(
    ("response", "shape", "error"),
    [
        (np.exp, (16,), 1e-13),
        (lambda x: np.sin(3 * x), (6,), 0.02),
        (lambda x: np.tanh(x / 0.4), (30,), 1e-4),
        (lambda x, y: np.exp(x) * np.cos(3 * y), (12, 19), 1e-10),
        (lambda x, y, z: np.sin(np.pi * x) * z**4 + np.sin(np.pi * y) ** 2, (9, 9, 9), 0.05),
        (lambda x, y, z: np.sin(np.pi * x) * z**4 + np.sin(np.pi * y) ** 2, (7, 7, 7), 0.2),
        (lambda x: np.sin(25 * x + 0.4), (29,), 0.1),
        (lambda x: x**4 - x**2, (6,), 1e-14),
        (lambda x, y, z, w: x * y**2 - z * w**3, (2, 3, 2, 4), 1e-14),
    ],
)
def test_smooth_data_get_their_polynomial(response, shape, error):
    own = Trial(response, sampled(response, *shape))
    assert own.fit.chosen["L"] == 0
    assert own.largest < min(error, own.fit.largest_error)
    assert own.mean < own.fit.mean_error


def test_a_narrow_resonance_between_nodes_is_recovered():
    def resonance(x):
        return 1 / (1 + (40 * (x - 0.07)) ** 2)

    assert Trial(resonance, sampled(resonance, 21)).largest < 1e-9


@pytest.mark.parametrize(
    ("response", "count"),
    [
        (lambda x, y: ((x > 0.2) + np.cos(2 * x + 1)) * np.cos(y), 16),
        (lambda x, y: ((x > 0.2) + np.cos(2 * x + 1)) * np.cos(y), 10),
        (lambda x, y: np.exp(-8 * (x - 0.2) ** 2 - 12 * (y + 0.3) ** 2), 14),
    ],
)
def test_grid_lines_that_are_alike_do_not_pass_for_an_exact_fit(response, count):
    own, polynomial = with_collocation(response, sampled(response, count, count))
    assert own.mean < polynomial.mean
    assert own.fit.mean_error > 0.5 * own.mean


def test_a_rational_response_of_two_variables_is_recovered():
    def peak(x, y):
        return 1 / (1 + 30 * (x - 0.1) ** 2 + 20 * (y - x) ** 2)

    own = Trial(peak, sampled(peak, 12, 12))
    assert own.largest < own.fit.largest_error < 1e-9


def test_crowded_jumps_do_not_pass_for_a_wave():
    def pulses(x):
        return np.sign(np.sin(8 * x + 1))

    assert max(Trial(pulses, sampled(pulses, count)).overshoot for count in range(16, 22)) < 0.01


def test_a_variable_without_effect_leaves_the_smoothness_indicator_alone():
    values = sampled(np.sign, 20)
    alone, beside = fit(values).chosen, fit(np.outer(values, np.ones(9))).chosen
    assert beside["e_SI"] == pytest.approx(alone["e_SI"], rel=1e-3)


def test_a_smooth_variable_keeps_its_accuracy_and_its_peak_beside_a_jump():
    def response(x, y):
        return np.cos(2 * y - 0.1) * (2 + np.sign(x - 0.3))

    own = Trial(response, sampled(response, 30, 14))
    away = np.abs(own.points[:, 0] - 0.3) > 0.3
    assert own.fit.denominator.shape[1] == 1
    np.testing.assert_allclose(own.values[away], response(*own.points[away].T), atol=1e-3)


@pytest.mark.parametrize(("offset", "scale"), [(1e6, 1), (0, 1e-200), (-1e200, 1e199)])
def test_units_do_not_matter(offset, scale):
    values = sampled(square_wave, 21)
    plain, scaled = (Trial(square_wave, each) for each in (values, offset + scale * values))
    np.testing.assert_allclose((scaled.values - offset) / scale, plain.values, atol=1e-6)


@pytest.mark.parametrize("choice", ["balanced", "paper"])
@pytest.mark.parametrize("value", [0.0, 7.0])
def test_a_constant_stays_one(value, choice):
    assert Trial(lambda x, y: value + 0 * x, np.full((6, 5), value), choice=choice).largest < 1e-13


def test_the_papers_choice_has_a_pole_that_its_next_member_lacks():
    options = {"choice": "paper", "norms": "exact", "max_denominator": 6}
    first, last = (Trial(np.sign, sampled(np.sign, 30), smoother=k, **options) for k in (0, 99))
    assert (first.fit.chosen["pole"], last.fit.chosen["pole"]) == (1, 0)
    assert first.overshoot > 10
    assert last.overshoot == pytest.approx(0.010, abs=0.001)


def test_smoother_members_trade_misfit_for_excursion():
    first, second = (fit(sampled(square_wave, 21), Options(smoother=k)).chosen for k in (0, 2))
    assert second["front"] == first["front"] + 2
    assert second["misfit"] > first["misfit"]
    assert second["excursion"] < first["excursion"]


def test_a_plateau_after_a_slope_is_not_exceeded():
    def shock(x, y):
        return np.where(x + 0.4 * y < 0, 0.4 + 0.2 * y, 0.9)

    assert Trial(shock, sampled(shock, 20, 20)).values.max() < 0.901


def test_fixed_orders_leave_a_variable_with_few_nodes_whole():
    def response(x, y):
        return np.exp(x) * (2 + y)

    assert Trial(response, sampled(response, 17, 2), orders=(8, 8, 4)).largest < 1e-9


def test_fixed_orders_recover_a_rational_function_and_are_checked():
    def response(x):
        return (1 + x**3) / (2 + x + 3 * x**2)

    values = sampled(response, 12)
    assert Trial(response, values, orders=(3, 4, 2)).largest < 1e-12
    for orders, cause in ((9, 4, 2), "degrees up to 11"), ((3, 1, 2), "too few equations"):
        with pytest.raises(InputError, match=cause):
            fit(values, Options(orders=orders))


@pytest.mark.parametrize(
    ("response", "shape", "share"),
    [
        (np.sign, (30,), 0.02),
        (np.exp, (20,), 1e-10),
        (lambda x, y: np.sin(x + 2 * y), (15, 15), 1e-6),
    ],
)
def test_failed_nodes_are_filled_in(response, shape, share):
    values = sampled(response, *shape)
    values.flat[[0, 7, 18]] = np.nan
    own = Trial(response, values)
    assert own.mean < min(2 * share, 2 * own.fit.mean_error)
    values.flat[: values.size // 4] = np.nan
    with pytest.raises(InputError, match="at most 20%"):
        fit(values)


@given(st.floats(-1.5, 1.5), st.sampled_from([-1e-3, -1e-7, 1e-7, 1e-3]))
def test_the_proof_sees_a_dip_that_sampling_would_miss(place, depth):
    series = (Polynomial.fromroots([place, place]) + depth) * Polynomial([2, 1, 1])
    coefficients = series.convert(kind=Legendre).coef / np.sqrt(2 * np.arange(5) + 1)
    least = series(np.array([-1, np.clip(place, -1, 1), 1])).min()
    assert is_positive(coefficients) == (least > 0)


@pytest.mark.parametrize("depth", [-1e-6, 1e-6])
def test_the_proof_sees_a_pinhole_in_three_variables(depth):
    def bowl(x, y, z):
        return (x - 0.31) ** 2 + (x + y - 0.2) ** 2 + (z + 0.77) ** 2 + depth

    assert is_positive(Grid((3, 3, 3)).project(sampled(bowl, 3, 3, 3))) == (depth > 0)
