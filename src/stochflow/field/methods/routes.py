"""The thesis' own routes to a maximum-entropy density and its chaos (Das 2008, section 2.4)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil

import numpy as np

from stochflow.field.methods.chain import Fit
from stochflow.field.methods.maxent import MaxEntropy, fit_moment_by_moment
from stochflow.field.methods.metropolis import walk
from stochflow.field.methods.recipe import CHAINS
from stochflow.numerics.arrays import Array
from stochflow.numerics.chaos import project
from stochflow.numerics.resampling import Mapper, Streams, in_turn

STEPS = 301  # a burn-in of 300, and the draw
TRACED_STEPS = 500


@dataclass(frozen=True)
class Routes:
    sequential: MaxEntropy
    """The density again, fitted one moment at a time."""
    ends: Array
    """The last point of each Metropolis-Hastings chain, in the modes' variables."""
    acceptance: Array
    """Each chain's share of accepted proposals."""
    trace: Array
    """The first chains' moments after each step, going on past the burn-in."""
    germ: Array
    """The Rosenblatt map of the first chains' ends."""
    coefficients: Array
    """The chaos that these estimate."""
    chaos_draws: Array
    """As many new draws of that chaos."""


def take_routes(
    fit: Fit, streams: Streams, chains: int = CHAINS, mapper: Mapper = in_turn
) -> Routes:
    """Chains run in blocks of CHAINS. The first block gives the trace and the chaos."""
    density, basis = fit.maximum_entropy(), fit.model.expansion.basis
    scores, box = fit.reduction.scores(fit.realizations), (density.lower, density.upper)

    def steps(block: int, count: int) -> Iterator[tuple[Array, Array]]:
        rng = streams(1 + block)
        # A box with a margin is mostly empty, and a chain would need luck to find its bulk.
        starts = (
            rng.uniform(*box, (CHAINS, len(box[0])))
            if density.margin == 0
            else scores[rng.integers(len(scores), size=CHAINS)]
        )
        return islice(walk(density.log_density, starts, box, rng), count)

    def run(block: int) -> Array:
        points, moves = zip(*steps(block, STEPS), strict=True)
        return np.column_stack([points[-1], np.mean(moves, axis=0)])

    results = np.vstack(list(mapper(run, ceil(chains / CHAINS))))[:chains]
    ends, acceptance = results[:, :-1], results[:, -1]
    trace = [density.features(points).mean(axis=0) for points, _ in steps(0, TRACED_STEPS)]
    uniform = np.clip(density.tabulated().to_uniform(ends[:CHAINS]), 1e-12, 1 - 1e-12)
    germ = basis.family.quantile(uniform)
    chaos = project(basis, germ, np.full(CHAINS, 1 / CHAINS), ends[:CHAINS])
    return Routes(
        sequential=fit_moment_by_moment(scores, density),
        ends=ends,
        acceptance=acceptance,
        trace=np.array(trace),
        germ=germ,
        coefficients=chaos.coefficients,
        chaos_draws=chaos(basis.family.draw(streams(0), germ.shape)),
    )
