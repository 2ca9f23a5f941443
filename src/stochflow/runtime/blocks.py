"""Cutting draws into blocks of a fixed size, so that more draws extend fewer."""

from dataclasses import dataclass
from math import ceil

VALUES_PER_BLOCK = 2_000_000
MOST_ROWS = 4096


@dataclass(frozen=True)
class Blocks:
    draws: int
    width: int
    """Values in one draw."""

    @property
    def size(self) -> int:
        return min(max(VALUES_PER_BLOCK // self.width, 64), MOST_ROWS)

    @property
    def count(self) -> int:
        return ceil(self.draws / self.size)

    def rows(self, block: int) -> int:
        return min(self.size, self.draws - block * self.size)
