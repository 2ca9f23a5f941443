"""Every method against closed forms, and the default on hard and on published problems."""

import re

import numpy as np
import pytest
from scipy import stats

from stochflow.calibration.methods import adaptive as default
from stochflow.calibration.methods.adaptive import adaptive
from stochflow.calibration.methods.glue import Glue
from stochflow.calibration.methods.marginal import marginal
from stochflow.calibration.methods.metropolis import metropolis
from stochflow.calibration.methods.prediction import predict
from stochflow.calibration.methods.problem import regression
from stochflow.errors import ConvergenceError, InputError
from stochflow.examples.crack_growth import length

X, LONG, CYCLES = np.linspace(0, 1, 12), np.linspace(0.1, 5, 30), 100 * np.arange(1, 25)
CRACK_BOX = np.array([[3.3, np.log(5e-11), -0.005, 5e-5], [4.3, np.log(5e-10), 0.005, 0.002]])


def between(low, high):
    return {"uniform": [low, high]}


def crack(truth, rng, **limits):
    def model(m, log_c, bias):
        return length(m, log_c, CYCLES) + bias

    *priors, noise = map(between, *CRACK_BOX)
    readings = rng.normal(model(*truth[:3]), truth[3])
    return regression(
        model, dict(zip(["m", "log_c", "bias"], priors, strict=True)), readings, noise, **limits
    )


def by_chains(problem, draws, rng):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(default, "LEAST_EFFICIENCY", 2)
        posterior = adaptive(problem, draws, rng)
    assert "r_hat" in posterior.diagnostics
    return posterior


@pytest.mark.parametrize(
    "method", [adaptive, by_chains, Glue(), Glue(sampling="random"), marginal, metropolis]
)
def test_a_linear_model_has_its_conjugate_posterior(method, rng):
    readings, design = rng.normal(1 + 2 * X, 0.5), np.c_[np.ones(len(X)), X]
    priors = {"a": {"normal": [0, 2]}, "b": {"normal": [0, 2]}}
    problem = regression(lambda a, b: a + b * X, priors, readings, 0.5, most_runs=1_000_000)
    posterior = method(problem, 2000, rng)
    covariance = np.linalg.inv(design.T @ design / 0.25 + np.eye(2) / 4)
    offsets = posterior.values - covariance @ design.T @ readings / 0.25
    scores, error = (
        np.linalg.solve(np.linalg.cholesky(covariance), offsets.T),
        posterior.effective**-0.5,
    )
    assert posterior.values.shape == (2000, 2)
    assert error < 0.06
    assert np.abs(scores.mean(axis=1)).max() < 4 * error
    assert np.cov(scores) == pytest.approx(np.eye(2), abs=6 * error)
    if posterior.log_evidence is not None:
        law = stats.multivariate_normal(cov=4 * design @ design.T + 0.25 * np.eye(len(X)))
        allowed = 4 * posterior.diagnostics["log_evidence_error"]
        assert posterior.log_evidence == pytest.approx(law.logpdf(readings), abs=allowed)


@pytest.mark.parametrize("most_runs", [10_000, 10_000_000])
def test_two_narrow_modes_get_their_weights(most_runs, rng):
    problem = regression(
        lambda a: a**2 * X, {"a": {"normal": [1, 2]}}, 4 * X, 1e-4, most_runs=most_runs
    )
    values = adaptive(problem, 2000, rng).values
    assert np.mean(values > 0) == pytest.approx(1 / (1 + np.exp(-1)), abs=0.03)
    assert np.mean(values[:200] > 0) == pytest.approx(0.73, abs=0.12), "the order is random"
    assert problem.runs <= most_runs


def test_a_frequency_is_found_within_the_runs_of_a_program():
    """Each of some 150 false peaks is as easy to climb as the true one."""
    were_cut_short = []
    for rng in map(np.random.default_rng, range(10)):
        t, truth = np.sort(rng.uniform(0, 10, 60)), rng.uniform(5, 95)
        readings = rng.normal(np.sin(truth * t), 0.2)
        problem = regression(
            lambda w, t=t: np.sin(w * t), {"w": between(0, 100)}, readings, most_runs=8000
        )
        posterior = adaptive(problem, 400, rng)
        assert posterior.values[:, 0].mean() == pytest.approx(truth, abs=0.03)
        were_cut_short.append(posterior.diagnostics["search_cut_short"])
    assert any(were_cut_short)


