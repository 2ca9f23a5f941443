"""Fit the pooled population at each of several resolutions."""

from stochflow.deconvolution.convergence import convergence_tables
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.results import read_pairs
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_object, write_table


def main(step: Step) -> None:
    population, keys = read_object(step.inputs["model"], Strata).overall, step.settings
    schemes = [
        Scheme.of(population.model, keys["family"], elements=elements, cells=cells)
        for elements, cells in keys["resolutions"]
    ]
    pairs = read_pairs(step.inputs["pairs"])
    rows, fits = convergence_tables(pairs, population, schemes, keys["level"])
    write_table(step.outputs["convergence"], rows, family=schemes[0].family)
    write_table(step.outputs["convergence_fits"], fits)


if __name__ == "__main__":
    run(main)
