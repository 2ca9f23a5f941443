"""Couple the parts draw by draw, and gather the response's statistics."""

from functools import partial

from stochflow.dynamics.model import Model
from stochflow.dynamics.results import Sampling
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_table


def main(step: Step) -> None:
    mapper = partial(parallel.share, step, regardless=["draws", "level", "probes", "units"])
    sampling = Sampling(Model.read(step.inputs["model"]), step.settings, step.rng, mapper)
    units = dict.fromkeys(sampling.labels, step.settings["units"])
    units |= {"frequency": "Hz", "phase": "rad"}
    for name, columns in sampling.tables(parallel.IS_ROOT).items():
        write_table(step.outputs[name], columns, unit_of=units)


if __name__ == "__main__":
    run(main)
