"""Write the summary and the report."""

from stochflow.homogenization.findings import gather
from stochflow.homogenization.report import homogenization_report
from stochflow.homogenization.stored import Stored
from stochflow.runtime.report import write_report
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    findings = gather(Stored(step.inputs), step.settings["level"])
    write_report(step, homogenization_report(findings, step.settings))


if __name__ == "__main__":
    run(main)
