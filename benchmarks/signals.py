"""Deconvolution: the non-negative solver against its peers, and long records."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import piqp
from scipy import optimize, sparse

from benchmarks.measure import Result, race, run_study, seconds_in
from stochflow.deconvolution.methods import simulate
from stochflow.deconvolution.methods.kernels import Model, shortened
from stochflow.deconvolution.methods.pooled import System
from stochflow.deconvolution.methods.series import Series
from stochflow.numerics.nonnegative import solve_nonnegative

STEP, WEIGHTS = 1 / 12, np.array([0.1, 0.01])


def record(days, rng):
    """A bout each evening, read each minute."""
    day = simulate.MINUTE * np.arange(24 * 60)
    inputs = np.concatenate([simulate.breath(day, rng) for _ in range(days)])
    outputs = simulate.skin(inputs, simulate.MEDIANS) + rng.normal(0, 0.002, len(inputs))
    return Series(simulate.MINUTE * np.arange(len(inputs)), outputs)


def nonnegative():
    """Each side is given the equations, in the form that suits it."""
    outputs = record(7, np.random.default_rng(0))[:9996:5]
    taps = shortened(Model().taps(np.log([[simulate.MEDIANS[0]]]), STEP, 2000))
    system = System.of(outputs, STEP, taps, np.ones(1), np.ones(1))
    band, right = system.regularized(WEIGHTS), system.right
    lower = sparse.dia_array((band, -np.arange(len(band))), (len(right),) * 2)
    matrix = sparse.csc_matrix(lower + sparse.tril(lower, -1).T)
    dense, factor = np.asfortranarray(matrix.toarray()), np.linalg.cholesky(matrix.toarray())
    exact = optimize.nnls(factor.T, np.linalg.solve(factor, right))[0]

    def peer(kind, hessian, tolerance):
        solver = kind()
        solver.settings.eps_abs = solver.settings.eps_duality_gap_abs = tolerance
        solver.setup(hessian, -right, x_l=np.zeros(len(right)))
        solver.solve()
        return solver.result.x

    peers = {
        f"piqp {name}, {tolerance:g}": partial(peer, kind, hessian, tolerance)
        for name, kind, hessian in [
            ("dense", piqp.DenseSolver, dense),
            ("sparse", piqp.SparseSolver, matrix),
        ]
        for tolerance in (1e-4, 1e-5, 1e-6, 1e-7, 1e-8)
    }
    return race(
        f"Non-negative deconvolution, {len(right):,} unknowns",
        10,
        lambda: solve_nonnegative(band, right),
        peers,
        lambda found: np.abs(found - exact).max() / exact.max(),
        tolerance=1e-3,
    )


def estimated(frame):
    """The estimating step's time, and the largest peak memory of any step."""
    with tempfile.TemporaryDirectory() as name:
        frame.to_csv(Path(name) / "signals.csv", index=False)
        settings = {"kind": "deconvolution", "signals": "signals.csv", "population": "wristas"}
        _, peaks = run_study(Path(name), 1, **settings)
        seconds = seconds_in(Path(name), "deconvolve_episodes")
    return seconds, max(peaks.values())


def table(days, **columns):
    outputs = record(days, np.random.default_rng(days))
    return pd.DataFrame({"time": outputs.times, "output": outputs.values, **columns})


def results() -> Iterator[Result]:
    for name, columns in {"cut into episodes": {}, "as one episode": {"episode": "all"}}.items():
        (short, _), (long, peak) = (estimated(table(days, **columns)) for days in (6, 18))
        yield Result(f"18 days by the minute, {name}: peak MB", peak, at_most=1000)
        yield Result(
            "  time over that of 6 days",
            long / short,
            at_most=3.6,
            detail=f"{long:.1f} s over {short:.1f} s",
        )
