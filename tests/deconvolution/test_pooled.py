"""The thesis' set-ups: mean outputs, resolutions, strata and held-out episodes."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from stochflow.deconvolution.convergence import convergence_tables
from stochflow.deconvolution.example import simulated_tables
from stochflow.deconvolution.methods import simulate
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.pooled import Pooled
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.pooled_strata import fit_strata
from stochflow.deconvolution.methods.posterior import deconvolve
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.methods.training import train
from stochflow.deconvolution.preparation import fit_population, fitted_pairs
from stochflow.deconvolution.records import read_records
from stochflow.deconvolution.settings import Simulation, Training
from stochflow.errors import InputError
from stochflow.runtime.settings import EXAMPLES

VALUES = np.array([0.2, 1.4, 0.5, 1.6, 0.6, 1.1, 0.09, 0, 0.16])


def area_ratio(model, **sensors):
    training, _ = simulated_tables(Simulation(mean_of=sensors), model, np.random.default_rng)
    return np.nansum(training["output"]) / np.nansum(training["input"])


def test_a_mean_output_has_the_sensors_mean_gain():
    """The one-parameter model's steady gain is q₂/3q₁, so it shows how the two are paired."""
    assert area_ratio("diffusion", q1=12, q2=10) == pytest.approx(10, rel=1e-4)
    laws = {"q1": {"uniform": [2, 4]}, "q2": {"uniform": [2, 4]}, "draws": 200}
    assert area_ratio("one-parameter", **laws, correlation=1) == pytest.approx(1 / 3, rel=1e-4)
    opposed = area_ratio("one-parameter", **laws, correlation=-1)
    assert opposed == pytest.approx(np.log(2) - 1 / 3, abs=0.03)
    with pytest.raises(InputError, match="not positive"):
        area_ratio("diffusion", q1={"normal": [0, 1]})


def test_finer_resolutions_reach_the_law_and_its_band():
    q1 = np.linspace(2, 4, 81)[1::2]
    pair = simulate.mean_response(q1, np.ones(len(q1)), held=True)
    start = train([pair], Model("one-parameter"), step=0.1, baseline=0)[0].overall
    schemes = [Scheme("uniform", size, size, held=True) for size in (4, 32)]
    rows, fits = convergence_tables([pair], start, schemes, level=0.75)
    assert (start.step, start.baseline) == (0.1, 0)
    assert rows["misfit"][1] < rows["misfit"][0] / 10
    np.testing.assert_allclose([rows["a"][1], rows["b"][1]], [2, 4], atol=0.01)
    for edge, q in ("upper", 2.25), ("lower", 3.75):
        alone = simulate.mean_response(np.array([q]), np.ones(1), held=True).outputs.values
        assert fits[edge][fits["cells"] == 32][8] == pytest.approx(alone[8], rel=0.02)


def test_each_stratum_gets_its_own_gain(pairs):
    first = [replace(pair, stratum="a") for pair in pairs[:3]]
    second = [
        replace(pair, stratum="b", outputs=Series(pair.outputs.times, 2 * pair.outputs.values))
        for pair in first
    ]
    strata = train(first + second, Model(), baseline=0)[0]
    fits = fit_strata(first + second, strata, Scheme("uniform"), np.ones(2)).populations
    gains = np.array([fits[name].values[-1] for name in ("a", "", "b")])
    np.testing.assert_allclose(gains / gains[0], [1, 1.5, 2], rtol=0.02)


def test_held_out_episodes_are_not_fitted(pairs):
    kept = fitted_pairs(pairs[:3], Training(held_out="lab 1"))
    assert [pair.name for pair in kept] == ["lab 0", "lab 2"]
    for names, message in (["lab 9"], "no training episode; choose"), (["lab 0"], "leaves no"):
        with pytest.raises(InputError, match=message):
            fitted_pairs(pairs[:1], Training(held_out=names))


@pytest.mark.parametrize("step", [0.002, 5])
def test_a_step_that_would_spoil_the_kernel_is_refused(step):
    settings = Training(step=step)
    with pytest.raises(InputError, match="within a factor of 4"):
        fit_population(read_records([EXAMPLES / "alcohol_scram.csv"], settings), settings, False)


def test_sensors_follow_the_truncated_law(rng):
    draws = Pooled(Scheme(), VALUES, 1 / 12, np.ones(2)).sample(2000, rng)
    laws = stats.truncnorm(-4 / 3, 8 / 3, 0.6, 0.3), stats.truncnorm(-1.5, 1.25, 1.1, 0.4)
    for own, law in zip(draws.T, laws, strict=True):
        assert stats.kstest(own, law.cdf).statistic < 0.05


def test_the_sensors_peaks_average_to_the_estimate(rng, pairs, trained):
    outputs = pairs[0].outputs
    pooled = Pooled(Scheme(depends_on_q=True), VALUES, 1 / 12, np.full(2, 0.05))
    for found, sign in (pooled.deconvolve(outputs), 1), (deconvolve(outputs, trained, rng), -1):
        _, gains, shares, inputs = found.by_sensor.T
        assert shares @ inputs == pytest.approx(found.curve[0].max(), rel=0.05)
        # The least-norm input grows with the gain, and the posterior's falls.
        assert sign * np.corrcoef(gains, inputs)[0, 1] > 0.5
