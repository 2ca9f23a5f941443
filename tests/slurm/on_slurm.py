"""These need the cluster that `make test-slurm` starts, so the file's name keeps them out of
`make test`."""

import re
import shutil
import subprocess
from collections import Counter

import pandas as pd
import yaml

PROFILE = "--profile", "slurm", "--slurm-init-seconds-before-status-checks", 4
FIELD = {"data": {"simulate": "lognormal_field", "rows": 200}, "density": "marginals"}
MODELS = """
import os, time

def slow(a):
    time.sleep(2 if os.path.exists("hold") else 0)
    with open("runs.log", "a") as log:
        print(os.environ["SLURM_JOB_ID"], a, file=log)
    return a

def fails_on_one_node(a):
    time.sleep(0.2)
    if os.environ["STOCHFLOW_RANKS"] != "1" and os.environ["SLURMD_NODENAME"] == "n2":
        raise ValueError("no licence on n2")
    return a
"""


def jobs(project):
    """Those of this folder, in order, as SLURM remembers them."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", "--format=%Z|%k|%T|%l|%m|%C"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    names = ["folder", "rule", "state", "limit", "memory", "cores"]
    found = pd.DataFrame([line.split("|") for line in lines], columns=names)
    return found[found["folder"] == str(project.folder)]


def propagate(project, function, **keys):
    (project.folder / "models.py").write_text(MODELS)
    model = {"model": f"models.py:{function}", "vectorized": False, "draws": 60}
    project.configure(kind="propagation", parameters={"a": {"uniform": [0, 1]}}, **model | keys)
    return *PROFILE, "--", "results/study/samples.parquet"


def runs(project):
    lines = (project.folder / "runs.log").read_text().splitlines()
    return [line.split() for line in lines]


def test_the_examples_run_and_short_steps_skip_the_queue(project, root):
    shutil.copy(root / "config" / "config.yaml", project.folder)
    output = project.run(*PROFILE)
    for study in yaml.safe_load((project.folder / "config.yaml").read_text("utf-8"))["studies"]:
        assert project.summary(study)["passed"]
    steps = len(list(project.folder.glob("results/*/logs/*.log")))
    assert set(jobs(project)["state"]) == {"COMPLETED"}, output
    assert len(jobs(project)) < steps / 4
    assert "rule_run_model_wildcards_wall" in set(jobs(project)["rule"])


def test_a_job_that_hits_its_wall_time_continues_within_the_partitions_limit(project):
    flags = propagate(project, "slow", resources={"runtime": 1, "ranks": 1})
    (project.folder / "hold").touch()
    brief = "--default-resources", "slurm_partition=brief"
    job = project.start(*brief, *flags, until=lambda: "TIMEOUT" in set(jobs(project)["state"]))
    (project.folder / "hold").unlink()
    assert job.wait(300) == 0
    tries = jobs(project)[["state", "limit", "memory"]].to_numpy().tolist()
    assert tries == [["TIMEOUT", "1:00", "2000M"], ["COMPLETED", "3:00", "4000M"]]
    assert min(Counter(number for number, _ in runs(project)).values()) >= 10
    assert len({point for _, point in runs(project)}) == 60
    assert len(runs(project)) <= 61  # one may have ended as the job did
    assert project.table("samples").eval("a == value").all()


def test_ranks_on_both_nodes_give_the_tables_of_one_local_rank(project, new_project):
    name, local = "Zoë's lake 2", new_project()
    project.configure(name, **FIELD, draws=30_000, resources={"ranks": 4})
    shutil.copy(project.folder / "config.yaml", local.folder)
    project.run(*PROFILE, "--", f"results/{name}/samples.parquet")
    local.make("samples", cores=1, study=name)
    nodes = re.findall(r"Rank \d of 4 is on (\w+)", project.log("sample_field", name))
    assert Counter(nodes) == {"n1": 2, "n2": 2}
    for table in "comparison", "model", "samples":
        found, wanted = project.table(table, name), local.table(table, name)
        pd.testing.assert_frame_equal(found, wanted, check_exact=True)


def test_plain_srun_is_caught_and_so_is_an_error_on_the_other_node(project):
    flags = "--retries", 0, *propagate(project, "fails_on_one_node", resources={"ranks": 3})
    assert "no licence on n2" in project.run(*flags, succeeds=False).splitlines()[-1]
    project.variables = {"STOCHFLOW_LAUNCHER": "srun"}
    last = project.run(*flags, succeeds=False).splitlines()[-1]
    assert "separate programs in place of 3 MPI ranks" in last
    assert "srun --mpi=pmi2" in last
    assert project.stamps() == {}


def test_the_jobs_of_a_killed_snakemake_are_cancelled_by_the_next(project):
    flags = propagate(project, "slow", resources={"ranks": 1})
    (project.folder / "hold").touch()
    project.start(*flags, until=(project.folder / "runs.log").exists).kill()
    job = project.start(*flags, until=lambda: len(jobs(project)) == 2)
    (project.folder / "hold").unlink()
    assert job.wait(300) == 0
    assert jobs(project)["state"].tolist() == ["CANCELLED", "COMPLETED"]
    assert len(project.table("samples")) == 60


def test_a_name_that_a_shell_would_expand_is_refused(project):
    project.configure("$HOME", **FIELD)
    assert "cannot have $ in its name" in project.run(*PROFILE, succeeds=False)
    assert jobs(project).empty
    assert not list(project.folder.glob(".snakemake/locks/*"))


def test_slurms_refusal_is_shown(project):
    flags = "--default-resources", "slurm_partition=absent", *propagate(project, "slow")
    assert "invalid partition" in project.run("--retries", 0, *flags, succeeds=False)


def test_a_full_disk_is_named_and_the_run_completes_once_there_is_room(project):
    """Here because only these tests may mount a disk."""
    (disk := project.folder / "results").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=5m", "tmpfs", disk], check=True)
    project.configure(**FIELD, draws=100_000)
    target = "--", "results/study/samples.parquet"
    assert re.search("No space left|disk full", project.run(*target, succeeds=False))
    assert "samples.parquet" not in project.stamps()
    subprocess.run(["mount", "-o", "remount,size=500m", disk], check=True)
    project.run(*target)
    assert len(project.table("samples")) == 100_000
    subprocess.run(["umount", disk], check=True)
