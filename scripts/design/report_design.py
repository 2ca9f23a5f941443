"""Write the summary and the report."""

from stochflow.design.report import design_report
from stochflow.runtime.report import write_report
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    write_report(step, design_report(step.inputs, step.settings))


if __name__ == "__main__":
    run(main)
