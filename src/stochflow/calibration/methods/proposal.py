"""What the default method draws from, and the Markov moves that it suggests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stochflow.calibration.methods.bend import Bend
from stochflow.calibration.methods.chains import Move
from stochflow.calibration.methods.mixture import Mixture, cells_of, fit_mixture, shares
from stochflow.calibration.methods.space import Space
from stochflow.calibration.methods.weights import Weighted
from stochflow.numerics.arrays import Array

PRIOR_SHARE, GUARD_SHARES = 0.01, (0.05, 0.4)
POINTS_PER_PIECE, MOST_PIECES = 200, 24


@dataclass(frozen=True)
class _Bent:
    """A mixture in coordinates that make its points straight."""

    bend: Bend
    mixture: Mixture

    def log_density(self, points: Array) -> Array:
        return self.mixture.log_density(self.bend.straighten(points)) + self.bend.log_stretch

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.bend.restore(self.mixture.sample(count, rng))


Pieces = Sequence[tuple[float, Mixture | _Bent]]


def _supported(weights: Array, size: int, most: int) -> int:
    return int(np.clip(1 / (weights @ weights) / (size + 2) ** 2, 1, most))


def _bent_pieces(points: Array, weights: Array, count: int, rng: np.random.Generator) -> Pieces:
    cells, pieces = cells_of(points, weights, count, rng), []
    for cell in np.flatnonzero(np.bincount(cells) > 2 * points.shape[1] + 2):
        own, share = points[cells == cell], weights[cells == cell].sum()
        bend = Bend.fitted(own, within := weights[cells == cell] / share)
        components = _supported(within, points.shape[1], max(6 // count, 2))
        pieces.append(
            (share, _Bent(bend, fit_mixture(bend.straighten(own), within, components, rng)))
        )
    return [(share / sum(each for each, _ in pieces), law) for share, law in pieces]


@dataclass(frozen=True)
class Proposal:
    space: Space
    guard: Mixture
    """What exploring found. It stays, like the prior, so that no mode is forgotten."""
    guard_share: float = 1 - PRIOR_SHARE
    pieces: Pieces = ()
    plain: Mixture | None = None
    """The last fit without bends, which shapes the Markov steps."""

    @property
    def _parts(self) -> Pieces:
        rest = 1 - PRIOR_SHARE - self.guard_share
        return [(self.guard_share, self.guard), *((rest * each, law) for each, law in self.pieces)]

    def log_density(self, points: Array, priors: Array | None = None) -> Array:
        priors = self.space.log_prior(points) if priors is None else priors
        logs = [law.log_density(points) + np.log(share) for share, law in self._parts]
        return shares(np.array([priors + np.log(PRIOR_SHARE), *logs]))[1]

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Not in random order."""
        chances, laws = zip((PRIOR_SHARE, self.space), *self._parts, strict=True)
        counts = rng.multinomial(count, chances)
        return np.concatenate([law.sample(own, rng) for own, law in zip(counts, laws, strict=True)])

    def guarding(self, found: Mixture) -> Self:
        guard = Mixture.joined((3, self.guard), (1, found))
        return replace(self, guard=guard, guard_share=max(self.guard_share, 0.5))

    def refitted(self, drawn: Weighted, components: int, rng: np.random.Generator) -> Self:
        """A plain mixture, one bent as a whole or one bent piece by piece: whichever is likeliest
        at points that were kept out of the fit."""
        size = self.space.size
        # A few great weights show where to go, and must not be all that is fitted.
        copies = drawn.capped(20 * size + 50).copies(max(1200, 120 * components, 12 * size**2), rng)
        points, weights = drawn.points[copies > 0], copies[copies > 0]
        is_judge = np.arange(len(weights)) % 6 == 5
        own = points[~is_judge], weights[~is_judge] / weights[~is_judge].sum()
        plain = fit_mixture(*own, _supported(own[1], size, components), rng)
        rivals: list[Pieces] = [[(1.0, plain)]]
        if components > 4 and size > 1:
            counts = {1, int(np.clip(len(points) // POINTS_PER_PIECE, 1, MOST_PIECES))}
            rivals += filter(None, (_bent_pieces(*own, count, rng) for count in counts))
        return max(
            (
                replace(self, guard_share=share, pieces=each, plain=plain)
                for each in rivals
                for share in GUARD_SHARES
            ),
            key=lambda each: weights[is_judge] @ each.log_density(points[is_judge]),
        )

    def moves(self, rng: np.random.Generator) -> list[Move]:
        size, mixture = self.space.size, self.plain or self.guard
        widths = np.linalg.norm(self.guard.factors, axis=2).min(axis=0)

        def jump(points: Array) -> tuple[Array, Array]:
            trials = rng.permutation(self.sample(len(points), rng))
            return trials, self.log_density(points) - self.log_density(trials)

        def walk(points: Array) -> tuple[Array, Array]:
            """In the shape of a component, chosen by its share of the density at the point."""
            rows = np.arange(len(points))
            before = shares(mixture.log_parts(points)[0])[0]
            own = (before.cumsum(axis=0)[:-1] < rng.random(len(points))).sum(axis=0)
            steps = (mixture.factors[own] @ rng.standard_normal((*points.shape, 1)))[..., 0]
            trials = points + rng.lognormal(0.4, 0.7, (len(points), 1)) / np.sqrt(size) * steps
            after = shares(mixture.log_parts(trials)[0])[0]
            return trials, np.log(after[own, rows] / before[own, rows])

        def slide(points: Array) -> tuple[Array, float]:
            """Along one axis, by anything from a peak's width to the prior's."""
            rows, axes = np.arange(len(points)), rng.integers(size, size=len(points))
            lengths = 2 * np.minimum(widths[axes], 1) ** rng.random(len(points))
            trials = points.copy()
            trials[rows, axes] += lengths * rng.standard_normal(len(points))
            return trials, 0.0

        return [jump, slide, walk, slide, walk, slide]
