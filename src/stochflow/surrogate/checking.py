"""What `stochflow check` says of a surrogate study."""

from collections.abc import Iterator

import numpy as np

from stochflow.numerics.rational import Surrogate
from stochflow.runtime import describing
from stochflow.runtime.describing import describe_table, sides
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.reading.table import Table, read_table
from stochflow.runtime.step import Step
from stochflow.runtime.tables import write_object
from stochflow.runtime.words import counted
from stochflow.surrogate.layout import Layout
from stochflow.surrogate.reading import columns_of, points_within, read_runs
from stochflow.surrogate.settings import SurrogateStudy


def describe(study: SurrogateStudy, step: Step) -> Iterator[str]:
    layout = Layout.of(step.settings)
    box, nothing = layout.box, np.empty(0)
    yield f"grid: {sides(study.shape)} nodes"
    for name, low, high in zip(layout.variables, box.lower, box.upper, strict=True):
        yield f"  {name}: {low:.6g} to {high:.6g}"

    def coordinates(table: Table, use: str = "coordinates") -> dict[str, str]:
        return dict.fromkeys(columns_of(table, layout.variables, study.rename), use)

    if study.model:
        model, data = UserModel(step), {}
        if study.data:
            data = model.data(table := read_table(study.data, study), list(study.parameters))
            yield from describe_table(table, describing.argument_columns(table, data, study.rename))
        runner = model.runner(layout.variables, layout.constants, data)
        yield from describing.describe_model(runner, study.parameters)
    elif study.results:
        runs, _ = read_runs(table := read_table(study.results, study), layout, step.settings)
        layout.write_runs(step.cache / "runs.parquet", layout.points, runs)
        yield from describe_table(table, coordinates(table) | dict.fromkeys(runs.names, "outputs"))
        yield f"  {counted(len(runs.failures), 'node')} without a result"
    else:
        yield "no `model` and no `results`: a run writes grid.csv, for a model that runs elsewhere"
        return

    constants = dict(layout.constants)
    unfitted = Surrogate(layout.variables, [], box, nothing, nothing, nothing, nothing, constants)
    if study.predict:
        points_within(table := read_table(study.predict, study), unfitted, study.rename)
        yield from describe_table(table, coordinates(table, "points to predict at"))
    write_object(step.outputs["handed_on"], unfitted)
