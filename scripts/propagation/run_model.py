"""Run the model on every draw."""

from stochflow.propagation.campaign import Campaign
from stochflow.propagation.running import run_all, write_results
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    campaign = Campaign(step)
    write_results(campaign, run_all(campaign), step.outputs["samples"], step.outputs["failures"])


if __name__ == "__main__":
    run(main)
