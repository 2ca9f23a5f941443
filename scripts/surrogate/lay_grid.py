"""Write the grid, for a model that runs elsewhere."""

import csv

from stochflow.runtime.files import atomic
from stochflow.runtime.step import Step, run
from stochflow.surrogate.layout import Layout


def main(step: Step) -> None:
    layout = Layout.of(step.settings)
    with atomic(step.outputs["grid"]) as path, path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(layout.header)
        writer.writerows([*point, *layout.constants.values()] for point in layout.points.tolist())


if __name__ == "__main__":
    run(main)
