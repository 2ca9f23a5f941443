"""Draw the figures."""

from stochflow.homogenization.figures import HomogenizationFigures
from stochflow.homogenization.stored import Stored
from stochflow.runtime.step import Step, run
from stochflow.runtime.style import save_figures


def main(step: Step) -> None:
    figures = HomogenizationFigures(Stored(step.inputs), step.settings)
    save_figures(step, figures.drawings())


if __name__ == "__main__":
    run(main)
