"""Sample the posterior, polish the best fit and predict every row."""

from stochflow.calibration.calibrating import calibrate, store
from stochflow.calibration.running import Calibration
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    study = Calibration(step)
    if results := calibrate(study):
        store(study, results)


if __name__ == "__main__":
    run(main)
