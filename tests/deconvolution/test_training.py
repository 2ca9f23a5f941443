from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from stochflow.deconvolution.methods import simulate
from stochflow.deconvolution.methods.calibration import Experiment, Pair
from stochflow.deconvolution.methods.kernels import Model, convolve
from stochflow.deconvolution.methods.pooled import Pooled, fit_and_tune
from stochflow.deconvolution.methods.pooled_fit import Scheme, fit_pooled
from stochflow.deconvolution.methods.random_effects import Evidence, fit_effects
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.methods.training import train
from stochflow.errors import InputError


def scaled(pair, factor, **changes):
    return replace(
        pair, outputs=Series(pair.outputs.times, factor * pair.outputs.values), **changes
    )


def test_the_population_is_that_of_the_episodes(training, trained):
    logs = np.log([each.parameters for each in training])
    np.testing.assert_allclose(trained.parameters.mean, logs.mean(axis=0), atol=0.05)
    np.testing.assert_allclose(trained.parameters.stds, logs.std(axis=0, ddof=1), rtol=0.15)
    assert trained.noise.std(0.03) == pytest.approx(simulate.SKIN_NOISE, rel=0.1)


def test_random_effects_take_out_the_members_own_errors(rng):
    measured = rng.normal(2, 0.5, 2000) + rng.normal(0, 0.5, 2000)
    members = [Evidence(np.array([x]), np.array([[4.0]]), np.array([4 * x])) for x in measured]
    law = fit_effects(members, np.zeros(1), np.ones(1))
    assert law.mean[0] == pytest.approx(measured.mean(), abs=1e-3)
    assert law.stds[0] == pytest.approx(np.sqrt(measured.var() - 0.25), rel=0.01)


def test_an_outlier_is_named_and_left_out(pairs, trained):
    strata, members = train([scaled(pairs[0], 12), *pairs[1:]], Model())
    assert [each.name for each in members if each.is_outlier] == ["lab 0"]
    np.testing.assert_allclose(strata.overall.parameters.stds, trained.parameters.stds, rtol=0.1)


def test_an_episode_in_other_units_is_refused_by_name(pairs):
    with pytest.raises(InputError, match=r"lab 2: its gain differs .* same units"):
        train([*pairs[:2], scaled(pairs[2], 1000), *pairs[3:8]], Model())


def test_strata_get_their_own_gains(training, pairs):
    mixed = [scaled(pair, 1 + k % 2, stratum="ab"[k % 2]) for k, pair in enumerate(pairs)]
    populations = train(mixed, Model())[0].populations
    gains = np.log([each.parameters[1] for each in training]).reshape(-1, 2).mean(axis=0)
    found = [populations[name].parameters.mean[1] for name in "ab"]
    np.testing.assert_allclose(found, gains + np.log([1, 2]), atol=0.04)


def mean_of_outputs(q1):
    """The data of the thesis' section 7.2.1."""
    times = 0.1 * np.arange(201)
    inputs = np.abs(np.cos(times)) * (times <= 2)
    kernel = Model("one-parameter").taps(np.log(q1)[:, None], 0.1, 201).mean(axis=0)
    return Pair("mean", Series(times, inputs), Series(times, convolve(inputs, kernel)))


@pytest.mark.parametrize(
    ("family", "law", "size", "expected", "tolerance"),
    [
        ("uniform", stats.uniform(2, 2), 32, {"a": 2, "b": 4}, 0.01),
        ("normal", stats.norm(4, 0.25), 64, {"mean": 4, "std": 0.25}, 0.06),
        ("uniform", stats.uniform(2, 2), 4, {"a": 1.76, "b": 4.27}, 0.05),  # Table 7.1
        ("exponential", stats.expon(0, 3), 4, {"b": 3.61, "rate": 0}, 0.05),  # Table 7.1
    ],
)
def test_pooled_fits_find_the_law_and_the_thesis_coarse_results(
    family, law, size, expected, tolerance
):
    pair = mean_of_outputs(law.ppf((np.arange(2000) + 0.5) / 2000))
    scheme, start = (
        Scheme(family, size, size, held=True),
        train([pair], Model("one-parameter"))[0].overall,
    )
    found = dict(
        zip(scheme.names, fit_pooled([Experiment.of(pair, 0.1)], start, scheme), strict=True)
    )
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("depends_on_q", [False, True])
def test_pooled_inverts_a_population_with_no_spread(rng, depends_on_q):
    inputs = simulate.breath(simulate.MINUTE * np.arange(841), rng)
    outputs = Series(simulate.MINUTE * np.arange(841), simulate.skin(inputs, np.array([0.6, 1.3])))[
        ::5
    ]
    values = np.array([0.599, 0.601, 1.299, 1.301, 0.6, 1.3, 1, 0, 1])
    found = Pooled(Scheme(depends_on_q=depends_on_q), values, 1 / 12, np.full(2, 1e-5)).deconvolve(
        outputs
    )
    np.testing.assert_allclose(found.curve, [inputs[::5]] * 3, atol=0.02 * inputs.max())


def test_tuned_weights_beat_others_on_the_training_inputs(pairs, trained):
    tuned = fit_and_tune(pairs[:10], trained, Scheme())

    def error(factor):
        found = [
            replace(tuned, weights=factor * tuned.weights).deconvolve(pair.outputs)
            for pair in pairs[:10]
        ]
        return sum(
            np.sum(
                (np.interp(pair.inputs.times, own.times, own.curve[0]) - pair.inputs.values) ** 2
            )
            for pair, own in zip(pairs, found, strict=False)
        )

    assert error(1) < min(error(0.02), error(50))
