"""Simulate an example's measurements."""

from stochflow.field.example import simulated_columns
from stochflow.field.settings import Simulation
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_table


def main(step: Step) -> None:
    simulation = Simulation(**step.settings["data"])
    write_table(step.outputs["table"], simulated_columns(simulation, step.rng()), simulated=True)


if __name__ == "__main__":
    run(main)
