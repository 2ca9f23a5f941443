"""Surrogates of responses that jump, against collocation, linear interpolation and SciPy's AAA."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.interpolate import AAA

from benchmarks.measure import Result, fastest, race
from stochflow.numerics.arrays import Array
from stochflow.numerics.rational import Box, Surrogate
from stochflow.surrogate.methods.families import Options
from stochflow.surrogate.methods.fit import as_surrogate, fit
from stochflow.surrogate.methods.grid import Grid
from stochflow.surrogate.methods.spectrum import roughness

Response = Callable[..., Array]
LINE = np.linspace(-1, 1, 20_000)
TOLERANCES = None, 1e-8, 1e-5, 3e-3, 3e-2, 0.3
# Chantrasmi and Iaccarino, Table 1: the roughness of tanh(x/δ) at 4, 6, 8, … points, above 0.01.
TABLE_1 = {
    0.2: [1.698, 1.407, 0.9744, 0.5882, 0.3281, 0.2141, 0.1311, 0.07265, 0.04124, 0.02352, 0.01257],
    0.3: [1.361, 0.7242, 0.2852, 0.1474, 0.06224, 0.02508],
    0.4: [0.9532, 0.2742, 0.1045, 0.02627],
}


def square_wave(x: Array) -> Array:
    return np.sign(x + 0.2) - np.sign(x - 0.5)


def slanted(*x: Array) -> Array:
    return np.sign(np.array([1, 0.6, -0.4])[: len(x)] @ x - 0.13)


def sampled(response: Response, *shape: int) -> Array:
    return response(*Grid(shape).points.T).reshape(shape)


def surrogate_of(values: Array, **options: object) -> Surrogate:
    ones = np.ones(values.ndim)
    fits = [fit(values, Options(**options))]
    return as_surrogate(fits, list("xyz")[: values.ndim], ["u"], Box(-ones, ones, ones < 0))


@dataclass(frozen=True)
class Errors:
    mean: float
    overshoot: float

    @classmethod
    def of(cls, predicted: Array, truth: Array) -> "Errors":
        beyond = max(predicted.max() - truth.max(), truth.min() - predicted.min(), 0)
        return cls(np.abs(predicted.ravel() - truth).mean(), beyond)


def errors(response: Response, values: Array, **options: object) -> Errors:
    points = np.random.default_rng(0).uniform(-1, 1, (200_000, values.ndim))
    points = LINE[:, None] if values.ndim == 1 else points
    return Errors.of(surrogate_of(values, **options)(points), response(*points.T))


def table_1() -> Iterator[Result]:
    misses = [
        abs(roughness(np.tanh(Grid((4 + 2 * k,)).axes[0] / width)) / published - 1)
        for width, column in TABLE_1.items()
        for k, published in enumerate(column)
    ]
    yield Result(f"Table 1, worst of {len(misses)} roughness values, %", 100 * max(misses), None, 1)


def jumps() -> Iterator[Result]:
    cases = [
        ("sign(x), 30", np.sign, (30,), None, 0.1),
        ("Square wave, 21", square_wave, (21,), 0.5, 0.5),
        ("Square wave, 40", square_wave, (40,), 0.5, 0.5),
        ("Slanted jump, 16²", slanted, (16, 16), None, 1),
        ("Slanted jump, 10³", slanted, (10, 10, 10), None, 1),
    ]
    for name, response, shape, most_error, most_overshoot in cases:
        values = sampled(response, *shape)
        polynomial = errors(response, values, method="collocation")
        for label, limit in ("", True), (", no limit", False):
            own = errors(response, values, limit=limit)
            for measure, most in ("mean", most_error), ("overshoot", most_overshoot):
                ours, theirs = getattr(own, measure), getattr(polynomial, measure)
                title, detail = (
                    f"{name}{label}: {measure} / collocation's",
                    f"{ours:.3g}, {theirs:.3g}",
                )
                yield Result(title, ours / theirs, at_most=most, detail=detail)
        if response is square_wave:
            linear = Errors.of(np.interp(LINE, *Grid(shape).axes, values), response(LINE))
            share = errors(response, values).mean / linear.mean
            yield Result(f"{name}: mean / linear interpolation's", share, at_most=1)


def noise() -> Iterator[Result]:
    rng = np.random.default_rng(0)
    cases = (
        ("sign(x)", np.sign, 0.7),
        ("exp(x)", np.exp, 1.1),
        ("sin 3x", lambda x: np.sin(3 * x), 1.1),
    )
    for name, response, most in cases:
        shares = []
        for count in [20, 21, 30, 40] * 10:
            values = sampled(response, count) + 1e-3 * rng.standard_normal(count)
            own, polynomial = (
                errors(response, values),
                errors(response, values, method="collocation"),
            )
            shares.append(own.mean / polynomial.mean)
        title = f"{name}, noise 1e-3: mean / collocation's, worst of 40"
        yield Result(title, max(shares), at_most=most, detail=f"median {np.median(shares):.2f}")


def random_responses(rng: np.random.Generator) -> dict[str, Response]:
    a, b, c, d = rng.uniform([-0.8, 0.1, 1, 0.2], [-0.1, 0.8, 5, 2])
    return {
        "Jump on a curve": lambda x: np.cos(c * x + a) + d * (x > a + b),
        "Two jumps": lambda x: d * (x > a) - 1.0 * (x > b) + 0.3 * x,
        "Kink": lambda x: np.abs(x - a - b) * np.exp(a * x),
        "Smooth": lambda x: np.sin(c * x + a) / (1 + (d * x) ** 2),
    }


def unseen() -> Iterator[Result]:
    """Responses that played no part in setting the method's constants."""
    rng, found = np.random.default_rng(1), {}
    for count in rng.integers(15, 60, 100).tolist():
        for name, response in random_responses(rng).items():
            values = sampled(response, count)
            own, polynomial = (
                errors(response, values),
                errors(response, values, method="collocation"),
            )
            row = own.mean / polynomial.mean, fit(values).mean_error / own.mean
            found.setdefault(name, []).append(row)
    for name, rows in found.items():
        shares, estimates = np.transpose(rows)
        detail = f"worst {shares.max():.2f}"
        yield Result(f"{name}: median error / collocation's", np.median(shares), None, 1, detail)
        detail = f"median {np.median(estimates):.2g}"
        yield Result(
            f"{name}: least estimate / true mean error", estimates.min(), 0.3, None, detail
        )


