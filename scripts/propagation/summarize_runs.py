"""Work out each output's statistics and their errors."""

from stochflow.propagation.summary import Summary
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    summary = Summary(step.inputs, step.settings)
    for tallies in parallel.share(step, summary.tally, summary.pieces):
        summary.add(tallies)
    if parallel.IS_ROOT:
        summary.write(step.outputs)


if __name__ == "__main__":
    run(main)
