"""Estimate the chaos coefficients through the Rosenblatt map."""

from stochflow.field.methods.chain import DENSITIES, expand_density
from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.field.results import read_recipe, write_terms
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_names, read_object, read_units, write_object


def main(step: Step) -> None:
    recipe = read_recipe(step.inputs["comparison"])
    density = read_object(step.inputs["density"], DENSITIES[recipe.density])
    model = expand_density(density, read_object(step.inputs["reduction"], KarhunenLoeve), recipe)
    data = step.inputs["realizations"]
    write_object(step.outputs["model"], model, unit_of=read_units(data), points=read_names(data))
    write_terms(step.outputs["terms"], model)


if __name__ == "__main__":
    run(main)
