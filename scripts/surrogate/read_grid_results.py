"""Read the results of a grid that was run elsewhere."""

from stochflow.errors import InputError
from stochflow.runtime.files import fingerprints
from stochflow.runtime.models.outputs import Runs
from stochflow.runtime.step import Step, run
from stochflow.surrogate.layout import Layout
from stochflow.surrogate.reading import read_runs, user_table


def main(step: Step) -> None:
    if not (paths := step.inputs["results"]):
        raise InputError("there is no surrogate for other studies yet; add a `model`, or `results`")
    layout = Layout.of(step.settings)
    runs, rounding = read_runs(user_table(paths[0], step.settings), layout, step.settings)
    notes = {"inputs": fingerprints(paths), "rounding": rounding}
    layout.write_runs(
        step.outputs["runs"], layout.points, runs, unit_of=step.settings["units"], **notes
    )
    none = Runs(runs.names, runs.values[:0])
    layout.write_runs(step.outputs["validation"], layout.points[:0], none, count=0)


if __name__ == "__main__":
    run(main)
