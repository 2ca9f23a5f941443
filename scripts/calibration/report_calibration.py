"""Write the summary and the report."""

from stochflow.calibration.findings import gather
from stochflow.calibration.report import calibration_report
from stochflow.runtime.report import write_report
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    write_report(step, calibration_report(gather(step.inputs), step.settings))


if __name__ == "__main__":
    run(main)
