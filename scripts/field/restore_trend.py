"""Put each sample back on the trend of a measured realization, chosen at random."""

from pathlib import Path

from stochflow.field.methods.segments import with_trend
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import (
    parts,
    read_matrix,
    read_names,
    read_notes,
    read_units,
    write_matrix,
)


def main(step: Step) -> None:
    table, samples = step.inputs["trends"], parts(step.inputs["samples"])
    trends, names, notes = read_matrix(table), read_names(table), read_notes(table)
    units = read_units(table)

    def write(part: Path, block: int) -> None:
        values = read_matrix(samples[block])
        chosen = trends[step.rng(block).integers(len(trends), size=len(values))]
        write_matrix(part, names, with_trend(chosen, values, notes["normalized"]), unit_of=units)

    parallel.write_parts(step, step.outputs["restored"], write, len(samples))


if __name__ == "__main__":
    run(main)
