"""Every race against a peer, and two ranks against one."""

from collections.abc import Iterator

from benchmarks import calibration, dynamics, field_peers, ranks, signals, stiffness
from benchmarks.measure import Result

# The steps that gain least from a second rank, and a user's model. The group `ranks` has them all.
MPI_STEPS = ["sample_field", "solve_specimens", "run_model"]


def results() -> Iterator[Result]:
    yield from field_peers.results()
    yield from stiffness.against_peers()
    yield signals.nonnegative()
    for joined in 6, 12:
        yield from dynamics.coupling(joined)
    yield from calibration.speed()
    yield from ranks.results(MPI_STEPS)