def test_chains_that_agree_on_one_of_two_modes_are_refused(rng):
    readings = rng.normal(4 * LONG, 0.01)
    priors = {"a": {"normal": [1, 2]}}
    problem = regression(lambda a: a**2 * LONG, priors, readings, most_runs=300_000)
    with pytest.raises(ConvergenceError, match=r"all missed a mode near a = -?2,"):
        marginal(problem, 400, rng)


def test_samples_are_worth_what_the_report_asks_for():
    """Far in a prior's tail, the weights overstate what the worst mean is worth."""
    priors = {"a": {"normal": [0, 0.1]}, "b": between(0, 1)}
    for rng in map(np.random.default_rng, range(6)):
        readings = 50 * LONG + 1.008
        problem = regression(lambda a, b: a * LONG + b, priors, readings, 0.01, most_runs=20_000)
        assert adaptive(problem, 1000, rng).effective >= 200


def test_a_thin_curved_ridge_is_covered_from_end_to_end(rng):
    """With a b = 2 and flat priors, ln a is uniform."""
    problem = regression(lambda a, b: a * b * X, dict.fromkeys("ab", between(0, 10)), 2 * X, 1e-4)
    places = np.log(adaptive(problem, 4000, rng).values[:, 0] / 0.2) / np.log(50)
    assert stats.kstest(places, "uniform").statistic < 0.035


def test_a_ridge_that_logarithms_leave_curved_is_followed(rng):
    """With b = a² and flat priors, a is uniform."""
    priors = {"a": between(-1, 1), "b": between(-1, 2)}
    posterior = adaptive(regression(lambda a, b: b - a**2, priors, np.zeros(1), 1e-5), 2000, rng)
    assert stats.kstest(posterior.values[:, 0], "uniform", (-1, 2)).statistic < 0.05


def test_a_ring_is_covered(rng):
    priors = dict.fromkeys("ab", between(-3, 3))
    a, b = adaptive(
        regression(lambda a, b: a**2 + b**2, priors, np.array([2.0]), 0.03), 2000, rng
    ).values.T
    assert stats.kstest(np.arctan2(a, b), "uniform", (-np.pi, 2 * np.pi)).statistic < 0.05


def test_a_model_without_slopes_gives_a_plateau(rng):
    problem = regression(
        lambda edge: 1.0 * (edge < X), {"edge": between(0, 1)}, 1.0 * (X > 0.5), 0.05
    )
    values = adaptive(problem, 2000, rng).values[:, 0]
    assert stats.kstest(values, "uniform", (X[5], X[1])).statistic < 0.05


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_exact_data_are_fitted_in_any_unit(unit, rng):
    priors = {"a": between(0, 10 * unit), "k": between(0, 10)}
    problem = regression(lambda a, k: a * np.exp(-k * X), priors, 2 * unit * np.exp(-X))
    values = adaptive(problem, 500, rng).values
    assert values[:, :2] / [2 * unit, 1] == pytest.approx(np.ones((500, 2)), abs=1e-6)


def test_data_beyond_the_prior_press_on_its_edge(rng):
    values = adaptive(
        regression(lambda a: a, {"a": between(0, 1)}, np.array([11.0]), 0.01), 4000, rng
    ).values
    assert np.mean(1 - values) == pytest.approx(0.01**2 / 10, rel=0.08)


@pytest.mark.parametrize(("unit", "noise"), [(1, 1e-12), (1e12, None)])
def test_a_misfit_beyond_all_precision_is_named(unit, noise, rng):
    problem = regression(lambda a: unit * a * X, {"a": between(1, 2)}, rng.normal(X, 0.1), noise)
    with pytest.raises(InputError, match=r"rule the data out: .* times the noise"):
        adaptive(problem, 1000, rng)


def test_the_truth_has_uniform_ranks_on_the_crack_model(rng):
    ranks = []
    while len(ranks) < 50:
        with np.errstate(all="ignore"):
            problem = crack(truth := rng.uniform(*CRACK_BOX), rng)
        if np.isfinite(problem.likelihood.readings).all():
            ranks.append(np.mean(adaptive(problem, 400, rng).values < truth, axis=0))
    assert min(stats.kstest(each, "uniform").pvalue for each in np.transpose(ranks)) > 0.005


