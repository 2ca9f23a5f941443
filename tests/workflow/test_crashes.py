"""Whatever ends a job, nothing looks finished, and the same command completes the run."""

import json
import re
import shutil
import socket
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

from stochflow.recovery import recover

STUDY = {"data": {"simulate": "lognormal_field", "rows": 200}, "density": "marginals"}
SAMPLES = "--cores", 2, "--", "results/study/samples.parquet"
# Python runs this at its start: with `hold` in the folder, writing a part waits or fails.
HINDRANCE = """
import os, sys, time

if "stochflow.warm.server" in sys.orig_argv and os.path.exists("hold"):
    import pyarrow.parquet as pq

    write = pq.ParquetWriter.write_table

    def hindered(self, table):
        if not sys.argv[0].endswith("sample_field.py"):
            return write(self, table)
        block = int(self.where.name.split("-")[1][:7])
        time.sleep(1.1 if block < 2 else 0)  # only a slow step keeps its blocks
        write(self, table)
        if block >= 6:
            open(f"waiting-{os.getpid()}", "w").close()
            exec(open("hold").read())

    pq.ParquetWriter.write_table = hindered
"""
STEP = """
from stochflow.errors import InputError
from stochflow.runtime import parallel, step, tables

def write(part, block):
    if block == {block}:
        raise {error}
    tables.write_table(part, {{"x": [1.0]}})

step.run(lambda job: parallel.write_parts(job, job.outputs["table"], write, 8))
"""


@pytest.fixture(scope="module")
def finished(new_project):
    project = new_project()
    project.configure(**STUDY, draws=40_000)
    project.run(*SAMPLES)
    return project


@pytest.fixture
def hindered(again, monkeypatch):
    """A finished study whose samples are to be drawn again, beside the report of the old ones."""
    (again.folder / "sitecustomize.py").write_text(HINDRANCE)
    monkeypatch.setenv("PYTHONPATH", str(again.folder))
    for name in "study/report.html", "study/summary.json", "other/report.html":
        (again.folder / "results" / name).parent.mkdir(exist_ok=True)
        (again.folder / "results" / name).write_text("{}")
    again.configure(**STUDY, draws=39_000)
    return again


def start_and_wait(project):
    (project.folder / "hold").write_text("time.sleep(600)")
    job = project.start(*SAMPLES, until=lambda: len(list(project.folder.glob("waiting-*"))) == 2)
    ranks = [int(path.name.partition("-")[2]) for path in project.folder.glob("waiting-*")]
    return job, [psutil.Process(rank) for rank in ranks]


def complete(project, finished):
    left = {path.name for path in (project.folder / "results/study").iterdir()}
    assert not left & {"samples.parquet", "summary.json", "report.html"}
    assert (project.folder / "results/other/report.html").exists()
    (project.folder / "hold").unlink()
    project.run(*SAMPLES)
    assert "6 of 10 blocks were kept" in project.log("sample_field")
    wanted = finished.table("samples")[:39_000]
    pd.testing.assert_frame_equal(project.table("samples"), wanted, check_exact=True)


def test_a_killed_rank(hindered, finished):
    job, ranks = start_and_wait(hindered)
    ranks[1].kill()
    assert job.wait(60) != 0
    assert not psutil.wait_procs(ranks, 10)[1]
    assert "sample_field did not finish" in (hindered.folder / "output.txt").read_text("utf-8")
    complete(hindered, finished)


def test_a_killed_snakemake_whose_job_lives_on(hindered, finished):
    job, ranks = start_and_wait(hindered)
    job.kill()
    job.wait()
    hindered.run("--dry-run", *SAMPLES)
    assert all(rank.is_running() for rank in ranks)
    complete(hindered, finished)
    assert not any(rank.is_running() and rank.status() != "zombie" for rank in ranks)


def test_a_lock_is_kept_unless_its_owner_is_known_to_be_dead(tmp_path):
    state, folder = tmp_path / ".snakemake", Path("results/study")
    (records := state / "stochflow" / "runs").mkdir(parents=True)
    (state / "locks").mkdir()
    for host, is_kept in (None, True), ("elsewhere", True), (socket.gethostname(), False):
        for record in records.iterdir():
            record.unlink()
        if host:
            (records / "old.json").write_text(json.dumps([host, [str(folder)], False]))
        (lock := state / "locks" / "0.output.lock").write_text("results/study/samples.parquet\n")
        recover(state, [folder], may_queue=False)
        assert lock.exists() == is_kept


def test_a_failed_write(hindered, finished):
    (hindered.folder / "hold").write_text(
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))\n"
        "time.sleep(0.5); write(self, table)"
    )
    last = hindered.run(*SAMPLES, succeeds=False).splitlines()[-1]
    assert re.fullmatch(r"Error: study 'study': sample_field failed .*File too large.*", last)
    complete(hindered, finished)


def test_a_launcher_that_starts_separate_programs_is_caught(again):
    (again.folder / "apart").write_text('shift 2; "$@" & "$@"; wait $!')
    shutil.rmtree(again.folder / "results/study/samples.parquet")
    again.variables = {"STOCHFLOW_LAUNCHER": "sh apart"}
    last = again.run(*SAMPLES, succeeds=False).splitlines()[-1]
    assert "separate programs in place of 2 MPI ranks" in last
    assert "set STOCHFLOW_LAUNCHER" in last
    assert "samples.parquet" not in again.stamps()


@pytest.mark.parametrize(
    ("block", "error", "words"),  # the second rank has block 2, and the first block 3
    [
        (2, "InputError('block 2 failed')", "block 2 failed."),
        (3, "KeyError(3)", "fail failed with KeyError(3)"),
        (2, "MemoryError", "fail ran out of memory"),
    ],
)
def test_an_error_on_one_rank_ends_both_with_its_message(project, block, error, words):
    (project.folder / "fail.py").write_text(STEP.format(block=block, error=error))
    job = json.dumps({"study": "s", "name": "fail", "settings": {}, "seed": 1})
    files = json.dumps({"inputs": {}, "outputs": {"table": "table.parquet"}, "cache": "s/.cache"})
    project.variables = {"STOCHFLOW_RANKS": "2"}
    result = project.command("mpiexec", "-n", 2, sys.executable, "fail.py", job, files)
    assert result.returncode != 0
    assert f"Error: study 's': {words}" in result.stdout
    assert not (project.folder / "table.parquet").exists()
