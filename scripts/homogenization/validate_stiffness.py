"""Set the samples' moments beside the specimens', and count the samples outside the bounds."""

from functools import reduce
from operator import add

import numpy as np

from stochflow.homogenization.methods.summaries import Sums, specimen_moments
from stochflow.homogenization.results import read_bounds, read_matrices, read_specimens
from stochflow.numerics.symmetric import entry_names, pack
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import parts, read_units, write_table


def main(step: Step) -> None:
    specimens = read_specimens(step.inputs["specimens"]).matrices
    bounds, files = read_bounds(step.inputs["bounds"]), parts(step.inputs["samples"])
    origin = pack(read_matrices(files[0], 1)).sum(axis=0)

    def sums(part: int) -> Sums:
        return Sums.of(read_matrices(files[part]), origin, bounds)

    total = reduce(add, parallel.share(step, sums, len(files)))
    if parallel.IS_ROOT:
        columns = {"entry": np.array(entry_names(specimens.shape[-1]))}
        columns |= specimen_moments(pack(specimens), step.settings["level"])
        columns |= {"sample_mean": total.mean, "sample_std": total.std}
        write_table(
            step.outputs["moments"],
            columns,
            unit_of=read_units(files[0]),
            draws=total.count,
            outside=total.outside,
        )


if __name__ == "__main__":
    run(main)
