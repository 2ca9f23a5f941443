"""Tabulate the population's parameters and its kernel."""

from stochflow.deconvolution.descriptions import kernel_table, population_table, sensor_table
from stochflow.deconvolution.methods.pooled_strata import PooledStrata
from stochflow.deconvolution.methods.population import Strata
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_object, write_table


def main(step: Step) -> None:
    strata, level = read_object(step.inputs["model"], Strata), step.settings["level"]
    pooled = read_object(step.inputs["pooled"], PooledStrata) if "pooled" in step.inputs else None
    write_table(step.outputs["population"], population_table(strata, level))
    write_table(step.outputs["kernel"], kernel_table(strata, pooled, level, step.rng()))
    write_table(step.outputs["sensors"], sensor_table(strata, pooled, step.rng(1)))


if __name__ == "__main__":
    run(main)
