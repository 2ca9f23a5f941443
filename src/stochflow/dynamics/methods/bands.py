"""Statistics of positive curves that arrive a block at a time, in memory that does not grow."""

from collections.abc import Sequence

import numpy as np

from stochflow.dynamics.methods.assembly import logarithm
from stochflow.numerics.arrays import Array

VALUES_HELD, MOST_HELD, FEWEST_HELD, FEWEST_BINS, MOST_BINS = 4_000_000, 2048, 64, 128, 2048


class Bands:
    """The first draws are held, and give exact quantiles. Beyond them, each cell counts its draws
    in bins that are even in asinh((ln u − centre) / spread), so finest where most draws fall."""

    def __init__(self, cells: int) -> None:
        self.count, self.mean, self.squares = 0, np.zeros(cells), np.zeros(cells)
        self.least, self.most = np.full(cells, np.inf), np.zeros(cells)
        self.held, self.room = list[Array](), np.clip(VALUES_HELD // cells, FEWEST_HELD, MOST_HELD)
        self.bins, self.counts = (
            np.clip(VALUES_HELD // cells, FEWEST_BINS, MOST_BINS),
            np.zeros((0, 0), np.int32),
        )

    def add(self, draws: Array) -> None:
        """Shape (draws, cells)."""
        mean, total = draws[0] + (draws - draws[0]).mean(axis=0), self.count + len(draws)
        self.squares += (
            np.sum((draws - mean) ** 2, axis=0)
            + (mean - self.mean) ** 2 * self.count * len(draws) / total
        )
        self.mean += (mean - self.mean) * (len(draws) / total)
        self.least, self.most = (
            np.minimum(self.least, draws.min(axis=0)),
            np.maximum(self.most, draws.max(axis=0)),
        )
        self.count = total
        self.held.append(draws)
        if total > self.room:
            logs, self.held = logarithm(np.vstack(self.held)), []
            if not self.counts.size:
                low, self.centre, high = np.quantile(logs, [0.16, 0.5, 0.84], axis=0)
                self.spread = (high - low) / 2 + 1e-13
                self.reach = np.arcsinh(4 * abs(logs - self.centre).max(axis=0) / self.spread + 4)
                self.counts = np.zeros((len(mean), self.bins), np.int32)
            places = (np.arcsinh((logs - self.centre) / self.spread) / self.reach + 1) * (
                self.bins / 2
            )
            np.add.at(
                self.counts.ravel(),
                places.clip(0, self.bins - 1).astype(int) + self.bins * np.arange(len(mean)),
                np.int32(1),
            )

    @property
    def std(self) -> Array:
        return np.sqrt(self.squares / max(self.count - 1, 1))

    def quantiles(self, probabilities: Sequence[float]) -> Array:
        if self.held:
            return np.quantile(np.vstack(self.held), probabilities, axis=0)
        cells, up_to, found = (
            np.arange(len(self.mean)),
            self.counts.cumsum(axis=1, dtype=np.int32),
            [],
        )
        for rank in np.multiply(probabilities, self.count - 1) + 0.5:
            own = np.count_nonzero(up_to < rank, axis=1)
            place = own + 1 - (up_to[cells, own] - rank) / self.counts[cells, own]
            found.append(
                self.centre + self.spread * np.sinh((2 * place / self.bins - 1) * self.reach)
            )
        return np.asarray(np.exp(found).clip(self.least, self.most))
