"""Write the summary and the report."""

from stochflow.dynamics.findings import gather
from stochflow.dynamics.report import dynamics_report
from stochflow.runtime.report import write_report
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    write_report(step, dynamics_report(gather(step.inputs), step.settings))


if __name__ == "__main__":
    run(main)
