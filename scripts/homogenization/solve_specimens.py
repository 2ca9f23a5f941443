"""Find each specimen's apparent stiffness."""

from functools import partial
from math import prod

from stochflow.homogenization.results import read_microstructure, write_specimens
from stochflow.homogenization.solving import cut, solve
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_notes


def main(step: Step) -> None:
    found, solver = read_microstructure(step.inputs["microstructure"]), dict(step.settings)
    chosen = cut(found, solver.pop("window"), solver["refine"])
    specimens = solve(found, chosen, solver, partial(parallel.share, step))
    if parallel.IS_ROOT:
        pixels = sum(prod(window.shape) for window in chosen)
        write_specimens(
            step.outputs["solved"],
            specimens,
            **read_notes(step.inputs["microstructure"]),
            side=(pixels / len(chosen)) ** (1 / found.images[0].ndim),
            unused=1 - pixels / sum(image.size for image in found.images),
        )


if __name__ == "__main__":
    run(main)
