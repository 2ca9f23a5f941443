"""Run the model at the nodes, and at the points that validate the surrogate."""

import numpy as np

from stochflow.runtime.files import fingerprints
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.models.outputs import Runs
from stochflow.runtime.models.sharing import Evaluate, lead_runs
from stochflow.runtime.step import Step, run
from stochflow.surrogate.layout import Layout, within_limit


def main(step: Step) -> None:
    layout, model, data = Layout.of(step.settings), UserModel(step), {}
    for path in step.inputs["data"]:
        from stochflow.surrogate.reading import user_table  # imports pandas, which is slow

        data = model.data(user_table(path, step.settings), list(step.settings["parameters"]))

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

    runner = model.runner(layout.variables, layout.constants, data)
    most = max(layout.grid.weights.size, step.settings["validation"])
    lead_runs(step, runner, run_all, digest=lambda _, runs: within_limit(runs, most))


if __name__ == "__main__":
    run(main)
