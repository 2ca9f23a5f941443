"""Reach the maximum-entropy chaos by the thesis' own routes, and compare."""

from stochflow.field.methods.cross_checks import cross_check
from stochflow.field.results import read_fit
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_rows


def main(step: Step) -> None:
    write_rows(step.outputs["cross_checks"], cross_check(read_fit(step.inputs), step.rng()))


if __name__ == "__main__":
    run(main)
