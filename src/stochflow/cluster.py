"""From a step's cost to the ranks, memory and time that its job asks a scheduler for."""

from dataclasses import dataclass
from math import ceil, inf

from stochflow.runtime.costs import Cost
from stochflow.runtime.settings import Resources

SHORT_SECONDS, SHORT_MB = 30, 1000  # what may run beside Snakemake, on a login node
SECONDS_PER_RANK, MOST_RANKS = 60, 64
LEAST_MB, LEAST_MINUTES, TIME_MARGIN = 1000, 10, 5
TIME_GROWTH, MEMORY_GROWTH = 4, 2


@dataclass(frozen=True)
class Limits:
    """Of a partition. SLURM leaves a job that asks for more waiting for ever."""

    cores: float = inf
    nodes: int = 1
    minutes: float = inf
    mb: float = inf
    """Of a node."""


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


def ranks_in_queue(cost: Cost, wishes: Resources, limits: Limits) -> int:
    wanted = wishes.ranks or min(ceil(cost.seconds / SECONDS_PER_RANK), MOST_RANKS)
    return ranks_within(min(wanted * cost.cores, limits.cores), cost, wishes)


def request(cost: Cost, wishes: Resources, limits: Limits, ranks: int, attempt: int) -> Request:
    """An estimate stays within the limits, and so does a retry. The user's first try is as told."""
    mb = (wishes.mem_mb or LEAST_MB + cost.mb) / cost.cores
    minutes = wishes.runtime or max(TIME_MARGIN * cost.seconds / ranks / 60, LEAST_MINUTES)
    cores_per_node = ceil(ranks / limits.nodes) * cost.cores
    most_mb = max(limits.mb / cores_per_node, mb if wishes.mem_mb else 0)
    return Request(
        ranks,
        cost.cores,
        int(min(mb * MEMORY_GROWTH ** (attempt - 1), most_mb)),
        ceil(min(minutes * TIME_GROWTH ** (attempt - 1), max(limits.minutes, wishes.runtime or 0))),
    )
