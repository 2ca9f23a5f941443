"""Reach the maximum-entropy chaos by the thesis' own routes, and compare."""

from functools import partial

from stochflow.field.methods.cross_checks import cross_check
from stochflow.field.methods.routes import take_routes
from stochflow.field.results import read_fit
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_object, write_rows


def main(step: Step) -> None:
    fit, mapper = read_fit(step.inputs), partial(parallel.share, step, regardless=["chains"])
    routes = take_routes(fit, step.rng, step.settings["chains"], mapper)
    if parallel.IS_ROOT:
        write_object(step.outputs["routes"], routes)
        write_rows(step.outputs["cross_checks"], cross_check(fit, routes))


if __name__ == "__main__":
    run(main)