def aaa_fits(nodes: Array, values: Array) -> Iterator[tuple[float, AAA]]:
    """With their times. On piecewise constant data, AAA can raise from within its SVD."""
    for tolerance in TOLERANCES:
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            yield fastest(partial(AAA, nodes, values, rtol=tolerance), 0.1)


def against_aaa() -> Iterator[Result]:
    rng = np.random.default_rng(0)
    cases = [("sign(x), 30", np.sign, 30, 0), ("Square wave, 40", square_wave, 40, 0)]
    cases += [
        ("Noisy sign(x), 30", np.sign, 30, 1e-3),
        ("tanh 12x, 30", lambda x: np.tanh(12 * x), 30, 0),
    ]
    for name, response, count, sigma in cases:
        nodes = Grid((count,)).axes[0]
        values = response(nodes) + sigma * rng.standard_normal(count)
        truth = response(LINE)
        seconds, _ = fastest(lambda values=values: fit(values), 0.3)
        peers = list(aaa_fits(nodes, values))
        peer_seconds, peer = min(peers, key=lambda each, t=truth: Errors.of(each[1](LINE), t).mean)
        best = Errors.of(peer(LINE), truth)
        poles = np.sum((np.abs(peer.poles().imag) < 1e-9) & (np.abs(peer.poles().real) <= 1))
        own = errors(response, values)
        detail = (
            f"{own.mean:.2g} in {seconds:.2g} s; AAA at its best tolerance {best.mean:.2g} in "
            f"{peer_seconds:.2g} s, {poles} poles, overshoot {best.overshoot:.2g}; "
            f"it raises at {len(TOLERANCES) - len(peers)} of {len(TOLERANCES)} tolerances"
        )
        yield Result(f"{name}: AAA's mean error / ours", best.mean / own.mean, detail=detail)


def speed() -> Iterator[Result]:
    nodes, x = Grid((30,)).axes[0], np.random.default_rng(0).uniform(-1, 1, 1_000_000)
    ours, peer = surrogate_of(np.tanh(12 * nodes)), AAA(nodes, np.tanh(12 * nodes))
    yield race(
        "Evaluate tanh 12x at 10⁶ points, over AAA",
        2,
        lambda: ours(x[:, None])[:, 0],
        {"AAA": lambda: peer(x)},
        lambda values: np.abs(values - np.tanh(12 * x)).max(),
        tolerance=1e-6,
    )
    for shape in (16, 16), (10, 10, 10):
        surrogate = surrogate_of(sampled(slanted, *shape))
        points = np.resize(x, (1000, len(shape)))
        seconds, _ = fastest(lambda s=surrogate, p=points: s(p), 0.5)
        yield Result(
            f"Microseconds per point, 1,000 at once, {len(shape)} variables", 1e3 * seconds
        )


def results() -> Iterator[Result]:
    for group in table_1, jumps, noise, unseen, against_aaa, speed:
        yield from group()
