"""Import the libraries while no job waits, and fork a worker for each that comes."""

import fcntl
import gc
import marshal
import os
import runpy
import select
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module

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


def take_over(job: socket.socket) -> int:
    """Take the client's arguments, environment and files, and its fate. Gives the way back."""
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
    # The kernel then ends this process once the client is gone, even within compiled code.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    with suppress(BlockingIOError):
        os.read(lifeline, 1)
        os._exit(1)  # it was gone already
    return int(reply)


def main() -> None:
    reply = take_over(next_job(socket.socket(fileno=int(sys.argv[1]))))
    if random := sys.modules.get("numpy.random"):
        random.seed()  # a user's unseeded model must not repeat itself on every rank
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    runpy.run_path(sys.argv[0], run_name="__main__")
    os.write(reply, b"done")


if __name__ == "__main__":
    main()
