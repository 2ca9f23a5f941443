"""The job's ranks. This is the one module that knows about MPI, and one rank does without it.

Scripts on several ranks run under `python -m mpi4py`, which ends every rank when one fails.
"""

import os
import sys
import time
from typing import Any, TypeVar

from stochflow.errors import InputError
from stochflow.runtime.signs import RANKS_VARIABLE
from stochflow.runtime.step import Step

T = TypeVar("T")
SPIN_SECONDS, NAP_SECONDS = 0.05, 0.002
SIZE = int(os.environ.get(RANKS_VARIABLE, 1))


def _join() -> Any:
    from mpi4py import MPI
    from mpi4py.util import pkl5

    if MPI.COMM_WORLD.size != SIZE:
        library = " ".join(MPI.Get_library_version().splitlines()[0].split()[:3]).strip(",")
        Step.from_command().refuse(
            InputError(
                f"the launcher started separate programs in place of {SIZE} MPI ranks, as it does "
                f"not go with this MPI ({library}); set STOCHFLOW_LAUNCHER to that MPI's own "
                "`mpiexec` or, under SLURM, to `srun --mpi=pmi2` (MPICH) or `srun --mpi=pmix` "
                "(Open MPI)"
            )
        )
    sys.stderr.write(f"Rank {MPI.COMM_WORLD.rank} of {SIZE} is on {_node()}\n")
    return pkl5.Intracomm(MPI.COMM_WORLD)  # sends large arrays without copies, and past 2 GB


def _node() -> str:
    return os.environ.get("SLURMD_NODENAME", os.uname().nodename)


_WORLD = _join() if SIZE > 1 else None
RANK: int = _WORLD.rank if _WORLD else 0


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
