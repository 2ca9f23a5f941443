"""Compare the densities and orders that the config leaves open, on held-out realizations."""

from functools import partial

from stochflow.field.methods.karhunen_loeve import KarhunenLoeve
from stochflow.field.methods.selection import candidates, compare
from stochflow.field.results import write_comparison
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_matrix, read_object


def main(step: Step) -> None:
    realizations = read_matrix(step.inputs["realizations"])
    reduction = read_object(step.inputs["reduction"], KarhunenLoeve)
    recipes = candidates(realizations.shape, reduction.count, **step.settings)
    comparison = compare(realizations, reduction, recipes, step.rng, partial(parallel.share, step))
    if parallel.IS_ROOT:
        write_comparison(step.outputs["comparison"], comparison)


if __name__ == "__main__":
    run(main)
