"""A polynomial in place of a model, where one matches it. Simulating designs then takes no runs."""

from dataclasses import dataclass

import numpy as np

from stochflow.design.methods.priors import FURTHEST_SCORE, Prior
from stochflow.design.methods.problem import Response
from stochflow.design.methods.triangles import triangle
from stochflow.numerics.arrays import Array, centre, ratio
from stochflow.numerics.basis import Basis
from stochflow.numerics.chaos import Chaos

FEWEST_RUNS, HIGHEST_DEGREE, MOST_TERMS = 64, 24, 700
HELD_OUT = slice(None, None, 4)
DISPERSION = 1.5  # of the runs that are fitted, so that the tails are no extrapolation
OF_NOISE, OF_SIGNAL = 0.1, 0.01
SLOPE_STEP, EXACT = 1e-3, 1e-6
TAIL_ALLOWANCE, MOST_VALUES = 3, 50_000_000


@dataclass(frozen=True)
class Emulator:
    is_logarithmic: Array
    origin: Array
    axes: Array
    chaos: Chaos
    box: Array | None
    """Of the runs' coordinates. Beyond it a polynomial swings, so it goes on straight instead.
    None where the model is that polynomial."""

    def __call__(self, points: Array) -> Array:
        return self._evaluate(self.chaos, points)

    def selected(self, points: Array, outputs: Array) -> Array:
        return self._evaluate(Chaos(self.chaos.basis, self.chaos.coefficients[:, outputs]), points)

    def _evaluate(self, chaos: Chaos, points: Array) -> Array:
        offsets = _coordinates(points, self.is_logarithmic) - self.origin
        if self.box is None:
            return chaos(offsets @ self.axes)
        inner = offsets.clip(*self.box)
        values, beyond = chaos(inner @ self.axes), np.flatnonzero((inner != offsets).any(axis=1))
        if len(beyond):
            back = inner[beyond] - SLOPE_STEP * (offsets[beyond] - inner[beyond])
            values[beyond] += (values[beyond] - chaos(back @ self.axes)) / SLOPE_STEP
        return values

    @property
    def is_linear(self) -> bool:
        return self.chaos.basis.order == 1 and not self.is_logarithmic.any()


@dataclass(frozen=True)
class Emulation:
    emulator: Emulator | None
    """None if no polynomial is close enough."""
    runs: int
    precision: float
    """The error allowed, as a share of the standard deviation, for the strictest output."""


def emulate(
    response: Response,
    prior: Prior,
    rng: np.random.Generator,
    most_runs: int,
    noise: Array | None = None,
    precision: float = OF_SIGNAL,
    fewest_runs: int = FEWEST_RUNS,
) -> Emulation:
    """Double the runs until every output is matched to `precision` of its standard deviation and
    to a tenth of its `noise`."""
    size, (low, high) = len(prior.moments[0]), prior.support
    choices = [np.zeros(size, dtype=bool)]
    if (is_wide := (low >= 0) & (prior.moments[0] < 0.45 * (low.clip(0) + high))).any():
        choices.append(is_wide)
    points = _points(prior, 4 * max(min(fewest_runs, most_runs) // 4, size + 1), rng)
    values, last = response(points), np.inf
    while True:
        is_sound = np.asarray(np.isfinite(values).all(axis=1))
        is_held = np.zeros(len(points), dtype=bool)
        is_held[HELD_OUT] = True
        if not is_sound[is_held].all():
            return Emulation(None, len(points), precision)
        allowed, strictest = _allowance(values[is_held], noise, precision)
        fits = [
            _fit(points[is_sound], values[is_sound], is_held[is_sound], allowed, each)
            for each in choices
        ]
        excess, emulator = min(fits, key=lambda fit: (max(fit[0], 1), fit[1].chaos.basis.order))
        is_spent = 2 * len(points) > min(most_runs, MOST_VALUES / values.shape[1])
        is_hopeless = len(points) > 500 and excess > max(last / 1.2, 30)
        if excess <= 1 or is_spent or is_hopeless:
            return Emulation(emulator if excess <= 1 else None, len(points), strictest)
        more, last = _points(prior, len(points), rng), excess
        points, values = np.vstack([points, more]), np.vstack([values, response(more)])


def _points(prior: Prior, count: int, rng: np.random.Generator) -> Array:
    seeds = prior.seeds(count, rng)
    scores = DISPERSION * seeds.scores + rng.normal(0, 0.2, seeds.scores.shape)  # samples repeat
    scores[HELD_OUT] = seeds.scores[HELD_OUT]
    return prior.points(scores.clip(-FURTHEST_SCORE, FURTHEST_SCORE), seeds.cells)


def _allowance(values: Array, noise: Array | None, precision: float) -> tuple[Array, float]:
    mean, deviations = centre(values)
    scale = np.abs(deviations).max(axis=0)
    signal = scale * ratio(deviations, scale).std(axis=0)
    if noise is None:
        allowed = np.maximum(precision * signal, 1e-12 * signal.max())
    else:
        allowed = np.clip(precision * signal, 1e-4 * noise, OF_NOISE * noise)
    allowed = np.maximum(allowed, 1e-13 * np.abs(mean) + 1e-300)
    return allowed, float(ratio(allowed, signal, precision).min())


def _coordinates(points: Array, is_logarithmic: Array) -> Array:
    if not is_logarithmic.any():
        return points
    return np.where(is_logarithmic, np.log(points.clip(1e-300)), points)


def _fit(
    points: Array, values: Array, is_held: Array, allowed: Array, is_logarithmic: Array
) -> tuple[float, Emulator]:
    """The lowest degree that is close enough or, failing that, the closest, after its worst
    output's error over the error allowed."""
    origin, deviations = centre(_coordinates(points, is_logarithmic))
    ranges, size = np.ptp(deviations, axis=0), points.shape[1]
    axes = np.linalg.pinv(triangle(deviations / ranges), rcond=1e-10) / ranges[:, None]
    axes *= ratio(np.ones(size), np.abs(deviations @ axes).max(axis=0))
    germ, (mean, outputs) = deviations @ axes, centre(values)
    best = None
    for degree in [*range(1, 9), *range(10, HIGHEST_DEGREE + 1, 2)]:
        basis = Basis("legendre", size, degree)
        if best and basis.size > min(MOST_TERMS, 0.6 * np.sum(~is_held)):
            break
        terms = basis(germ.T).T
        coefficients = np.linalg.pinv(terms[~is_held], rcond=1e-12) @ outputs[~is_held]
        with np.errstate(over="ignore"):
            squares = ((terms @ coefficients - outputs) / allowed) ** 2
            held, fitted = (
                np.sqrt(squares[rows].mean(axis=0).max()) for rows in (is_held, ~is_held)
            )
        coefficients[0] += mean
        excess = float(max(held, fitted / TAIL_ALLOWANCE))
        if not best or excess < best[0]:
            box = None if excess < EXACT else np.array([deviations.min(0), deviations.max(0)])
            best = excess, Emulator(is_logarithmic, origin, axes, Chaos(basis, coefficients), box)
        if excess <= 1:
            break
    assert best
    return best
