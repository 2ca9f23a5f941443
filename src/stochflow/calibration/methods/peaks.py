"""The posterior's peaks, by Levenberg-Marquardt from many starts at once.

The noise is set to its best value at every step. Near a wall, the curvature gains |slope| /
distance, which keeps steps inside (Coleman and Li 1996).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stochflow.calibration.methods.likelihood import squares
from stochflow.calibration.methods.problem import Problem
from stochflow.numerics.arrays import Array, in_passes

MOST_VALUES = 8_000_000
DAMPINGS = np.array([0.03, 1, 30])


@dataclass(frozen=True)
class Peaks:
    points: Array
    heights: Array
    """Of the log-density."""
    precisions: Array

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(self.points[rows], self.heights[rows], self.precisions[rows])

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(each).values() for each in parts), strict=True)))

    @property
    def highest(self) -> Array:
        return np.asarray(self.points[self.heights.argmax()])

    @property
    def log_masses(self) -> Array:
        """By Laplace's approximation, up to a constant."""
        return np.asarray(self.heights - np.linalg.slogdet(self.precisions).logabsdet / 2)

    def distinct(self) -> tuple[Self, Array]:
        """The highest of each group that lie within one another's width, and the groups' sizes."""
        left, kept, sizes = np.argsort(-self.heights, kind="stable"), [], []
        while len(left):
            offsets = self.points[left] - self.points[left[0]]
            is_near = ((offsets @ self.precisions[left[0]]) * offsets).sum(axis=1) < 4
            kept.append(left[0])
            sizes.append(is_near.sum())
            left = left[~is_near]
        return self[np.array(kept, dtype=int)], np.array(sizes)


