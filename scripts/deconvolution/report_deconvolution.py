"""Write the summary and the report."""

import json
from dataclasses import replace

from stochflow.deconvolution.findings import gather
from stochflow.deconvolution.privacy import Wearers
from stochflow.deconvolution.report import deconvolution_report
from stochflow.runtime.report import write_report
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    step = replace(step, settings=json.loads(Wearers().anonymous(json.dumps(step.settings))))
    write_report(step, deconvolution_report(gather(step.inputs), step.settings))


if __name__ == "__main__":
    run(main)
