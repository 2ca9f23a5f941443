"""Write the summary and the report."""

from stochflow.runtime.report import write_report
from stochflow.runtime.step import Step, run
from stochflow.surrogate.findings import gather
from stochflow.surrogate.report import surrogate_report


def main(step: Step) -> None:
    write_report(step, surrogate_report(gather(step.inputs, step.settings), step.settings))


if __name__ == "__main__":
    run(main)
