"""Make one figure or table of a published work from its studies' stored results."""

from stochflow.papers.catalogue import recipes
from stochflow.papers.exhibit import make
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    make(recipes()[step.study], [path.parent for path in step.inputs["studies"]], step.outputs)


if __name__ == "__main__":
    run(main)
