"""Give the coefficients and the moments at every point their intervals."""

from functools import partial

from stochflow.field.methods.bootstrap import Bootstrap
from stochflow.field.methods.fisher import fisher_intervals
from stochflow.field.results import read_fit, read_model, write_intervals
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    fit, level = read_fit(step.inputs), step.settings["level"]
    if step.settings["intervals"] == "fisher":
        intervals = fisher_intervals(fit, level)
    else:
        mapper = partial(parallel.share, step)
        intervals = Bootstrap(fit, step.rng).intervals(level, step.settings["replicates"], mapper)
    if parallel.IS_ROOT:
        write_intervals(step.outputs, read_model(step.inputs["model"]), intervals, **step.settings)


if __name__ == "__main__":
    run(main)
