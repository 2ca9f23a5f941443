"""Run the model at the nodes, and at the points that validate the surrogate."""

import numpy as np

from stochflow.runtime.files import fingerprints
from stochflow.runtime.models.outputs import Runs
from stochflow.runtime.models.sharing import Evaluate, lead_runs
from stochflow.runtime.step import Step, run
from stochflow.surrogate.layout import Layout, within_limit
from stochflow.surrogate.running import grid_runner


def main(step: Step) -> None:
    layout = Layout.of(step.settings)

    def run_all(evaluate: Evaluate) -> None:
        runs, inputs = (
            evaluate(layout.points),
            fingerprints(step.inputs["user_files"] + step.inputs["data"]),
        )
        layout.write_runs(
            step.outputs["runs"], layout.points, runs, unit_of=step.settings["units"], inputs=inputs
        )
        points = layout.draw(step.settings["validation"], step.rng())
        further = evaluate(points)
        values = (
            further.values if further.names else np.full((len(points), len(runs.names)), np.nan)
        )
        further = Runs(runs.names, values, further.failures)
        layout.write_runs(step.outputs["validation"], points, further, count=len(points))

    runner = grid_runner(step, layout)
    most = max(layout.grid.weights.size, step.settings["validation"])
    lead_runs(step, runner, run_all, digest=lambda _, runs: within_limit(runs, most))


if __name__ == "__main__":
    run(main)
