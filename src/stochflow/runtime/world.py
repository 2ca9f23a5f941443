"""The job's ranks. This is the one module that knows about MPI, and one rank does without it."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from stochflow.errors import InputError
from stochflow.runtime.signs import RANKS_VARIABLE

T = TypeVar("T")
SPIN_SECONDS, NAP_SECONDS = 0.05, 0.002
SIZE = int(os.environ.get(RANKS_VARIABLE, 1))
_WORLD: Any = None
if SIZE > 1:
    from mpi4py import MPI
    from mpi4py.run import set_abort_status
    from mpi4py.util import pkl5

    _WORLD = pkl5.Intracomm(MPI.COMM_WORLD)  # sends large arrays without copies, and past 2 GB
RANK: int = _WORLD.rank if _WORLD else 0


@contextmanager
def together() -> Iterator[None]:
    """Around a step's work: all ranks must be there, and all must reach its end."""
    if _WORLD:
        if _WORLD.size != SIZE:
            library = " ".join(MPI.Get_library_version().split()[:3]).strip(",")
            raise InputError(
                f"the launcher started separate programs in place of {SIZE} MPI ranks, as it does "
                f"not go with this MPI ({library}); set STOCHFLOW_LAUNCHER to that MPI's own "
                "`mpiexec` or, under SLURM, to `srun --mpi=pmi2` (MPICH) or `srun --mpi=pmix` "
                "(Open MPI)"
            )
        node = os.environ.get("SLURMD_NODENAME", os.uname().nodename)
        sys.stderr.write(f"Rank {RANK} of {SIZE} is on {node}\n")
    try:
        yield
    except BaseException:
        if _WORLD:
            set_abort_status(1)  # or the others would wait for this rank for ever
        raise
    meet()


def broadcast(value: T, source: int = 0) -> T:
    return _WORLD.bcast(value, root=source) if _WORLD else value


def from_all(value: T) -> list[T]:
    return [broadcast(value, source) for source in range(SIZE)]


def meet() -> None:
    """A barrier. MPI's own spins, and would take a core from the solver that is waited for."""
    if _WORLD:
        request, started = _WORLD.Ibarrier(), time.monotonic()
        while not request.Test():
            if time.monotonic() - started > SPIN_SECONDS:
                time.sleep(NAP_SECONDS)
