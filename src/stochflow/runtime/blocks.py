"""Cutting draws into blocks of a fixed size, so that more draws extend fewer."""

from dataclasses import dataclass
from math import ceil

from stochflow.numerics.limits import check_product

VALUES_PER_BLOCK = 2_000_000
MOST_ROWS = 4096
MOST_VALUES = 25_000_000_000  # 200 GB on disk


def check_table_size(draws: int, width: int) -> None:
    check_product(MOST_VALUES, draws=draws, columns=width)


@dataclass(frozen=True)
class Blocks:
    draws: int
    width: int
    """Values in one draw."""

    def __post_init__(self) -> None:
        check_table_size(self.draws, self.width)

    @property
    def size(self) -> int:
        return min(max(VALUES_PER_BLOCK // self.width, 64), MOST_ROWS)

    @property
    def count(self) -> int:
        return ceil(self.draws / self.size)

    def rows(self, block: int) -> int:
        return min(self.size, self.draws - block * self.size)
