import numpy as np
import pytest
from scipy import signal, stats

from stochflow.field.methods.bootstrap import Bootstrap
from stochflow.field.methods.chain import fit
from stochflow.field.methods.ensemble import data_share
from stochflow.field.methods.fisher import fisher_intervals
from stochflow.field.methods.interpolation import interpolation_weights, leave_one_out
from stochflow.field.methods.recipe import Recipe
from stochflow.numerics.resampling import streams_from

NORMAL = Recipe("mixture")


def bootstrap(data, rng, recipe=NORMAL, level=0.95, replicates=199):
    return Bootstrap(fit(data, recipe), streams_from(rng)).intervals(level, replicates)


@pytest.mark.parametrize("memory", [0, 0.7])
def test_intervals_cover_with_and_without_serial_correlation(rng, memory):
    hits = []
    for _ in range(120):
        data = signal.lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=(650, 2)), 0)[
            50:
        ]
        lower, upper = bootstrap(data, rng, level=0.8, replicates=39).moments
        hits.append(np.mean((lower < [[0], [1]]) & (upper > [[0], [1]]), axis=1))
    assert np.all(np.abs(np.mean(hits, axis=0) - 0.8) < 3.5 * stats.sem(hits))


def test_a_quiet_sensor_with_a_long_memory_is_covered(rng):
    hits = []
    for _ in range(60):
        data = rng.normal(size=(1100, 6))
        data[:, 5] = signal.lfilter([0.1], [1, -0.95], data[:, 5])
        lower, upper = bootstrap(data[100:], rng, level=0.8, replicates=39).moments[:, 0, 5]
        hits.append(lower < 0 < upper)
    assert abs(np.mean(hits) - 0.8) < 3 * np.sqrt(0.8 * 0.2 / 60)


def test_resamples_keep_the_fits_scaling(rng):
    data = rng.normal(size=(400, 2)) @ [[1, 0.5], [0, 1]]
    data *= np.array([10_010, 1]) / data.std(axis=0)
    margins = bootstrap(data, rng, replicates=39).coefficient_margins
    assert np.all(margins / data.std(axis=0) < 0.25)


def test_coefficient_intervals_cover_whatever_sign_a_mode_comes_with(rng):
    """The second mode's two entries tie in size."""
    modes, hits, widths = np.array([[3.0, 3.0], [1.0, -1.0]]), [], []
    for _ in range(100):
        data = rng.normal(size=(300, 2)) @ modes
        margins = bootstrap(data, rng, level=0.8, replicates=39).coefficient_margins[0, 1:]
        hits.append(
            np.mean(np.abs(fit(data, NORMAL).model.coefficients()[0, 1:] - modes) < margins)
        )
        widths.append(margins.max())
    assert abs(np.mean(hits) - 0.8) < 3.5 * stats.sem(hits)
    assert max(widths) < 0.4


def test_fisher_intervals_of_a_normal_law_are_the_textbook_ones(rng):
    data = rng.normal(10, 2, (900, 1))
    lower, upper = fisher_intervals(
        fit(data, Recipe("maxent", 3, moments=2, margin=1)), 0.95
    ).moments
    exact = 1.96 * data.std() / np.sqrt([[900], [2 * 900]])
    np.testing.assert_allclose((upper - lower) / 2, exact, rtol=0.005)


def test_intervals_shrink_as_the_root_of_the_data(rng):
    intervals = bootstrap(rng.normal(size=(800, 30)), rng, Recipe("marginals", 3))
    slopes = np.polyfit(np.log(intervals.realizations), np.log(intervals.shrinkage), 1)[0]
    np.testing.assert_allclose(slopes, -0.5, atol=0.08)


@pytest.mark.parametrize(
    "recipe", [NORMAL, Recipe("conditional", 3), Recipe("mixture", components=2)], ids=str
)
def test_fewer_realizations_than_points_and_a_constant(rng, recipe):
    data = np.column_stack([rng.normal(size=(20, 50)), np.full(20, 3.0)])
    intervals = bootstrap(data, rng, recipe, replicates=39)
    assert np.all(np.diff(intervals.moments[:, :, :-1], axis=0) > 0)
    np.testing.assert_array_equal(intervals.moments[:, :, -1], [[3, 0], [3, 0]])


def test_limited_data_cause_one_part_in_n_plus_one_of_an_ensembles_variance(rng):
    rows, models = 20, 600
    resampler = Bootstrap(fit(rng.normal(size=(rows, 1)), NORMAL), streams_from(rng))
    draws = np.vstack([resampler.replicate(k).model.sample(200, rng) for k in range(models)])
    share = data_share(draws[:, 0], np.repeat(np.arange(models), 200))
    assert share == pytest.approx(1 / (rows + 1), rel=4 * np.sqrt(2 / models))


@pytest.mark.parametrize("dimension", [1, 2])
@pytest.mark.parametrize("recipe", [NORMAL, Recipe("marginals", 1)], ids=str)
def test_a_plane_field_is_interpolated_exactly(rng, dimension, recipe):
    sensors, target = rng.uniform(-1, 1, (15, dimension)), np.full((1, dimension), 0.1)
    planes = rng.normal(size=(3000, 1 + dimension))
    data, truth = (planes[:, :1] + planes[:, 1:] @ places.T for places in (sensors, target))
    model = fit(data, recipe).model.combined(interpolation_weights(sensors, target))
    np.testing.assert_allclose(model.mean(), truth.mean(), atol=1e-10)
    np.testing.assert_allclose(model.std(), truth.std(ddof=1), rtol=0.01)
    np.testing.assert_allclose(model.coefficients()[0, 0], truth.mean(), atol=1e-10)
    np.testing.assert_allclose(leave_one_out(sensors, data[:, :, None]), 1)
    assert np.isnan(interpolation_weights(sensors, target + 5)).all()
