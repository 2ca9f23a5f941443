"""Read a table of matrices, or identify them from one of stress-strain pairs."""

from stochflow.homogenization.measurements import read_matrices, read_pairs
from stochflow.homogenization.results import write_specimens
from stochflow.homogenization.settings import Measurements
from stochflow.runtime.files import fingerprints
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    settings, [path] = Measurements(**step.settings), step.inputs["table"]
    table = read_table(path, settings)
    specimens = read_pairs(table, settings) if settings.pairs else read_matrices(table)
    write_specimens(step.outputs["measured"], specimens, inputs=fingerprints([path]))


if __name__ == "__main__":
    run(main)