def test_outputs_that_are_not_finite_are_counted_and_have_no_weight(rng):
    problem = regression(lambda a: 0 * np.sqrt(a - 0.4), {"a": between(0, 1)}, np.zeros(1), 1)
    posterior = Glue()(problem, 1000, rng)
    assert posterior.values.min() > 0.4
    assert problem.nonfinite / problem.runs == pytest.approx(0.4, abs=0.002)


def test_informal_glue_weighs_behavioural_runs_by_their_efficiency(rng):
    """Readings ±1 give E = −a², so the weight is 1 / (1 + a²) up to |a| = 2."""
    problem = regression(lambda a: a, {"a": between(-5, 5)}, np.array([-1.0, 1]))
    posterior = Glue("inverse-variance", threshold=-4)(problem, 4000, rng)
    a, noise = posterior.values.T
    assert stats.kstest(np.arctan(a) / np.arctan(2), "uniform", (-1, 2)).statistic < 0.03
    assert noise == pytest.approx(np.sqrt(1 + a**2))
    assert posterior.log_evidence is None
    with pytest.raises(ConvergenceError, match=r"none of .* is behavioural"):
        Glue("nse", threshold=0.5)(problem, 400, rng)


def test_what_has_not_converged_is_refused(rng):
    truth = 3.8, np.log(1.5e-10), 0.002, 5e-4
    with pytest.raises(ConvergenceError, match="rest on a few draws"):
        Glue()(crack(truth, rng, most_runs=500_000), 1000, rng)
    with pytest.raises(ConvergenceError, match="max_runs"):
        adaptive(crack(truth, rng, most_runs=500), 1000, rng)
    modes = regression(
        lambda a: a**2, {"a": between(-3, 3)}, np.array([4.0]), 0.01, most_runs=40_000
    )
    with pytest.raises(ConvergenceError, match="R̂ is"):
        metropolis(modes, 1000, rng)


@pytest.mark.parametrize("method", [adaptive, Glue(), marginal, metropolis])
def test_a_prior_without_one_possible_draw_is_named(method, rng):
    with pytest.raises(InputError, match="the priors rule the data out"):
        method(regression(lambda a: np.log(-a), {"a": between(0, 1)}, np.ones(2)), 1000, rng)


def test_kilpisjarvi_matches_posteriordb(measured, rng):
    x, y = np.loadtxt(measured("calibration/kilpisjarvi.csv"), delimiter=",", skiprows=1).T
    priors = {"a": {"normal": [9.3129, 100]}, "b": {"normal": [0, 0.033333]}}
    values = adaptive(regression(lambda a, b: a + b * x, priors, y), 10_000, rng).values
    scores = (values - [-60.71, 0.017584, 1.1317]) / [29.96, 0.007524, 0.1078]
    assert np.abs(scores.mean(axis=0)).max() < 0.1
    assert np.abs(scores.std(axis=0) - 1).max() < 0.1


def rational(x, *b):
    above, below = b[: len(b) // 2 + 1], (1, *b[len(b) // 2 + 1 :])
    return np.divide(*(sum(each * x**k for k, each in enumerate(own)) for own in (above, below)))


NIST = {
    "Misra1a": lambda x, a, b: a * (1 - np.exp(-b * x)),
    "BoxBOD": lambda x, a, b: a * (1 - np.exp(-b * x)),
    "Chwirut1": lambda x, a, b, c: np.exp(-a * x) / (b + c * x),
    "Eckerle4": lambda x, a, b, c: a / b * np.exp(-(((x - c) / b) ** 2) / 2),
    "Kirby2": rational,
    "Hahn1": rational,
}


@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values_are_found_from_wide_priors(name, measured, rng):
    path = measured(f"calibration/nist/{name}.dat")
    certified = np.array(re.findall(r"b\d = +\S+ +\S+ +(\S+)", path.read_text()), dtype=float)
    y, x = np.loadtxt(path, skiprows=60).T
    priors = {f"b{k}": between(*sorted([0, 10 * each])) for k, each in enumerate(certified)}
    problem = regression(lambda **b: NIST[name](x, *b.values()), priors, y)
    values = adaptive(problem, 1000, rng).values
    lower, upper = np.quantile(values[:, :-1], [0.025, 0.975], axis=0)
    assert ((lower < certified) & (certified < upper)).all()
    assert predict(problem, values, rng).best_values[:-1] == pytest.approx(certified, 1e-5, 0)
