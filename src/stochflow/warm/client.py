"""Run `python -P SCRIPT ARGUMENTS` through the server, or by itself if there is none.

It must start quickly, so it imports only a few built-in modules.
"""

import io
import marshal
import os
import signal
import socket
import sys
from contextlib import suppress

ADDRESS_VARIABLE = "STOCHFLOW_SERVER"


def open_descriptors() -> list[int]:
    """Besides the standard three, an MPI launcher hands each rank a socket."""
    numbers = os.listdir("/dev/fd")  # noqa: PTH208
    return [int(each) for each in numbers if os.path.exists(f"/dev/fd/{each}")]  # noqa: PTH110


def hand_over(arguments: list[str]) -> tuple[int, io.BufferedReader]:
    """The worker's process number, which it sends before it does anything, and its replies."""
    inherited, server = open_descriptors(), socket.socket(socket.AF_UNIX)
    server.connect(os.environ[ADDRESS_VARIABLE])
    lifeline, _ = os.pipe()  # the other end closes when this process ends, in whatever way
    socket.send_fds(server, [b"."], [lifeline, *inherited])
    server.sendall(marshal.dumps((arguments, inherited, dict(os.environ))))
    server.shutdown(socket.SHUT_WR)
    replies = server.makefile("rb")
    return int(replies.readline()), replies


def main(arguments: list[str]) -> int:
    try:
        worker, replies = hand_over(arguments)
    except (KeyError, OSError, ValueError):
        os.execv(sys.executable, [sys.executable, "-P", *arguments])

    def pass_on(number: int, _: object = None) -> None:
        with suppress(ProcessLookupError):
            os.killpg(worker, number)

    for number in signal.SIGINT, signal.SIGTSTP, signal.SIGCONT:  # from the terminal
        signal.signal(number, pass_on)
    if replies.read():
        return 0
    pass_on(signal.SIGKILL)  # to the programs that a failed worker left
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
