"""A step that is forked from the server must behave as one that starts afresh."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from stochflow import warm
from stochflow.warm.client import ADDRESS_VARIABLE

OWNER = f"""
import os, sys
from stochflow import warm
warm.start()
print(os.environ["{ADDRESS_VARIABLE}"], flush=True)
sys.stdin.read()
"""


@pytest.fixture
def owner(monkeypatch):
    """A process that stands for Snakemake."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with psutil.Popen([sys.executable, "-c", OWNER], **pipes) as process:
        monkeypatch.setenv(ADDRESS_VARIABLE, process.stdout.readline().strip())
        yield process


@pytest.fixture
def start(tmp_path):
    def started(code, *arguments, **options):
        (script := tmp_path / "step.py").write_text(f"import os, sys\n{code}")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*warm.CLIENT, script, *arguments], **pipes, **options)

    return started


def test_a_worker_has_its_clients_arguments_variables_and_files(owner, start, monkeypatch):
    monkeypatch.setenv("WORD", "é")
    source, sink = os.pipe()
    code = "print(os.getppid(), len(sys.argv[1]), os.environ['WORD']); sys.stderr.write('log')\n"
    client = start(f"{code}os.write({sink}, b'rank')", "x" * 120_000, pass_fds=[sink])
    assert client.communicate() == (f"{owner.children()[0].pid} 120000 é\n", "log")
    assert (client.returncode, os.read(source, 9)) == (0, b"rank")


@pytest.mark.parametrize("end", ["sys.exit(1)", "1 / 0", "os.kill(os.getpid(), 9)"])
def test_a_failure_is_the_clients_and_the_server_goes_on(owner, start, end):
    assert start(end).wait(60) == 1
    assert start("print(os.getppid())").communicate()[0] == f"{owner.children()[0].pid}\n"


def test_a_killed_client_takes_its_worker_along_from_within_compiled_code(owner, start):
    client = start("print('started', flush=True); sum(range(10**10))")
    assert client.stdout.readline() == "started\n"
    client.kill()
    assert client.communicate(timeout=10) == ("", "")  # the worker holds these pipes too


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_a_signal_to_the_client_ends_the_workers_programs(owner, start, sent):
    client = start("import subprocess; subprocess.run(['sh', '-c', 'echo started; sleep 60'])")
    assert client.stdout.readline() == "started\n"
    client.send_signal(sent)
    _, log = client.communicate(timeout=10)  # the program holds these pipes too
    assert ("KeyboardInterrupt" in log) == (sent == signal.SIGINT)


def test_a_crash_is_seen_although_the_workers_fork_lives_on(owner, start):
    client = start("import time\nif not os.fork(): time.sleep(60)\nos._exit(1)")
    client.communicate(timeout=10)
    assert client.returncode == 1


def test_a_steps_own_files_and_exit_handlers_end_as_usual(owner, start, tmp_path):
    code = "import atexit, types\nmodel = sys.modules['model'] = types.ModuleType('model')\n"
    code += "model.log = open(sys.argv[1], 'w'); atexit.register(model.log.write, 'unflushed')"
    assert start(code, tmp_path / "log").wait(60) == 0
    assert (tmp_path / "log").read_text() == "unflushed"


def test_a_step_starts_afresh_if_the_server_dies_before_it_forks(owner, start):
    (server,) = owner.children()
    server.suspend()
    client = start("print(os.getppid())")
    time.sleep(0.3)  # for the client to connect; if it has not, it starts afresh all the same
    server.kill()
    assert client.communicate(timeout=30)[0] == f"{os.getpid()}\n"


def test_workers_find_the_libraries_loaded_and_share_no_random_state(owner, start):
    code = "print('numpy.random' in sys.modules and sys.modules['numpy.random'].random())"
    draws = (start(code).communicate()[0].strip() for _ in range(5000))
    loaded = (draw for draw in draws if draw != "False")
    assert next(loaded) != next(loaded)


@pytest.mark.parametrize("end", ["communicate", "kill"])
def test_the_server_leaves_nothing_and_a_step_starts_without_it(owner, start, end):
    (server,) = owner.children()
    getattr(owner, end)()
    with suppress(psutil.NoSuchProcess):
        deadline = time.monotonic() + 30
        while server.status() != "zombie":
            assert time.monotonic() < deadline
            time.sleep(0.01)
    assert not Path(os.environ[ADDRESS_VARIABLE]).parent.exists()
    assert start("print(os.getppid())").communicate()[0] == f"{os.getpid()}\n"
