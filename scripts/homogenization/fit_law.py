"""Fit the law to the specimens, or build the one that the config gives."""

from functools import partial

from stochflow.homogenization.given_law import given_law
from stochflow.homogenization.methods.fitting import assess, compare_laws, fit_law, varying_entries
from stochflow.homogenization.results import (
    read_bounds,
    read_specimens,
    write_comparison,
    write_law,
)
from stochflow.homogenization.settings import LawChoice
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_units


def main(step: Step) -> None:
    settings, rng = LawChoice(**step.settings), step.rng()
    specimens = read_specimens(step.inputs["specimens"]).matrices
    bounds, law, candidates = read_bounds(step.inputs["bounds"]), None, []
    if settings.given:
        law = given_law(settings.given, bounds, rng)
        law.sample(1, rng)  # one that cannot be drawn from must not replace an earlier one
    elif varying_entries(specimens).any():
        if settings.law != "auto":
            fitted = fit_law(settings.law, specimens, bounds, rng)
            candidates = [assess(settings.law, fitted, specimens, rng)]
        elif bounds:
            candidates = compare_laws(specimens, bounds, step.rng, partial(parallel.share, step))
        law = candidates[0].law
    if parallel.IS_ROOT:
        write_law(
            step.outputs["law"], law, specimens.shape[-1], read_units(step.inputs["specimens"])
        )
        write_comparison(step.outputs["comparison"], candidates)


if __name__ == "__main__":
    run(main)
