"""Simulate an example's measurements."""

from stochflow.field.example import write_simulated
from stochflow.field.settings import Simulation
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    write_simulated(step.outputs["table"], Simulation(**step.settings["data"]), step)


if __name__ == "__main__":
    run(main)
