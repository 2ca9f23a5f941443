"""Fit each output."""

from stochflow.runtime import parallel, tables
from stochflow.runtime.step import Step, run
from stochflow.surrogate.fitting import fit_output
from stochflow.surrogate.layout import Layout
from stochflow.surrogate.methods.fit import Fit, as_surrogate
from stochflow.surrogate.results import candidates_table, fits_table


def main(step: Step) -> None:
    layout = Layout.of(step.settings)
    names = tables.read_names(step.inputs["runs"])[len(layout.variables) :]
    values = tables.read_matrix(step.inputs["runs"])[:, len(layout.variables) :]

    def fit_one(k: int) -> Fit:
        return fit_output(names[k], values[:, k], layout, step.settings)

    fits = list(parallel.share(step, fit_one, len(names)))
    if parallel.IS_ROOT:
        surrogate = as_surrogate(fits, layout.variables, names, layout.box, layout.constants)
        checks = tables.read_matrix(step.inputs["validation"])
        tables.write_object(
            step.outputs["model"], surrogate, unit_of=tables.read_units(step.inputs["runs"])
        )
        tables.write_table(step.outputs["candidates"], candidates_table(names, fits))
        tables.write_table(step.outputs["fits"], fits_table(surrogate, fits, values, checks))


if __name__ == "__main__":
    run(main)
