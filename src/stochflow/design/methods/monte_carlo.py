"""The global approach of Argyris et al.: the posterior covariance, averaged over simulated data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stochflow.design.methods.measures import Measure, standard_error
from stochflow.design.methods.posteriors import DATA_SETS
from stochflow.design.methods.problem import Design, Problem
from stochflow.design.methods.simulation import Block, Outcome
from stochflow.numerics.arrays import Array
from stochflow.numerics.resampling import Streams, in_turn

Share = Callable[[Callable[[int], Any], int], Iterable[Any]]
DESIGNS_PER_TASK = 12
LEADERS, RIVALS = 5, 2
WANTED_ERROR, MOST_DOUBLINGS = 0.025, 4


@dataclass
class MonteCarlo:
    """Keeps each design's outcomes, so that asking for more blocks pays for the new ones only."""

    problem: Problem
    measure: Measure
    step: float
    streams: Streams
    share: Share = in_turn
    sweeps: int = 2
    starts: int = 1
    outcomes: dict[Design, list[Outcome]] = field(default_factory=dict)

    @property
    def candidates(self) -> int:
        return self.problem.candidates

    @property
    def exhaustive(self) -> int:
        return 256

    def _block(self, number: int, designs: Sequence[Design]) -> Block:
        sensors = np.array(sorted({sensor for design in designs for sensor in design}), dtype=int)
        return Block(self.problem, self.step, self.streams, number, sensors)

    def extend(self, designs: Sequence[Design], blocks: int) -> None:
        tasks = []
        for number in range(blocks):
            due = [each for each in designs if len(self.outcomes.setdefault(each, [])) <= number]
            starts = range(0, len(due), DESIGNS_PER_TASK)
            tasks += [(number, due[start : start + DESIGNS_PER_TASK]) for start in starts]

        def work(task: int) -> list[Outcome]:
            return self._block(*tasks[task]).outcomes(tasks[task][1], self.measure.is_full)

        for (_, due), found in zip(tasks, self.share(work, len(tasks)) if tasks else [], strict=True):
            for design, outcome in zip(due, found, strict=True):
                self.outcomes[design].append(outcome)

    def spreads(self, design: Design, blocks: int | None = None) -> Array:
        """One per group of data sets."""
        return np.concatenate([each.spreads for each in self.outcomes[design][:blocks]])

    def utility(self, design: Design, blocks: int | None = None) -> float:
        return float(self.measure(self.spreads(design, blocks).mean(axis=0)))

    def utilities(self, designs: Sequence[Design]) -> Array:
        """Rough ones, to search by."""
        self.extend(designs, 1)
        return np.array([self.utility(design, 1) for design in designs])

    def promising(self, design: Design) -> list[Array]:
        (found,) = self.share(lambda _: self._block(0, [design]).promising(design, self.measure), 1)
        return list(found)

    def race(self, designs: Sequence[Design], draws: int) -> list[Design]:
        """Best first. The leaders get `draws` data sets, and more while the best is imprecise."""
        blocks = -(-draws // DATA_SETS)
        self.extend(designs, min(max(8 * blocks // len(designs), 1), blocks))
        ranked = self._promote(designs, LEADERS, blocks)
        for _ in range(MOST_DOUBLINGS):
            replicates = self.measure.replicates(self.spreads(ranked[0]))
            if standard_error(replicates) <= WANTED_ERROR * replicates.mean():
                break
            ranked = self._promote(designs, RIVALS, blocks := 2 * blocks)
        return ranked

    def _promote(self, designs: Sequence[Design], places: int, blocks: int) -> list[Design]:
        """Double the blocks of those in the first places, until all of them there have enough."""
        utilities = {design: self.utility(design) for design in designs}
        while True:
            ranked = sorted(designs, key=utilities.__getitem__)
            counts = {design: len(self.outcomes[design]) for design in ranked[:places]}
            if (fewest := min(counts.values())) >= blocks:
                return ranked
            due = [design for design, count in counts.items() if count == fewest]
            self.extend(due, min(2 * fewest, blocks))
            utilities |= {design: self.utility(design) for design in due}
