"""Draw new realizations."""

from pathlib import Path

from stochflow.field.results import read_model
from stochflow.runtime import parallel
from stochflow.runtime.blocks import Blocks
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_matrix


def main(step: Step) -> None:
    field = read_model(step.inputs["model"])
    blocks = Blocks(step.settings["draws"], len(field.points))

    def write(part: Path, block: int) -> None:
        values = field.model.sample(blocks.size, step.rng(block))
        write_matrix(part, field.points, values[: blocks.rows(block)], unit_of=field.units)

    parallel.write_parts(step, step.outputs["samples"], write, blocks.count, regardless=["draws"])


if __name__ == "__main__":
    run(main)
