"""Calibration: speed on the crack benchmark, honest posteriors, and real records."""

import json
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import arviz
import numpy as np
from scipy import stats

from benchmarks import calibration_records
from benchmarks.calibration_peers import by_emcee, by_nutpie
from benchmarks.measure import BIN, Result, timed_command
from stochflow.calibration.methods.adaptive import adaptive
from stochflow.calibration.methods.glue import Glue
from stochflow.calibration.methods.metropolis import metropolis
from stochflow.calibration.methods.problem import Problem, regression
from stochflow.calibration.results import posterior
from stochflow.examples.crack_growth import length
from stochflow.examples.crop_yield import harvest
from stochflow.runtime.files import EXAMPLES

CYCLES, READINGS = np.loadtxt(EXAMPLES / "crack_growth.csv", delimiter=",", skiprows=2).T.copy()
BOX = np.array([[3.3, np.log(5e-11), -0.005, 5e-5], [4.3, np.log(5e-10), 0.005, 0.002]])
SEEDS = 20


def crack(readings: np.ndarray = READINGS) -> Problem:
    *priors, noise = ({"uniform": each} for each in BOX.T.tolist())
    parameters = dict(zip(["m", "log_c", "bias"], priors, strict=True))
    return regression(
        lambda m, log_c, bias: length(m, log_c, CYCLES) + bias, parameters, readings, noise
    )


def _timed(draws: int, seed: int) -> tuple[float, float, np.ndarray]:
    """The better CPU time of two identical runs, the effective size and the means."""
    times = []
    for _ in range(2):
        started = time.process_time()
        found = adaptive(crack(), draws, np.random.default_rng(seed))
        times.append(time.process_time() - started)
    return min(times), found.effective, found.values.mean(axis=0)


def speed() -> Iterator[Result]:
    known = adaptive(crack(), 100_000, np.random.default_rng(SEEDS)).values
    peers = {
        each.__name__[3:]: each(CYCLES, READINGS, BOX, known) for each in (by_nutpie, by_emcee)
    }
    listed = ", ".join(f"{name} {rate:,.0f}" for name, (rate, _) in peers.items())
    gap = max(
        np.abs((means - known.mean(axis=0)) / known.std(axis=0)).max()
        for _, means in peers.values()
    )
    yield Result("Crack: our means against the peers', in sd", gap, at_most=0.03)
    for draws in 10_000, 100_000:
        times, sizes, means = map(
            np.array, zip(*(_timed(draws, seed) for seed in range(SEEDS)), strict=True)
        )
        rates = sizes / times
        detail = f"{rates.min():,.0f} effective samples/s, median {np.median(rates):,.0f}; {listed}"
        for peer, target in ("nutpie", 20), ("emcee", 2):
            name = f"Crack, {draws:,} draws: slowest of 20 seeds over {peer}"
            yield Result(name, rates.min() / peers[peer][0], target, None, detail)
        seen = 1 / np.mean(means.var(axis=0, ddof=1) / known.var(axis=0))
        name = f"Crack, {draws:,} draws: size by seeds' spread over stated"
        yield Result(name, seen / sizes.mean(), 0.6, 2, f"{seen:,.0f} and {sizes.mean():,.0f}")


def two_modes() -> Result:
    """The peaks at ±2 are equally narrow, so the prior's density there sets their weights."""
    x, errors = np.linspace(0, 1, 20), []
    exact = 1 / (1 + stats.norm.pdf(-2, 1, 2) / stats.norm.pdf(2, 1, 2))
    for rng in map(np.random.default_rng, range(SEEDS)):
        problem = regression(lambda a: a**2 * x, {"a": {"normal": [1, 2]}}, 4 * x, 1e-3)
        errors.append(abs(np.mean(adaptive(problem, 10_000, rng).values > 0) - exact))
    return Result("Two modes: worst error of a weight in 20 seeds", max(errors), at_most=0.05)