@dataclass(frozen=True)
class _Climber:
    problem: Problem
    prior_weight: float

    @property
    def free(self) -> Array:
        return self.problem.likelihood.free

    @cached_property
    def is_length(self) -> Array:
        likelihood = self.problem.likelihood
        lengths = {each.length for each in likelihood.series}
        return np.array([name in lengths for name in likelihood.prior.names])[self.free]

    def terms(self, points: Array, fits_noise: Array | bool) -> tuple[Array, Array, Array]:
        """The points, with z and c in: −log-density = |z|²/2 + c."""
        space, likelihood = self.problem.space, self.problem.likelihood
        values = space.values(points)
        outputs = self.problem.outputs(values)
        if np.any(fits_noise):
            best = likelihood.with_best_noise(values, outputs)
            is_new = (best != values) & np.reshape(fits_noise, (-1, 1))
            points = np.where(is_new, space.points(best), points)
            values = np.where(is_new, best, values)
        errors, penalty = likelihood.whitened(values, outputs)
        return points, errors, penalty - self.prior_weight * space.log_prior(points, values)

    def slopes(
        self, points: Array, errors: Array, penalty: Array, spans: Array
    ) -> tuple[Array, Array]:
        """The gradient and the Gauss-Newton curvature, from differences over `spans`."""
        free, high = self.free, self.problem.space.walls[1, self.free]
        spans = np.where(points[:, free] + spans < high, spans, -spans)
        shifted = np.repeat(points[:, None], len(free), axis=1)
        shifted[:, np.arange(len(free)), free] += spans
        # A correlation length trades off against the noise, which must follow it.
        follows = np.tile(self.is_length, len(points))
        _, others, penalties = self.terms(shifted.reshape(-1, points.shape[1]), follows)
        jacobian = (others.reshape(*spans.shape, -1) - errors[:, None]) / spans[..., None]
        jacobian[~(np.abs(jacobian) < 1e100)] = 0
        gradient = (penalties.reshape(spans.shape) - penalty[:, None]) / spans
        gradient = np.where(np.isfinite(gradient), gradient, 0)
        return gradient + (jacobian @ errors[..., None])[..., 0], jacobian @ jacobian.mT

    def trials(self, points: Array, gradient: Array, curvature: Array, damping: Array) -> Array:
        """A step for each of several dampings, at most nearly to a wall."""
        free = self.free
        below, above = self.problem.space.walls[:, None, free] - points[:, free]
        room = np.maximum(np.where(gradient > 0, -below, above), 1e-300)
        diagonal = curvature.diagonal(axis1=1, axis2=2)
        extra = np.minimum(np.abs(gradient) / room, 1e250) + max(self.prior_weight, 1e-6)
        extra = extra[:, None] + (damping[:, None] * DAMPINGS)[..., None] * diagonal[:, None]
        matrices = curvature[:, None] + extra[..., None] * np.eye(len(free))
        steps = -np.linalg.solve(matrices, gradient[:, None, :, None])[..., 0]
        trials = np.repeat(points[:, None], len(DAMPINGS), axis=1)
        trials[..., free] += np.nan_to_num(steps).clip(0.99 * below[:, None], 0.99 * above[:, None])
        return trials.reshape(-1, points.shape[1])

    def precisions(self, points: Array, gradient: Array, curvature: Array) -> Array:
        """With the prior's own, and the decay away from a wall that the peak leans on."""
        space, free, counts = self.problem.space, self.free, self.problem.likelihood.counts
        result = np.tile(np.eye(space.size), (len(points), 1, 1))
        result[:, free[:, None], free] += curvature * (1 + 1e-13 * np.eye(len(free)))
        result[:, free, free] += np.minimum(np.abs(gradient), 1e100) ** 2
        for k, name in enumerate(space.prior.names):
            if name in counts:
                per_logarithm = np.diff(space.axes[k].coordinate(np.array([1, np.e])))[0]
                result[:, k, k] += 2 * counts[name] / per_logarithm**2
        return result

    @np.errstate(all="ignore")
    def climb(self, starts: Array, most_steps: int, tolerance: float, span: float) -> Peaks:
        points, errors, penalty = self.terms(starts, True)
        costs, shape = squares(errors) / 2 + penalty, (len(starts), len(self.free))
        gradient, curvature = np.zeros(shape), np.zeros((*shape, shape[1]))
        spans, damping = np.full(shape, span / 100), np.full(len(starts), 1e-2)
        stalls, rows = np.zeros(len(starts)), np.flatnonzero(np.isfinite(costs) & (shape[1] > 0))
        for _ in range(most_steps):
            if not len(rows) or self.problem.runs_left < len(rows) * (shape[1] + len(DAMPINGS)):
                break
            own = self.slopes(points[rows], errors[rows], penalty[rows], spans[rows])
            gradient[rows], curvature[rows] = own
            widths = 1 / np.sqrt(own[1].diagonal(axis1=1, axis2=2) + 100)
            spans[rows] = np.maximum(span * widths, 1e-12 * np.abs(points[rows][:, self.free]))
            new = self.terms(self.trials(points[rows], *own, damping[rows]), True)
            tried = np.nan_to_num(squares(new[1]) / 2 + new[2], nan=np.inf).reshape(len(rows), -1)
            best, gain = tried.argmin(axis=1), costs[rows] - tried.min(axis=1)
            damping[rows] *= np.where(gain > 0, DAMPINGS[best] / 3, 1e3)
            damping = damping.clip(1e-12, 1e12)
            moved, chosen = rows[gain > 0], (np.arange(len(rows)) * len(DAMPINGS) + best)[gain > 0]
            points[moved], errors[moved], penalty[moved] = (each[chosen] for each in new)
            costs[moved] = tried.ravel()[chosen]
            # A bold step that gains little is at the top. A cautious one may only be held back.
            is_top = (gain > 0) & (damping[rows] < 1e-7)
            stalls[rows] = np.where(gain > tolerance, 0, stalls[rows] + 1 + is_top)
            rows = rows[stalls[rows] < 3]
        return Peaks(points, -costs, self.precisions(points, gradient, curvature))[costs < np.inf]


def climb(problem: Problem, starts: Array, most_steps: int = 60) -> Peaks:
    each = len(problem.likelihood.readings) * (problem.space.size + len(DAMPINGS))
    parts = in_passes(starts, each, MOST_VALUES)
    return Peaks.joined(
        *(_Climber(problem, 1).climb(part, most_steps, 0.02, 1e-2) for part in parts)
    )


def best_fit(problem: Problem, values: Array, outputs: Array) -> Array:
    """The greatest likelihood inside the priors' ranges, polished from the best of some runs."""
    logs = problem.likelihood.log(problem.likelihood.with_best_noise(values, outputs), outputs)
    starts = problem.space.points(values[np.argsort(-logs, kind="stable")[:2]])
    peaks = _Climber(problem, 0).climb(starts, 100, 1e-11, 1e-5)
    best = peaks.highest if len(peaks.points) else starts[0]
    return np.asarray(problem.space.values(best[None])[0])
