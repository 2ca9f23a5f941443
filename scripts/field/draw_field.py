"""Draw the figures."""

from stochflow.field.figures import FieldFigures
from stochflow.runtime.step import Step, run
from stochflow.runtime.style import save_figures


def main(step: Step) -> None:
    simulated = isinstance(step.settings["data"], dict)
    figures = FieldFigures(step.inputs, simulated)
    save_figures(step, figures.drawings())


if __name__ == "__main__":
    run(main)
