"""The global approach of Argyris et al.: the posterior covariance, averaged over simulated data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from stochflow.design.methods.components import DATA_SETS
from stochflow.design.methods.measures import Measure
from stochflow.design.methods.problem import Design, Problem
from stochflow.design.methods.simulation import Block, Outcome
from stochflow.numerics.arrays import Array
from stochflow.numerics.resampling import Streams, in_turn

Share = Callable[[Callable[[int], Any], int], Iterable[Any]]
DESIGNS_PER_TASK = 12
LEADERS, MOST_DOUBLINGS, TIE_DOUBLINGS = 5, 4, 2
WANTED_ERROR, SLIGHT = 0.025, 0.003  # shares of the best utility
LOUD = 0.03  # noise, as a share of the signal


@dataclass
class MonteCarlo:
    """Keeps each design's outcomes, so that asking for more blocks pays for the new ones only."""

    problem: Problem
    measure: Measure
    signals: Array
    """Each candidate's standard deviation under the prior, over that of its noise."""
    shift: Array
    """Of half the truths, towards the tail that holds the prediction's variance."""
    streams: Streams
    share: Share = in_turn
    sweeps: int = 2
    is_exact: bool = False
    outcomes: dict[Design, list[Outcome]] = field(default_factory=dict)

    @property
    def candidates(self) -> int:
        return self.problem.candidates

    @property
    def exhaustive(self) -> int:
        return 256

    def _block(self, number: int, designs: Sequence[Design]) -> Block:
        sensors = np.array(sorted({sensor for design in designs for sensor in design}), dtype=int)
        # Differences err by about their step, which must not pass for information beside the noise.
        step = float(np.clip(0.03 / max(self.signals.max(), 1), 1e-7, 1e-3))
        return Block(self.problem, step, self.shift, self.streams, number, sensors)

    def extend(self, designs: Sequence[Design], blocks: int) -> None:
        tasks = []
        for number in range(blocks):
            due = [each for each in designs if len(self.outcomes.setdefault(each, [])) <= number]
            starts = range(0, len(due), DESIGNS_PER_TASK)
            tasks += [(number, due[start : start + DESIGNS_PER_TASK]) for start in starts]

        def work(task: int) -> list[Outcome]:
            return self._block(*tasks[task]).outcomes(tasks[task][1], self.measure.is_full)

        for (_, due), found in zip(
            tasks, self.share(work, len(tasks)) if tasks else [], strict=True
        ):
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

    def margin_error(self, design: Design, other: Design) -> float:
        return self.measure.margin_error(self.spreads(design), self.spreads(other))

    def race(self, designs: Sequence[Design], draws: int) -> list[Design]:
        """Best first. The leaders get `draws` data sets, and more while the best is in doubt."""
        blocks = -(-draws // DATA_SETS)
        self.extend(designs, min(max(8 * blocks // len(designs), 1), blocks))
        ranked, hides = self._promote(designs, LEADERS, blocks), cache(self._may_hide_rare_losses)
        for doubling in range(MOST_DOUBLINGS):
            best, rivals = ranked[0], self._rivals(ranked) * (doubling < TIE_DOUBLINGS)
            error = self.measure.error(self.spreads(best))
            if not (rivals or error > WANTED_ERROR * self.utility(best) or hides(best)):
                break
            ranked = self._promote(designs, 1 + rivals, blocks := 2 * blocks)
        return ranked

    def _rivals(self, ranked: list[Design]) -> int:
        """How many of the leaders may yet beat the best by a margin that matters."""
        best = self.utility(ranked[0])
        return sum(
            self.utility(each) - 2 * self.margin_error(each, ranked[0]) < (1 - SLIGHT) * best
            for each in ranked[1:LEADERS]
        )

    def _may_hide_rare_losses(self, design: Design) -> bool:
        """Where distant parameters give the same readings at isolated points, the chance of
        mistaking them falls as the noise, and the rest of the utility as its square. Such data
        sets are then rare and decisive. Louder noise shows them."""
        factor = LOUD * self.signals[list(design)].max()
        if factor < 2:
            return False
        noise = replace(self.problem.noise, std=factor * self.problem.noise.std)
        loud = replace(self, problem=replace(self.problem, noise=noise), outcomes={})
        loud.extend([design], 2)
        return bool(loud.utility(design) > 2 * factor**2 * self.utility(design))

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
