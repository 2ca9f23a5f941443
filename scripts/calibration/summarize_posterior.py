"""Give the parameters their intervals, and the predictions their bands."""

from stochflow.calibration.results import parameter_table, prediction_table
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_columns, read_notes, read_units, write_table


def main(step: Step) -> None:
    samples, curves, level = step.inputs["samples"], step.inputs["curves"], step.settings["level"]
    units = read_units(samples)
    parameters = parameter_table(read_columns(samples), read_notes(samples), level)
    write_table(step.outputs["parameters"], parameters, unit_of=units)
    predictions = prediction_table(read_columns(curves), level)
    write_table(step.outputs["predictions"], predictions, unit_of=units, **read_notes(curves))


if __name__ == "__main__":
    run(main)
