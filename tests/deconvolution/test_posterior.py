from dataclasses import replace

import numpy as np
import pytest

from stochflow.deconvolution.methods import episodes, simulate
from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.doubts import questioned, status
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.pooled import fit_and_tune
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.posterior import deconvolve
from stochflow.deconvolution.methods.presets import preset
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.methods.statistics import statistics
from stochflow.deconvolution.methods.training import train


def curve_error(estimate, truth):
    inputs = np.interp(estimate.times, truth.times, truth.values)
    return np.linalg.norm(estimate.curve[0] - inputs) / np.linalg.norm(inputs)


def test_the_default_beats_pooled_and_its_intervals_hold(rng, pairs, trained):
    """A small version of the benchmark `episodes`."""
    pooled, cases = (
        fit_and_tune(pairs, trained, Scheme()),
        [simulate.episode("", rng) for _ in range(40)],
    )
    ours = [deconvolve(case.pair.outputs, trained, rng, draws=400) for case in cases]
    theirs = [pooled.deconvolve(case.pair.outputs) for case in cases]
    truths = [case.truth for case in cases]
    assert np.mean(list(map(curve_error, ours, truths))) < 0.7 * np.mean(
        list(map(curve_error, theirs, truths))
    )
    true = np.array([statistics(each.times, each.values[None])[0, :3] for each in truths])
    _, lower, upper = np.moveaxis([each.statistics[:, :3] for each in ours], 1, 0)
    coverage = np.mean((lower <= true) & (true <= upper), axis=0)
    np.testing.assert_allclose(coverage, 0.75, atol=3 * np.sqrt(0.75 * 0.25 / 40))
    assert min(each.curve.min() for each in ours) >= 0


@pytest.mark.parametrize("knows_bouts", [True, False])
def test_two_bouts_are_not_forced_into_one(rng, trained, knows_bouts):
    times = simulate.MINUTE * np.arange(20 * 60)
    inputs = np.interp(times, [0.5, 2, 5, 7, 8, 12], [0, 0.07, 0, 0, 0.06, 0])
    outputs = simulate.observe("", inputs, rng).pair.outputs
    found = deconvolve(outputs, replace(trained, knows_bouts=knows_bouts), rng)
    first, between, second = np.interp([2, 6, 8.3], found.times, found.curve[0])
    assert between < 0.15 * min(first, second)
    assert second / first == pytest.approx(0.055 / 0.07, rel=0.25)
    assert found.usual_share < 0.05
    assert not found.unexplained


