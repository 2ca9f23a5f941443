"""Fit a sparse chaos to the first runs, and give its Sobol indices."""

from functools import partial

import numpy as np

from stochflow.numerics.distributions import Independent
from stochflow.propagation.methods.sparse_chaos import fit_chaos
from stochflow.propagation.results import Expansion, first_finished, read_runs
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_object, write_table

MOST_RUNS, MOST_VALUES = 6000, 20_000_000


def main(step: Step) -> None:
    notes, failed = read_runs(step.inputs["failures"])
    laws, outputs = Independent.of(step.settings["parameters"]), notes["outputs"]
    rows = first_finished(
        step.inputs["samples"], min(MOST_RUNS, MOST_VALUES // len(outputs)), failed
    )
    points, values = np.split(rows, [len(laws.names)], axis=1)
    chaos = fit_chaos(
        list(laws.marginals.values()), points, values, mapper=partial(parallel.share, step)
    )
    if parallel.IS_ROOT:
        expansion = Expansion(
            laws.names, outputs, chaos.with_failures(len(failed) / notes["draws"])
        )
        write_object(step.outputs["chaos"], expansion)
        write_table(step.outputs["sensitivity"], expansion.sensitivity())


if __name__ == "__main__":
    run(main)
