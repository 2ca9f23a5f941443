"""Draw the figures."""

from stochflow.propagation.figures import Figures
from stochflow.runtime.step import Step, run
from stochflow.runtime.style import save_figures


def main(step: Step) -> None:
    save_figures(step, Figures(step.inputs, step.settings["level"]).drawings())


if __name__ == "__main__":
    run(main)
