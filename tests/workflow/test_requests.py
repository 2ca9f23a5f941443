"""What jobs would ask a scheduler for. tests/slurm submits them to a real one."""

import os
import re

import yaml
from hypothesis import given
from hypothesis import strategies as st

from stochflow import cluster
from stochflow.runtime.costs import Cost
from stochflow.runtime.settings import Resources

PARTITIONS = "big\t0/960/0/960\t20\tinfinite\t64000\nusual*\t8/40/0/48\t2\t1-00:00:00\t64000+"
COSTS = st.builds(Cost, st.floats(0, 1e8), st.floats(0, 1e5), st.floats(0, 1e4), st.integers(1, 4))
LIMITS = st.builds(
    lambda nodes, cores, minutes, mb: cluster.Limits(nodes * cores, nodes, minutes, mb),
    *map(st.integers, (1, 4, 1, 1000), (100, 128, 10_000, 10**6)),
)


@given(COSTS, LIMITS, st.integers(1, 4))
def test_no_try_asks_for_more_than_the_partition_has(cost, limits, attempt):
    ranks = cluster.ranks_in_queue(cost, Resources(), limits)
    job = cluster.request(cost, Resources(), limits, ranks, attempt)
    assert 1 <= job.ranks * job.cores <= limits.cores
    assert 1 <= job.minutes <= limits.minutes
    assert 1 <= job.mb_per_core * job.cores * job.ranks <= limits.mb * limits.nodes


def test_a_retry_asks_for_more_than_the_wish():
    wishes = Resources(mem_mb=3000, runtime=7)
    tries = [cluster.request(Cost(cores=2), wishes, cluster.Limits(), 5, k) for k in (1, 2, 3)]
    assert [(job.mb_per_core, job.minutes) for job in tries] == [(1500, 7), (3000, 28), (6000, 112)]


def test_requests_follow_the_input_and_the_wishes(project):
    simulated = {"kind": "field", "data": {"simulate": "lognormal_field"}}
    studies = {
        "few": simulated,
        "many": simulated | {"draws": 10**9},
        "told": simulated | {"resources": {"ranks": 3, "mem_mb": 1234, "runtime": 7}},
    }
    (project.folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}))
    (sinfo := project.folder / "sinfo").write_text(f"#!/bin/sh\nprintf '{PARTITIONS}'")
    sinfo.chmod(0o755)
    project.variables = {"PATH": f"{project.folder}:{os.environ['PATH']}"}
    plan = project.run("--profile", "slurm", "--dry-run", "--until", "sample_field")
    jobs = re.findall(r"rule sample_field:.*?field=(\w+).*?resources: (.*?)\n", plan, re.DOTALL)
    asked = {study: dict(re.findall(r"(\w+)=(\d+)\b", text)) for study, text in jobs}
    assert (asked["few"]["tasks"], asked["many"]["tasks"]) == ("1", "48")
    assert [asked["told"][key] for key in ("tasks", "mem_mb", "runtime")] == ["3", "3702", "7"]
