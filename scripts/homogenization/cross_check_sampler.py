"""Draw from the Kummer-beta law by the thesis' slice sampler too."""

import numpy as np

from stochflow.homogenization.methods.cross_check import slice_sample
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.homogenization.methods.laws import Bounded
from stochflow.homogenization.results import entry_columns, read_law
from stochflow.numerics.arrays import Array
from stochflow.runtime import parallel
from stochflow.runtime.blocks import Blocks
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_notes, write_table


def main(step: Step) -> None:
    law, size = read_law(step.inputs["law"]), read_notes(step.inputs["law"])["size"]
    blocks = Blocks(step.settings["slice_draws"], size**2)

    def chains(block: int) -> Array:
        if isinstance(law, Bounded) and isinstance(law.unit, KummerBeta):
            return law.bounds.from_unit(slice_sample(law.unit, blocks.rows(block), step.rng(block)))
        return np.empty((0, size, size))

    matrices = np.vstack(list(parallel.share(step, chains, blocks.count)))
    if parallel.IS_ROOT:
        write_table(step.outputs["slice_samples"], entry_columns(matrices))


if __name__ == "__main__":
    run(main)
