"""Draw new matrices."""

from pathlib import Path

import numpy as np

from stochflow.homogenization.results import entry_columns, read_law
from stochflow.runtime import parallel
from stochflow.runtime.blocks import Blocks
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_notes, read_units, write_table


def main(step: Step) -> None:
    law, size = read_law(step.inputs["law"]), read_notes(step.inputs["law"])["size"]
    blocks = Blocks(step.settings["draws"] if law else 0, size**2)
    units = read_units(step.inputs["law"])

    def write(part: Path, block: int) -> None:
        matrices = law.sample(blocks.size, step.rng(block)) if law else np.empty((0, size, size))
        write_table(part, entry_columns(matrices[: blocks.rows(block)]), unit_of=units)

    parallel.write_parts(
        step, step.outputs["samples"], write, max(blocks.count, 1), regardless=["draws"]
    )


if __name__ == "__main__":
    run(main)
