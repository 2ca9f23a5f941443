"""Homogenization: solves and draws against their peers, on one thread, and how a solve scales."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import muSpectre
import numpy as np
from scipy import stats

from benchmarks.measure import Result, fastest, race, run_study, seconds_in
from stochflow.homogenization.methods.apparent import apparent_stiffness
from stochflow.homogenization.methods.choices import TOLERANCE
from stochflow.homogenization.methods.elasticity import VOIGT, in_plane, isotropic
from stochflow.homogenization.methods.inclusions import random_inclusions
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.numerics.resampling import autocorrelation_time
from stochflow.numerics.symmetric import pack, unpack
from stochflow.numerics.wishart import Wishart

MATERIALS = [(1.0, 0.3), (10.0, 0.3)]
PHASES = np.array([isotropic(*material) for material in MATERIALS])
ACCURACY = 1e-5


def specimen(side, dimension):
    return random_inclusions((side,) * dimension, 0.3, 8, np.random.default_rng(side))


def ours(image, tolerance):
    phases = PHASES if image.ndim == 3 else in_plane(PHASES, "strain")
    return apparent_stiffness(image, phases, tolerance=tolerance).stiffness


def muspectre(image, tolerance):
    """Its default, spectral discretization, with one linear solve per load case."""
    dimension, pairs = image.ndim, VOIGT[image.ndim]
    cell = muSpectre.Cell(image.shape, [1.0] * dimension, muSpectre.Formulation.small_strain)
    family = getattr(muSpectre.material, f"MaterialLinearElastic1_{dimension}d")
    materials = [family.make(cell, str(k), *material) for k, material in enumerate(MATERIALS)]
    for pixel, phase in enumerate(image.ravel().tolist()):
        materials[phase].add_pixel(pixel)
    cell.initialise()
    silent = muSpectre.Verbosity.Silent
    solver, rows = muSpectre.solvers.KrylovSolverCG(cell, tolerance, 10_000, silent), []
    for i, j in pairs:
        strain = np.zeros((dimension, dimension))
        strain[i, j] = strain[j, i] = 1 if i == j else 0.5
        result = muSpectre.solvers.newton_cg(cell, strain, solver, 1e3, 1e3, silent)
        stress = result.stress.reshape(-1, dimension, dimension).mean(axis=0)
        rows.append([stress[pair] for pair in pairs])
    return np.array(rows)


def against_muspectre(side, dimension, target):
    """Each side's error is against its own converged result, and is at most the accuracy.

    The peer has its loosest tolerance that is that accurate, and so have we.
    """
    image, times = specimen(side, dimension), {}
    for name, solve in {"muSpectre": muspectre, "ours": ours}.items():
        exact = solve(image, 1e-8)
        for tolerance in 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5:
            seconds, found = fastest(partial(solve, image, tolerance), budget=1)
            if (error := np.abs(found - exact).max() / exact.max()) <= ACCURACY:
                break
        times[name] = seconds, error
    default = fastest(partial(ours, image, TOLERANCE), budget=1)[0]
    detail = "; ".join(
        f"{name} {time:.3g} s, error {error:.2g}" for name, (time, error) in times.items()
    )
    return Result(
        f"Periodic stiffness, {side}{'²³'[dimension - 2]}, contrast 10",
        times["muSpectre"][0] / times["ours"][0],
        target,
        detail=f"{detail}; ours by default {default:.3g} s",
        accurate=times["ours"][1] <= ACCURACY,
    )


def wishart_draws(count, size, target):
    rng, mean = np.random.default_rng(0), np.eye(size) + 0.3
    return race(
        f"{count:,} Wishart draws, {size} × {size}",
        target,
        lambda: Wishart(10, mean).sample(count, rng),
        {"SciPy": lambda: stats.wishart(20, mean / 20).rvs(count, rng)},
        lambda draws: np.abs((draws.mean(axis=0) - mean) / stats.sem(draws)).max(),
        tolerance=5,
    )


def kummer_beta_draws(count=10**6):
    """Of the law (5.52), set-up included. The draws are independent, so all are effective."""
    rng = np.random.default_rng(0)
    tilt = unpack(np.array([14.2379, -17.5549, 1.2482, -13.3125, -3.8675, -6.9579]))
    seconds, draws = fastest(
        lambda: KummerBeta.from_parameters(7.5926, 36.3529, tilt, rng).sample(count, rng)
    )
    baseline, _ = fastest(lambda: stats.wishart(20, np.eye(3)).rvs(count, rng))
    effective = 1 / autocorrelation_time(pack(draws)).max()
    detail = f"{seconds:.3g} s, {effective:.1%} effective; SciPy's Wishart {baseline:.3g} s"
    return Result(
        "Effective Kummer-beta draws, 3 × 3", effective * baseline / seconds, 1, detail=detail
    )


def growth(dimension, sides):
    """The same inclusions in ever larger images, which also outgrow the cache."""
    costs = []
    for side in sides:
        image = specimen(side, dimension)
        costs.append(
            fastest(partial(ours, image, TOLERANCE), 1)[0] / (image.size * np.log2(image.size))
        )
    slope = 1 + np.polyfit(dimension * np.log(sides), np.log(costs), 1)[0]
    detail = ", ".join(
        f"{side}: {1e9 * cost:.0f} ns" for side, cost in zip(sides, costs, strict=True)
    )
    return Result(
        f"{dimension}-D time as a power of pixels × log pixels", slope, at_most=1.15, detail=detail
    )


def through_the_pipeline(image, **settings):
    """The solving step's time, and its peak memory per rank."""
    with tempfile.TemporaryDirectory() as name:
        np.save(Path(name) / "image.npy", image)
        phases = {label: {"E": young, "nu": nu} for label, (young, nu) in enumerate(MATERIALS)}
        settings |= {"kind": "homogenization", "images": "image.npy", "phases": phases}
        _, peaks = run_study(Path(name), 1, scatter=False, cantilever=False, **settings)
        seconds = seconds_in(Path(name), "solve_specimens")
    return seconds, peaks["solve_specimens"]


def against_peers() -> Iterator[Result]:
    yield against_muspectre(255, 2, 4)
    yield wishart_draws(10**6, 3, 25)
    yield wishart_draws(10**5, 6, 10)
    yield kummer_beta_draws()
    yield against_muspectre(99, 3, 2)
    yield Result(
        "Peak MB of a solve of 99³", through_the_pipeline(specimen(99, 3))[1], at_most=1500
    )


def results() -> Iterator[Result]:
    yield growth(2, [256, 512, 1024, 2048])
    yield growth(3, [32, 64, 128])
