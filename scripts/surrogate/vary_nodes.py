"""Run and fit the model on further grids, to show how the surrogate converges."""

import pyarrow as pa

from stochflow.errors import InputError
from stochflow.runtime import tables
from stochflow.runtime.models.sharing import Evaluate, lead_runs
from stochflow.runtime.step import Step, run
from stochflow.surrogate.fitting import fit_output
from stochflow.surrogate.layout import Layout, within_limit
from stochflow.surrogate.methods.fit import as_surrogate
from stochflow.surrogate.results import fits_table
from stochflow.surrogate.running import grid_runner


def main(step: Step) -> None:
    own = Layout.of(step.settings)
    layouts = [
        Layout.of({**step.settings, "nodes": count})
        for count in sorted({*step.settings["convergence"]})
    ]

    def rows_on(layout: Layout, evaluate: Evaluate) -> list[dict[str, object]]:
        runs = evaluate(layout.points)
        if not runs.names:
            raise InputError(f"every run failed, the first because {runs.failures[0]}")
        outputs = zip(runs.names, runs.values.T, strict=True)
        fits = [fit_output(name, values, layout, step.settings) for name, values in outputs]
        surrogate = as_surrogate(fits, layout.variables, runs.names, layout.box)
        checks = tables.read_matrix(step.inputs["validation"])
        return list(pa.table(fits_table(surrogate, fits, runs.values, checks)).to_pylist())

    def compare(evaluate: Evaluate) -> None:
        found = {own.grid.shape: tables.read_rows(step.inputs["fits"])}
        for layout in (each for each in layouts if each.grid != own.grid):
            try:
                found[layout.grid.shape] = rows_on(layout, evaluate)
            except InputError as error:
                raise InputError(f"`convergence` at {layout.grid.shape[0]}: {error}") from None
        rows = [
            {"nodes": max(shape)} | row for shape in sorted(found, key=max) for row in found[shape]
        ]
        columns = {key: [row[key] for row in rows] for key in rows[0]}
        tables.write_table(step.outputs["convergence"], columns)

    most = layouts[-1].grid.weights.size
    lead_runs(
        step, grid_runner(step, own), compare, digest=lambda _, runs: within_limit(runs, most)
    )


if __name__ == "__main__":
    run(main)
