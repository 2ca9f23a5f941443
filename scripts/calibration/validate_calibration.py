"""Cross-validate each method."""

from stochflow.calibration.running import Calibration
from stochflow.calibration.validating import cross_validate
from stochflow.runtime.parallel import IS_ROOT
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_columns, write_table


def main(step: Step) -> None:
    table = cross_validate(Calibration(step), read_columns(step.inputs["samples"]))
    if IS_ROOT:
        write_table(step.outputs["validation"], table)


if __name__ == "__main__":
    run(main)
