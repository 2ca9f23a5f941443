"""Simulate the training episodes and the signals."""

from stochflow.deconvolution.example import simulated_table
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_table


def main(step: Step) -> None:
    for block, name in enumerate(["training", "signals"]):
        columns = simulated_table(
            step.settings["simulate"][name], step.rng(block), name == "training"
        )
        write_table(step.outputs[f"simulated_{name}"], columns)


if __name__ == "__main__":
    run(main)
