"""Set our values beside the published ones."""

from stochflow.papers.comparison import write_comparison
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    write_comparison(step.inputs["ours"], **step.outputs)


if __name__ == "__main__":
    run(main)
