"""Validate each method."""

from stochflow.calibration.running import Calibration
from stochflow.calibration.validating import cross_validate, validate_on_fresh_cases
from stochflow.runtime.files import fingerprints
from stochflow.runtime.parallel import IS_ROOT
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_columns, write_table


def main(step: Step) -> None:
    validate = validate_on_fresh_cases if step.settings["test"] else cross_validate
    table = validate(Calibration(step), read_columns(step.inputs["samples"]))
    if IS_ROOT:
        write_table(step.outputs["validation"], table, inputs=fingerprints(step.inputs["test"]))


if __name__ == "__main__":
    run(main)
