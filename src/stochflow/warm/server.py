"""Import the libraries while no job waits, and fork a worker for each that comes."""

import atexit
import fcntl
import gc
import marshal
import os
import runpy
import select
import shutil
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

# In the order of need. None of ours is among them: those read the job's environment.
LIBRARIES = [
    "numpy",
    "pyarrow.parquet",
    "pandas",
    "pydantic.main",
    "scipy.special",
    "scipy.linalg",
    "jinja2",
    "numpy.random",
    "scipy.optimize",
    "matplotlib.figure",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_agg",
    "fontTools.subset",
]
MOST_DESCRIPTORS = 253  # that Linux passes in one message


def next_job(listener: socket.socket) -> socket.socket:
    """Returns only in a worker. The server ends when its input does, as Snakemake has."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    unloaded = LIBRARIES[::-1]
    while True:
        ready, _, _ = select.select([listener, sys.stdin], [], [], 0 if unloaded else None)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if sys.stdin in ready:
            shutil.rmtree(Path(listener.getsockname()).parent, ignore_errors=True)
            os._exit(0)
        if not ready:
            import_module(unloaded.pop())
            continue
        job, _ = listener.accept()
        gc.freeze()  # or a worker's collections would touch, and so copy, every page
        if not os.fork():
            signal.signal(signal.SIGINT, signal.default_int_handler)
            listener.close()
            return job
        job.close()


def take_over(job: socket.socket) -> tuple[int, int]:
    """Take the client's arguments, environment and files. Gives the way back, and its lifeline."""
    _, received, _, _ = socket.recv_fds(job, 1, MOST_DESCRIPTORS)
    with job.makefile("rb") as request:
        sys.argv, numbers, variables = marshal.load(request)
    os.environ.clear()
    os.environ.update(variables)
    held = [job.detach(), *received]
    moved = [fcntl.fcntl(each, fcntl.F_DUPFD_CLOEXEC, max(numbers) + 1) for each in held]
    for descriptor in held:
        os.close(descriptor)
    reply, lifeline, *files = moved
    for descriptor, number in zip(files, numbers, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    return reply, lifeline


def tie_to_client(reply: int, lifeline: int) -> None:
    """Once the client is gone, the kernel kills this process and the programs that it started."""
    os.setpgid(0, 0)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([lifeline], [], [], 0)[0]:  # it was gone already
        os._exit(1)
    os.write(reply, b"%d\n" % os.getpid())
    # The client waits for `reply` to close, so a model's own forks must not hold it open.
    os.register_at_fork(after_in_child=lambda: os.dup2(lifeline, reply, inheritable=False))


def spare_libraries_at_exit() -> None:
    """Python takes apart every module that it still lists, which would take longer than a short
    step. A frozen cycle is never collected, so these stay whole. The step's own end as usual."""
    spared: dict[str, object] = {
        name: module
        for name, module in sys.modules.items()
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "__main__"}
    }
    atexit.register(lambda: [sys.modules.pop(name, None) for name in spared])
    spared[""] = spared
    gc.freeze()


def main() -> None:
    reply, lifeline = take_over(next_job(socket.socket(fileno=int(sys.argv[1]))))
    tie_to_client(reply, lifeline)
    spare_libraries_at_exit()
    if random := sys.modules.get("numpy.random"):
        random.seed()  # a user's unseeded model must not repeat itself on every rank
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    runpy.run_path(sys.argv[0], run_name="__main__")
    os.write(reply, b"done")


if __name__ == "__main__":
    main()