def ranks(count: int = 500) -> Result:
    """Simulation-based calibration (Talts et al. 2018) on the crack model."""
    rng, found = np.random.default_rng(0), []
    while len(found) < count:
        m, log_c, bias, noise = truth = rng.uniform(*BOX)
        with np.errstate(all="ignore"):
            readings = rng.normal(length(m, log_c, CYCLES) + bias, noise)
        if np.isfinite(readings).all():
            found.append((adaptive(crack(readings), 1000, rng).values[:99] < truth).sum(axis=0))
    chances = [stats.chisquare(np.bincount(each // 10)).pvalue for each in np.transpose(found)]
    detail = f"{count} data sets; p = {', '.join(f'{each:.2f}' for each in chances)}"
    return Result("Ranks of the truth: least p of uniformity", min(chances), 0.01 / 4, None, detail)


def prediction_errors(repeats: int = 10) -> Iterator[Result]:
    """The GLUE article's comparison, on fresh cases. The least possible MSEP is 0.16."""
    priors = {
        "plateau": {"normal": [9, 1.5]},
        "slope": {"lognormal": [0.03, 0.015]},
        "need": {"normal": [130, 40]},
    }
    doses = np.linspace(0, 245, 1000)
    for count in 6, 50:
        for name, sampler in {
            "adaptive": adaptive,
            "glue": Glue(),
            "metropolis": metropolis,
        }.items():
            errors = []
            for rng in map(np.random.default_rng, range(repeats)):
                dose = np.linspace(0, 245, count)
                readings = rng.normal(harvest(10, 0.035, 150, dose), 0.4)
                problem = regression(partial(harvest, dose=dose), priors, readings, 0.4)
                means = sampler(problem, 400, rng).values.mean(axis=0)
                errors.append(
                    np.mean((harvest(*means, doses) - harvest(10, 0.035, 150, doses)) ** 2)
                )
            yield Result(f"MSEP from {count} readings, {name}", 0.16 + np.mean(errors))


def inversion_studies(
    problem: str, variables: str, nodes: int, **keys: object
) -> dict[str, object]:
    model, law = f"$EXAMPLES/jump_inversion.py:{problem}", {"uniform": [-1, 1]}
    surrogate = {"kind": "surrogate", "model": model, "nodes": nodes}
    surrogate["parameters"] = dict.fromkeys(variables, law)
    inverse = {"kind": "calibration", "model": model, "parameters": {"z": law}, "folds": 0}
    inverse |= {"data": f"$EXAMPLES/jump_{problem}.csv", **keys}
    studies = {
        f"{problem}_pade": surrogate,
        f"{problem}_collocation": surrogate | {"method": "collocation"},
    }
    inverses = {f"{name}_inverse": inverse | {"model": {"study": name}} for name in studies}
    return studies | inverses | {f"{problem}_exact_inverse": inverse}


def inversions() -> Iterator[Result]:
    """Run from the command line and read with ArviZ, against the exact model's posterior."""
    problems, methods = ["step", "diffusion"], ["exact", "pade", "collocation"]
    names = [f"{problem}_{method}_inverse" for problem in problems for method in methods]
    with tempfile.TemporaryDirectory() as name:
        targets = [f"results/{each}/samples.parquet" for each in names]
        studies = inversion_studies("step", "z", 10, observed="reading", noise=0.1)
        studies |= inversion_studies("diffusion", "zx", 11, observed="u", noise=0.7071)
        Path(name, "config.yaml").write_text(json.dumps({"seed": 1, "studies": studies}))
        command = [BIN / "stochflow", "run", "config.yaml", *targets, "--cores", "1"]
        timed_command(command, Path(name))
        folders = (Path(name, "results", each) for each in names)
        draws = [arviz.convert_to_dataset(posterior(each))["z"].to_numpy()[0] for each in folders]
    for problem, (exact, *others) in zip(problems, [draws[:3], draws[3:]], strict=True):
        pade, collocation = (stats.wasserstein_distance(exact, each) for each in others)
        name = f"Inverting the {problem}: posterior's distance, Padé-Legendre"
        yield Result(name, pade, at_most=collocation, detail=f"collocation {collocation:.3g}")


def results() -> Iterator[Result]:
    yield two_modes()
    yield ranks()
    yield from prediction_errors()
    yield from inversions()
    yield from calibration_records.results()
