"""Draw the figures."""

from stochflow.dynamics.figures import Figures
from stochflow.dynamics.model import Model
from stochflow.dynamics.sketch import sketch
from stochflow.runtime.step import Step, run
from stochflow.runtime.style import save_figures


def main(step: Step) -> None:
    structure = Model.read(step.inputs["model"]).structure
    drawings = Figures(step.inputs, **step.settings).drawings()
    save_figures(step, drawings | {"assembly": lambda: sketch(structure)})


if __name__ == "__main__":
    run(main)
