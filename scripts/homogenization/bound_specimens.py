"""Find the bounds, and make sure that every specimen lies within them."""

import numpy as np

from stochflow.homogenization.bounding import huet_bounds, refuse_outside
from stochflow.homogenization.materials import given_bounds
from stochflow.homogenization.methods.classical import reuss_voigt
from stochflow.homogenization.results import (
    Specimens,
    read_specimens,
    write_bounds,
    write_specimens,
)
from stochflow.homogenization.settings import Bounding
from stochflow.numerics.symmetric import entry_names
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_notes


def main(step: Step) -> None:
    keys = dict(step.settings)
    unit, settings, effective = keys.pop("units"), Bounding(**keys), None
    if source := step.inputs.get("solved", step.inputs.get("measured")):
        specimens, notes = read_specimens(source), read_notes(source)
        bounds = given_bounds(settings, size := specimens.matrices.shape[-1])
    else:
        bounds = given_bounds(settings, settings.given_size)
        size = len(bounds.upper) if bounds else settings.given_size or 0
        specimens, notes = Specimens([], np.empty((0, size, size))), {"inputs": {}}
    phases = np.array(notes.get("stiffnesses", []))
    if "subc" in step.inputs:
        sides = (read_specimens(step.inputs[side]).matrices for side in ("subc", "kubc"))
        bounds, effective = huet_bounds(specimens, *sides)
    elif phases.size:
        bounds = bounds or reuss_voigt(specimens.fractions, phases)
    if bounds:
        refuse_outside(specimens, bounds)
    units = dict.fromkeys(entry_names(size), unit)
    write_specimens(step.outputs["specimens"], specimens, unit_of=units, **notes)
    write_bounds(step.outputs["bounds"], bounds, size, unit_of=units, effective=effective)


if __name__ == "__main__":
    run(main)
