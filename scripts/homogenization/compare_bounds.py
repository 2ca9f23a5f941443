"""Set each specimen's bulk and shear modulus beside the classical bounds."""

import numpy as np

from stochflow.homogenization.bounding import moduli_table
from stochflow.homogenization.results import read_specimens
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_notes, write_table


def main(step: Step) -> None:
    phases = np.array(read_notes(step.inputs["specimens"])["stiffnesses"])
    write_table(
        step.outputs["moduli"], moduli_table(read_specimens(step.inputs["specimens"]), phases)
    )


if __name__ == "__main__":
    run(main)
