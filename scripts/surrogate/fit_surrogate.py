"""Fit each output."""

from stochflow.errors import InputError
from stochflow.runtime import parallel, tables
from stochflow.runtime.step import Step, run
from stochflow.surrogate.layout import Layout
from stochflow.surrogate.methods.families import Options
from stochflow.surrogate.methods.fit import Fit, as_surrogate, fit
from stochflow.surrogate.results import candidates_table, fits_table
from stochflow.surrogate.settings import Fitting


def main(step: Step) -> None:
    layout = Layout.of(step.settings)
    options = Options(**{key: step.settings[key] for key in Fitting.model_fields})
    names = tables.read_names(step.inputs["runs"])[len(layout.variables) :]
    values = tables.read_matrix(step.inputs["runs"])[:, len(layout.variables) :]

    def fit_output(k: int) -> Fit:
        try:
            return fit(values[:, k].reshape(layout.grid.shape), options, layout.cdfs)
        except InputError as error:
            raise InputError(f"output '{names[k]}': {error}") from None

    fits = list(parallel.share(step, fit_output, len(names)))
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
