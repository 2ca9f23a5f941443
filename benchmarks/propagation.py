"""Propagation: sparse chaos against OpenTURNS, and the cost of runs through the command line."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import openturns as ot

from benchmarks.measure import Result, fastest, race, run_study, seconds_in
from stochflow.examples.ishigami import ishigami
from stochflow.numerics.distributions import uniform
from stochflow.propagation.methods.sparse_chaos import fit_chaos

MODELS = """
import math
import numpy as np

def quick(a, b):
    return np.sin(a) * b

def plain(a, b):
    return math.sin(a) * b
"""
LAWS = {"a": {"uniform": [0, 1]}, "b": {"normal": [1, 0.1]}}


def ishigami_indices() -> np.ndarray:
    alone, second, joint = (1 + 0.1 * np.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * np.pi**8 * 8 / 225
    return np.array([[alone, second, 0], [alone + joint, second, joint]]) / (alone + second + joint)


def ishigami_runs(seed: int) -> tuple[np.ndarray, np.ndarray]:
    points = np.random.default_rng(seed).uniform(-np.pi, np.pi, (150, 3))
    return points, ishigami(*points.T)[:, None]


def ours(sets: list, half_width: float, **options) -> np.ndarray:
    marginals = [uniform(-half_width, half_width)] * sets[0][0].shape[1]
    return np.array([fit_chaos(marginals, *each, **options).indices() for each in sets])[..., 0]


def openturns(sets: list, half_width: float, degree: int, norm: float = 1.0) -> np.ndarray:
    """Least angle regression with the corrected leave-one-out error."""
    size, found = sets[0][0].shape[1], []
    law = ot.JointDistribution([ot.Uniform(-half_width, half_width)] * size)
    for points, outputs in sets:
        order = (
            ot.HyperbolicAnisotropicEnumerateFunction(size, norm)
            if norm < 1
            else ot.LinearEnumerateFunction(size)
        )
        basis = ot.OrthogonalProductPolynomialFactory([ot.LegendreFactory()] * size, order)
        choice = ot.LeastSquaresMetaModelSelectionFactory(ot.LARS(), ot.CorrectedLeaveOneOut())
        terms = ot.FixedStrategy(basis, order.getBasisSizeFromTotalDegree(degree))
        fit = ot.FunctionalChaosAlgorithm(
            points, outputs, law, terms, ot.LeastSquaresStrategy(choice)
        )
        fit.run()
        indices = ot.FunctionalChaosSobolIndices(fit.getResult())
        found.append(
            [
                list(map(each, range(size)))
                for each in (indices.getSobolIndex, indices.getSobolTotalIndex)
            ]
        )
    return np.array(found)


def against_openturns() -> Iterator[Result]:
    ot.Log.Show(ot.Log.NONE)
    sets, exact = [ishigami_runs(seed) for seed in range(1000, 1200)], ishigami_indices()
    misses = np.abs(ours(sets, np.pi, validate=False) - exact).max(axis=(1, 2))
    yield Result(
        "Ishigami's indices from 150 runs, worst of 200 seeds",
        misses.max(),
        at_most=1e-3,
        detail=f"median {np.median(misses):.1g}",
    )
    sets = sets[:10]
    settings = [(8, 1), (9, 1), (10, 1), (12, 1), (12, 0.75), (16, 0.6)]
    peers = {f"degree {p}, norm {q}": partial(openturns, sets, np.pi, p, q) for p, q in settings}
    own = partial(ours, sets, np.pi, validate=False)
    yield race(
        "Sparse chaos with indices, Ishigami",
        2,
        own,
        peers,
        lambda found: np.abs(found - exact).max(),
        1e-3,
    )
    seconds = [fastest(each)[0] / len(sets) for each in (own, partial(ours, sets, np.pi))]
    yield Result(
        "  and its five refits for the held-out error, times",
        seconds[1] / seconds[0],
        detail=f"{seconds[1]:.3f} s a data set",
    )

    rng, weights = np.random.default_rng(0), 1 / np.arange(1, 21)
    points = rng.uniform(-1, 1, (600, 20))
    sets = [(points, np.prod(1 + weights * points, axis=1, keepdims=True))]
    parts = weights**2 / 3
    exact = np.array([parts, parts * np.prod(1 + parts) / (1 + parts)]) / (np.prod(1 + parts) - 1)
    peers = {
        f"degree {p}": partial(openturns, sets, 1, p) for p in (1, 2)
    }  # 3 is slower and no better
    yield race(
        "Sparse chaos with indices, 20 variables",
        2,
        partial(ours, sets, 1, validate=False),
        peers,
        lambda found: np.abs(found - exact).max(),
        0.025,
    )


def study(model: str, **keys) -> tuple[float, dict[str, float]]:
    """Seconds in the step that runs the model, and each step's peak memory."""
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "models.py").write_text(MODELS)
        _, peaks = run_study(
            Path(name),
            1,
            kind="propagation",
            model=f"models.py:{model}",
            parameters=LAWS,
            **keys,
        )
        seconds = seconds_in(Path(name), "run_model")
        return seconds, peaks


def through_the_command_line() -> Iterator[Result]:
    (_, fewer), (seconds, more) = (study("quick", draws=draws) for draws in (10**6, 10**7))
    detail = ", ".join(
        f"{step} {fewer[step]:.0f} → {more[step]:.0f} MB" for step in fewer if step in more
    )
    growth = max(more[step] / fewer[step] for step in ("run_model", "summarize_runs", "fit_chaos"))
    yield Result("Peak memory, 10⁷ draws over 10⁶", growth, at_most=1.15, detail=detail)
    yield Result("Microseconds a run, vectorized, kept and written", seconds / 10)
    yield Result(
        "Microseconds a run, one at a time",
        10 * study("plain", draws=10**5, vectorized=False)[0],
    )


def results() -> Iterator[Result]:
    yield from against_openturns()
    yield from through_the_command_line()
