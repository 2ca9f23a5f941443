"""What jobs would ask a scheduler for. tests/slurm submits them to a real one."""

import os
import re

import yaml
from hypothesis import given
from hypothesis import strategies as st

from stochflow import cluster
from stochflow.runtime.costs import Cost
from stochflow.runtime.settings import Resources

NODES = [("big", "idle"), ("usual*", "mix"), ("usual*", "alloc"), ("usual*", "drain")]
SINFO = "".join(f"{name}\t{state}\t24\t64000\t1-00:00:00\n" for name, state in NODES)
COSTS = st.builds(Cost, st.floats(0, 1e8), st.floats(0, 1e5), st.floats(0, 1e4), st.integers(1, 16))
NODE = st.builds(cluster.Node, st.integers(16, 128), st.integers(1000, 10**6))
LIMITS = st.builds(cluster.Limits, st.lists(NODE, min_size=1, max_size=5), st.integers(1, 10_000))


@given(COSTS, LIMITS, st.integers(1, 4))
def test_every_try_can_be_placed_in_the_partition(cost, limits, attempt):
    job, placed = cluster.request(cost, Resources(), limits, attempt), 0
    for node in limits.nodes:
        cores, mb = node.cores, node.mb
        while (cores := cores - job.cores) >= 0 and (mb := mb - job.cores * job.mb_per_core) >= 0:
            placed += 1
    assert 1 <= job.ranks <= placed
    assert 1 <= job.minutes <= limits.minutes


def test_a_retry_asks_for_more_on_the_ranks_that_then_fit():
    cost, limits = Cost(blocks=99, cores=2), cluster.Limits([cluster.Node(64, 25_000)])
    wishes = Resources(ranks=5, mem_mb=3000, runtime=7)
    tries = [cluster.request(cost, wishes, limits, attempt) for attempt in (1, 2, 3)]
    found = [(job.ranks, job.mb_per_core, job.minutes) for job in tries]
    assert found == [(5, 1500, 7), (4, 3000, 28), (2, 6000, 112)]


def test_requests_follow_the_input_and_the_wishes(project):
    simulated = {"kind": "field", "data": {"simulate": "lognormal_field"}}
    studies = {
        "few": simulated,
        "many": simulated | {"draws": 10**9},
        "told": simulated | {"resources": {"ranks": 3, "mem_mb": 1234, "runtime": 7}},
    }
    (project.folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}))
    for program, answer in {"sinfo": SINFO, "squeue": ""}.items():  # the plugin looks for both
        (project.folder / program).write_text(f"#!/bin/sh\nprintf '{answer}'")
        (project.folder / program).chmod(0o755)
    project.variables = {"PATH": f"{project.folder}:{os.environ['PATH']}"}
    plan = project.run("--profile", "slurm", "--dry-run", "--until", "sample_field")
    jobs = re.findall(r"rule sample_field:.*?field=(\w+).*?resources: (.*?)\n", plan, re.DOTALL)
    asked = {study: dict(re.findall(r"(\w+)=(\d+)\b", text)) for study, text in jobs}
    assert (asked["few"]["tasks"], asked["many"]["tasks"]) == ("1", "48")
    assert [asked["told"][key] for key in ("tasks", "mem_mb", "runtime")] == ["3", "3702", "7"]
