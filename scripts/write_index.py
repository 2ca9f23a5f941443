"""Link the reports of all studies from one page."""

from stochflow.runtime.report import write_index
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    write_index(step.outputs["page"])


if __name__ == "__main__":
    run(main)