@pytest.mark.parametrize("knows_bouts", [True, False])
def test_a_record_that_ends_early_gets_no_confident_fall(rng, trained, knows_bouts):
    times = simulate.MINUTE * np.arange(7 * 60)
    case = simulate.observe("", np.interp(times, [0.5, 2, 7], [0, 0.06, 0.07]), rng)
    found = deconvolve(case.pair.outputs, replace(trained, knows_bouts=knows_bouts), rng)
    mean, lower, upper = found.curve
    assert upper[-1] > mean[len(mean) // 2]
    assert (upper - lower)[-1] > (upper - lower)[len(mean) // 2]
    assert np.isnan(found.statistics[0, 4])


def test_a_sober_episode_stays_near_zero(rng, trained):
    found = deconvolve(Series(np.arange(150) / 12, rng.normal(0, 0.002, 150)), trained, rng)
    assert found.statistics[2, 0] < 0.004
    assert not found.unexplained


@pytest.mark.parametrize("fault", ["high", "square"])
def test_what_cannot_be_explained_is_marked_and_not_confident(rng, pairs, trained, fault):
    times, values = pairs[0].outputs.times, pairs[0].outputs.values
    outputs = Series(times, 40 * values if fault == "high" else 0.08 * (times % 2 < 1))
    for population in (trained, preset("scram")) if fault == "high" else (trained,):
        found = deconvolve(outputs, population, rng)
        peak, lower, upper = found.statistics[:, 0]
        assert found.unexplained
        assert upper > 2 * lower
        assert lower < 0.1
        assert peak <= upper <= population.ceiling


def test_the_result_does_not_depend_on_units(pairs, trained):
    def converted(series, factor):
        return Series(series.times + 100, factor * series.values)

    other = train(
        [Pair(p.name, converted(p.inputs, 1e3), converted(p.outputs, 3e4)) for p in pairs], Model()
    )
    outputs = simulate.episode("", np.random.default_rng(3)).pair.outputs
    ours = deconvolve(outputs, trained, np.random.default_rng(0)).statistics[0]
    theirs = deconvolve(
        converted(outputs, 3e4), other[0].overall, np.random.default_rng(0)
    ).statistics[0]
    np.testing.assert_allclose(
        (theirs - [0, 100, 0, 0, 0]) / [1e3, 1, 1e3, 1e3, 1e3], ours, rtol=0.06
    )


def test_a_long_record_is_cleaned_and_cut(rng):
    day, population = simulate.MINUTE * np.arange(24 * 60), preset("wristas")
    inputs = np.concatenate([drinks * simulate.breath(day, rng) for drinks in (0, 1, 0, 1, 1, 0)])
    times = simulate.MINUTE * np.arange(len(inputs))
    drift = 0.004 + 0.00003 * times
    values = simulate.skin(inputs, simulate.MEDIANS) + drift + rng.normal(0, 0.002, len(times))
    values[300] += 0.5
    values[3600:3625] += 0.2  # a spill
    record = Series(times, values)
    baseline = episodes.baseline(record, population, is_episode=False)
    np.testing.assert_allclose(baseline, drift, atol=0.0015)
    record = record.less(baseline)
    assert np.flatnonzero(episodes.spikes(record, population)).tolist() == [300]
    numbers, is_brief = episodes.split(record, population, episodes.threshold(record, population))
    assert is_brief[3600:3625].all()
    assert np.unique(numbers[inputs > 0.005]).tolist() == [1, 2, 3]
    assert numbers.max() == 3


def test_a_temperature_is_estimated_around_its_mean(rng):
    times, model = np.arange(0, 400, 0.25), Model("advection-dispersion", 0.1)

    def record(phase):
        inputs = (
            15
            + np.sin(2 * np.pi * times / 24 + phase)
            + 0.5 * np.sin(2 * np.pi * times / 130 + phase)
        )
        taps = model.taps(np.log([[0.03, 0.002]]), 0.25, len(times))[0]
        outputs = (
            15.4 + np.convolve(inputs - 15, taps)[: len(times)] + rng.normal(0, 0.02, len(times))
        )
        return Pair("bed", Series(times, inputs), Series(times, outputs))

    population, other = train([record(0)], model)[0].overall, record(2)
    np.testing.assert_allclose(np.exp(population.parameters.mean), [0.03, 0.002, 1], rtol=0.05)
    found = deconvolve(other.outputs.less(population.baseline), population, rng)
    inputs = np.interp(found.times, times, other.inputs.values)
    assert np.std(found.curve[0] - inputs) < 0.15 * inputs.std()
    assert np.mean((found.curve[1] <= inputs) & (inputs <= found.curve[2])) > 0.7


def test_a_gap_that_could_hide_a_bout_gives_no_confident_zero(rng, pairs, trained):
    outputs = pairs[0].outputs
    outputs = Series(outputs.times, rng.normal(0, 0.002, len(outputs)))[
        np.abs(outputs.times - 6) > 5.7
    ]
    for population in trained, replace(trained, knows_bouts=False):
        found = deconvolve(outputs, population, rng)
        assert status(found, outputs, population) == "gap"
        assert found.statistics[2, 0] > 0.02


def test_the_band_in_a_gap_does_not_depend_on_the_kernels_sum(rng, trained):
    """This sensor reads a thirtieth of a steady input."""
    law = replace(trained.parameters, mean=np.log([10, 1]))
    faint = replace(trained, model=Model("one-parameter"), parameters=law, knows_bouts=False)
    times = np.arange(168) / 12
    outputs = Series(times, rng.normal(0, 1e-5, 168))[np.abs(times - 7) > 4]
    found = deconvolve(
        outputs, replace(faint, noise=replace(faint.noise, floor=1e-5, spread=1e-3)), rng
    )
    assert found.statistics[2, 0] > 0.02


def test_an_early_end_and_a_pooled_impossibility_are_marked(rng, pairs, trained):
    times = simulate.MINUTE * np.arange(80)
    rising = simulate.observe("", np.interp(times, [0.4, 1.8], [0, 0.08]), rng).pair.outputs
    assert status(deconvolve(rising, trained, rng), rising, trained) == "unfinished"
    pooled, outputs = fit_and_tune(pairs[:6], trained, Scheme()), pairs[0].outputs
    assert (
        status(questioned(pooled.deconvolve(outputs), outputs, trained), outputs, trained) == "ok"
    )
    high = Series(outputs.times, 20 * outputs.values)
    found = questioned(pooled.deconvolve(high), high, trained)
    assert (status(found, high, trained), found.statistics[1, 0]) == ("unexplained", 0)


@pytest.mark.parametrize("place", [0, 1, 40, -1])
def test_a_spike_is_found_anywhere(pairs, trained, place):
    outputs = pairs[0].outputs
    values = outputs.values.copy()
    values[place] = 0.3
    found = episodes.spikes(Series(outputs.times, values), trained)
    assert np.flatnonzero(found).tolist() == [place % len(values)]


def test_a_long_flat_level_is_a_baseline_and_a_trough_is_not(rng, pairs, trained):
    flat = Series(np.arange(576) / 12, rng.normal(0.025, 0.002, 576))
    np.testing.assert_allclose(episodes.baseline(flat, trained, False), 0.025, atol=5e-4)
    flipped = Series(pairs[0].outputs.times, -pairs[0].outputs.values)
    np.testing.assert_allclose(episodes.baseline(flipped, trained, True), 0, atol=5e-4)
    assert deconvolve(flipped, trained, rng).unexplained
