"""Starting steps from a process that has already imported the libraries.

Importing them takes longer than most steps of a small study. So on one machine, a job's command
is `client.py`, which has `server.py` fork a worker for it and stands for that worker until it ends.
"""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from stochflow.runtime.signs import VARIABLES
from stochflow.warm import client

CLIENT = [sys.executable, "-IS", client.__file__]


@cache
def start() -> None:
    """A server for this process' jobs, which ends with it. Without one, they start afresh."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        folder = tempfile.mkdtemp(prefix="stochflow-")  # which no other user may enter
        atexit.register(shutil.rmtree, folder, ignore_errors=True)  # if the server has not
        listener.bind(address := str(Path(folder, "steps")))
        listener.listen()
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "stochflow.warm.server", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=os.environ | VARIABLES,
        )
        atexit.register(server.communicate)
        os.environ[client.ADDRESS_VARIABLE] = address
