"""Find the Karhunen-Loève modes."""

from stochflow.field.methods.karhunen_loeve import karhunen_loeve
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_matrix, write_object


def main(step: Step) -> None:
    realizations = read_matrix(step.inputs["realizations"])
    write_object(step.outputs["reduction"], karhunen_loeve(realizations, **step.settings))


if __name__ == "__main__":
    run(main)
