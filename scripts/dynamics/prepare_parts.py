"""Read each part, find its modes, and check that the nominal assembly can be solved."""

from stochflow.dynamics.model import Model
from stochflow.dynamics.settings import Structure
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    model = Model.prepare(Structure.model_validate(step.settings))
    model.assembly().nominal()
    model.write(step.outputs["model"])


if __name__ == "__main__":
    run(main)
