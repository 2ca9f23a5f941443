"""Fit the chosen density to all realizations."""

from stochflow.field.methods.chain import describe, estimate_density
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.field.results import read_recipe
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_matrix, read_object, write_object


def main(step: Step) -> None:
    realizations = read_matrix(step.inputs["realizations"])
    reduction = read_object(step.inputs["reduction"], KarhunenLoeve)
    density = estimate_density(realizations, reduction, read_recipe(step.inputs["comparison"]))
    write_object(
        step.outputs["density"], density, findings=describe(density, realizations, reduction)
    )


if __name__ == "__main__":
    run(main)
