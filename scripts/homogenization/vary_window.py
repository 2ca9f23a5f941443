"""Solve windows of several sizes, to show how their scatter falls."""

from dataclasses import replace
from functools import partial

import numpy as np

from stochflow.homogenization.methods.windows import compared_sides, compared_windows
from stochflow.homogenization.results import Specimens, read_microstructure, write_specimens
from stochflow.homogenization.solving import solve
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run

TOLERANCE = 1e-3  # far below the scatter, and half the work


def main(step: Step) -> None:
    found = read_microstructure(step.inputs["microstructure"])
    sides = compared_sides(found.shapes)
    chosen = [window for side in sides for window in compared_windows(found.shapes, side)]
    solver = dict(step.settings) | {"tolerance": TOLERANCE}
    specimens = Specimens([], found.stiffnesses[:0])
    if chosen:
        # Blocks take equal numbers of windows, so the sizes are mixed.
        chosen = [chosen[k] for k in np.random.default_rng(0).permutation(len(chosen))]
        specimens = solve(found, chosen, solver, partial(parallel.share, step), as_bound=True)
    if parallel.IS_ROOT:
        details = {"side": np.array([window.shape[0] for window in chosen], dtype=int)}
        write_specimens(step.outputs["scatter"], replace(specimens, details=details))


if __name__ == "__main__":
    run(main)
