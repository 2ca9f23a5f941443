"""One block of simulated experiments, the same for every design: common random numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from stochflow.design.methods.components import WIDEST, Bank, component_dispersion, component_width
from stochflow.design.methods.measures import Measure, spread_of
from stochflow.design.methods.posteriors import Posteriors, posteriors
from stochflow.design.methods.problem import Design, Problem
from stochflow.design.methods.tails import log_excess
from stochflow.errors import ConvergenceError
from stochflow.numerics.arrays import Array, ratio
from stochflow.numerics.resampling import Streams

GROUPS = 16
LEAST_PAIRS = 0.01  # the chance that two draws of a posterior's particles differ
LEAST_SOUND = 0.85


@dataclass(frozen=True)
class Outcome:
    spreads: Array
    """The mean posterior spread in each group of data sets."""
    sound: float
    """The share of data sets whose weight is not all on one particle. The others are left out."""


@dataclass(frozen=True)
class Cloud:
    """Each data set's particles, and the prediction at them."""

    points: Array
    predictions: Array
    weights: Array
    importance: Array
    """Of each data set: one, unless the truths were shifted to a tail."""

    @property
    def pairs(self) -> Array:
        return np.asarray(self.weights.sum(axis=1) - (self.weights**2).sum(axis=1))

    @property
    def sound(self) -> float:
        return float(np.average(self.pairs > LEAST_PAIRS, weights=self.importance))

    @property
    def prediction_factors(self) -> Array:
        return np.asarray(self.factors(self.predictions) * np.sqrt(self.importance)[:, None, None])

    def factors(self, values: Array, rows: slice = slice(None)) -> Array:
        """For each data set, F such that FᵀF estimates the values' posterior covariance."""
        weights = self.weights[rows, :, None]
        deviations = np.where(weights > 0, values - values[:, :1], 0)
        deviations -= (weights * deviations).sum(axis=1, keepdims=True)
        return np.asarray(deviations * np.sqrt(self._coefficients[rows, :, None]))

    @cached_property
    def _coefficients(self) -> Array:
        """Of the squared deviations: w / (1 − w), scaled to be unbiased if weights and values are
        unrelated. The usual w / (1 − Σw²) overrates a light particle far out in a tail."""
        weights = self.weights * (self.pairs > LEAST_PAIRS)[:, None]
        odds, squares = weights / (1 - weights), (weights**2).sum(axis=1, keepdims=True)
        return ratio(odds, (odds * (1 - 2 * weights + squares)).sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Block:
    problem: Problem
    step: float
    """Of the differences, in standard scores."""
    shift: Array
    streams: Streams
    number: int
    sensors: Array
    """All that its designs use, ascending."""
    _banks: dict[tuple[float, float], Bank] = field(default_factory=dict)

    def outcomes(self, designs: Sequence[Design], is_full: bool) -> list[Outcome]:
        found = []
        for cloud in map(self.cloud, designs):
            spreads = spread_of(cloud.prediction_factors, is_full) / cloud.sound
            groups = spreads.reshape(GROUPS, -1, *spreads.shape[1:]).mean(axis=1)
            found.append(Outcome(groups, cloud.sound))
        return found

    def promising(self, design: Design, measure: Measure) -> list[Array]:
        """Two guesses at each candidate's worth once `design` has been read: the gain of a linear
        update of every posterior, and how much the candidate's reading is still in doubt."""
        cloud, problem = self.cloud(design), self.problem
        factors = measure.weigh(cloud.prediction_factors)
        gains, doubts = np.zeros((2, problem.candidates))
        for start in range(0, len(factors), 16):
            rows = slice(start, start + 16)
            points, own = cloud.points[rows], factors[rows]
            values = problem.model(np.concatenate(points)).reshape(*points.shape[:2], -1)
            values = problem.noise.innovations(
                values / problem.noise.std, np.array(design, dtype=int)
            )
            readings = np.nan_to_num(cloud.factors(values, rows), posinf=0, neginf=0)
            variances, products = spread_of(readings, False), own @ own.swapaxes(1, 2)
            # With few particles, unrelated readings and predictions seem to covary by this much.
            chance = (1 - cloud.pairs[rows]) * np.trace(products, axis1=1, axis2=2)
            taken = (readings * (products @ readings)).sum(axis=1) - chance[:, None] * variances
            gains += (taken / (1 + variances)).sum(axis=0)
            doubts += np.log1p(variances).sum(axis=0)
        return [gains, doubts]

    def cloud(self, design: Design) -> Cloud:
        """With the narrowest components that leave few data sets with one particle."""
        width, best = component_width(self.problem.prior, len(design), any(self.shift)), None
        while width <= WIDEST and not (best and best.sound >= LEAST_SOUND):
            with np.errstate(all="ignore"):  # the model may fail far out, where weights are zero
                cloud = self._cloud(self._posteriors(np.array(design, dtype=int), width))
            best, width = cloud if not best or cloud.sound > best.sound else best, 1.6 * width
        if not best or best.sound < 0.25:
            raise ConvergenceError(
                f"the posteriors for the sensors {list(design)} were not found, as the model is "
                "too rough for their `noise`; smooth the model, narrow the priors or raise the "
                "noise"
            )
        return best

    def _cloud(self, found: Posteriors) -> Cloud:
        points = self.problem.prior.points(np.concatenate(found.scores), found.cells.ravel())
        predictions = self.problem.prediction(points).reshape(*found.weights.shape, -1)
        is_finite = np.asarray(np.isfinite(predictions).all(axis=2))
        weights = found.weights * is_finite * is_finite[:, :1]
        weights /= weights.sum(axis=1, keepdims=True).clip(1e-300)
        # Any particle might have been the truth, so their mean excess counts. That also bounds
        # what one particle far out can add (the balance heuristic).
        excess = np.exp(log_excess(found.scores, self.shift))
        means = np.where(weights > 0, weights * excess, 0).sum(axis=1)
        importance = 1 / np.where(means > 0, means, excess[:, 0])
        return Cloud(points.reshape(found.scores.shape), predictions, weights, importance)

    def _read(self, scores: Array, cells: Array, sensors: Array) -> Array:
        return self.problem.read(self.problem.prior.points(scores, cells), sensors)

    def _posteriors(self, sensors: Array, width: float) -> Posteriors:
        shape = width, component_dispersion(self.problem.prior, len(sensors))
        if shape not in self._banks:
            self._banks[shape] = Bank.of(
                lambda scores, cells: self._read(scores, cells, self.sensors),
                self.problem.prior,
                *shape,
                self.shift,
                self.step,
                self.streams(2 * self.number),
            )
        bank, whitener = self._banks[shape], self.problem.noise.whitener(sensors)
        own = np.searchsorted(self.sensors, sensors)
        bank = replace(
            bank,
            values=bank.values[:, own] @ whitener.T,
            slopes=whitener @ bank.slopes[:, own],
            true_values=bank.true_values[:, own] @ whitener.T,
        )
        return posteriors(
            bank,
            lambda scores, cells: self._read(scores, cells, sensors) @ whitener.T,
            self.streams(2 * self.number + 1),
        )
