"""Find each specimen's stiffness under uniform traction and under uniform strain."""

from functools import partial

from stochflow.homogenization.results import read_microstructure, write_specimens
from stochflow.homogenization.solving import cut, solve
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    found, solver = read_microstructure(step.inputs["microstructure"]), dict(step.settings)
    chosen = cut(found, solver.pop("window"), solver["refine"])
    mapper = partial(parallel.share, step)
    for boundary, path in step.outputs.items():
        specimens = solve(found, chosen, solver | {"boundary": boundary}, mapper, as_bound=True)
        if parallel.IS_ROOT:
            write_specimens(path, specimens)


if __name__ == "__main__":
    run(main)
