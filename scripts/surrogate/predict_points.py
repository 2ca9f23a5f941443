"""Evaluate the surrogate at the user's points."""

from stochflow.numerics.arrays import in_passes
from stochflow.numerics.rational import Surrogate
from stochflow.runtime.files import fingerprints
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_object, read_units, write_batches
from stochflow.surrogate.reading import points_within, user_table

VALUES_PER_BATCH = 4_000_000


def main(step: Step) -> None:
    surrogate = read_object(step.inputs["model"], Surrogate)
    table = user_table(step.inputs["points"][0], step.settings)
    points = points_within(table, surrogate, step.settings["rename"])
    names = [*surrogate.variables, *surrogate.outputs]
    batches = (
        dict(zip(names, [*part.T, *surrogate(part).T], strict=True))
        for part in in_passes(points, len(names), VALUES_PER_BATCH)
    )
    notes = {"points": len(points), "inputs": fingerprints(step.inputs["points"])}
    write_batches(step.outputs["predictions"], batches, read_units(step.inputs["model"]), **notes)


if __name__ == "__main__":
    run(main)
