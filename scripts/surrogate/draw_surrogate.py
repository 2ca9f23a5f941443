"""Draw the figures."""

from stochflow.runtime.step import Step, run
from stochflow.runtime.style import save_figures
from stochflow.surrogate.figures import drawings


def main(step: Step) -> None:
    save_figures(step, drawings(step.inputs, step.settings))


if __name__ == "__main__":
    run(main)
