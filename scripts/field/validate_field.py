"""Measure how far the samples are from the data."""

from stochflow.field.methods.validation import validate
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_matrix, write_rows

MOST_DRAWS = 100_000
MOST_VALUES = 20_000_000


def main(step: Step) -> None:
    data = read_matrix(step.inputs["realizations"])
    samples = read_matrix(step.inputs["samples"], min(MOST_DRAWS, MOST_VALUES // data.shape[1]))
    findings = vars(validate(data, samples, step.rng())).copy()
    write_rows(step.outputs["validation"], findings.pop("errors"), **findings)


if __name__ == "__main__":
    run(main)
