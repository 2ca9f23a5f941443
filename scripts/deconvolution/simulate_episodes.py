"""Simulate the training episodes and the signals."""

from stochflow.deconvolution.example import simulated_tables
from stochflow.deconvolution.settings import Simulation
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_table


def main(step: Step) -> None:
    simulation = Simulation(**step.settings["simulate"])
    training, signals = simulated_tables(simulation, step.settings["model"], step.rng)
    write_table(step.outputs["simulated_training"], training)
    write_table(step.outputs["simulated_signals"], signals)


if __name__ == "__main__":
    run(main)
