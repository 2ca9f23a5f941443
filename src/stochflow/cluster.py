"""From a step's cost to the ranks, memory and time that its job asks a scheduler for."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf

from stochflow.runtime.costs import Cost
from stochflow.runtime.settings import Resources

SHORT_SECONDS, SHORT_MB = 30, 1000  # what may run beside Snakemake, on a login node
SECONDS_PER_RANK, MOST_RANKS = 60, 64
LEAST_MB, LEAST_MINUTES, TIME_MARGIN = 1000, 10, 5
TIME_GROWTH, MEMORY_GROWTH = 4, 2


@dataclass(frozen=True)
class Node:
    cores: float = inf
    mb: float = inf


@dataclass(frozen=True)
class Limits:
    """Of a partition. SLURM leaves a job that asks for more waiting for ever."""

    nodes: Sequence[Node] = (Node(),)
    minutes: float = inf

    def most_ranks(self, cores: int, mb: int) -> int:
        fits = (min(node.cores / cores, node.mb / mb, 1e9) for node in self.nodes)
        return sum(map(int, fits))


@dataclass(frozen=True)
class Request:
    ranks: int
    cores: int
    """Of each rank."""
    mb_per_core: int
    minutes: int


def is_short(cost: Cost, wishes: Resources) -> bool:
    """Wishes are for the steps that can use several ranks, unless they are about memory."""
    is_asked = wishes.mem_mb or (cost.blocks > 1 and wishes != Resources())
    return cost.seconds <= SHORT_SECONDS and cost.mb <= SHORT_MB and not is_asked


def ranks_within(cores: float, cost: Cost, wishes: Resources) -> int:
    return max(int(min(cores / cost.cores, ceil(cost.blocks), wishes.ranks or inf)), 1)


def request(
    cost: Cost, wishes: Resources, limits: Limits, attempt: int, ranks: int | None = None
) -> Request:
    """Estimates and retries stay within the limits, on fewer ranks if need be. The user's own
    memory and time are asked for as they are."""
    mb = (wishes.mem_mb or LEAST_MB + cost.mb) * MEMORY_GROWTH ** (attempt - 1)
    largest = max(node.mb for node in limits.nodes)
    mb_per_core = max(int(min(mb, max(largest, wishes.mem_mb or 0)) / cost.cores), 1)
    if not ranks:
        wanted = wishes.ranks or min(ceil(cost.seconds / SECONDS_PER_RANK), MOST_RANKS)
        room = limits.most_ranks(cost.cores, cost.cores * mb_per_core)
        ranks = ranks_within(min(wanted, room) * cost.cores, cost, wishes)
    minutes = wishes.runtime or max(TIME_MARGIN * cost.seconds / ranks / 60, LEAST_MINUTES)
    minutes = min(minutes * TIME_GROWTH ** (attempt - 1), max(limits.minutes, wishes.runtime or 0))
    return Request(ranks, cost.cores, mb_per_core, ceil(minutes))
