"""What `stochflow check` says of a propagation study."""

from collections.abc import Iterator
from dataclasses import replace

from stochflow.errors import listed
from stochflow.propagation.campaign import Campaign, draws_from
from stochflow.propagation.settings import PropagationStudy, Runs
from stochflow.runtime import describing, tables
from stochflow.runtime.blocks import check_table_size
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.step import Step
from stochflow.runtime.words import counted


def describe(study: PropagationStudy, step: Step) -> Iterator[str]:
    step, draws = describing.keys_of(step, Runs), study.own_draws
    if study.inputs:
        if not (source := step.inputs["inputs"]).exists():
            if study.data:
                yield from describing.describe_table(read_table(study.data, study), {})
            solver = UserModel(step).solver
            yield f"model: {solver.label}, of {', '.join(solver.arguments)}"
            yield f"not checked: their values, as only a run names the outputs of '{study.inputs}'"
            return
        names, samples = tables.read_names(source), tables.read_notes(source)["draws"]
        check_table_size(draws := draws_from(study, samples), len(names))
        yield f"inputs: {counted(len(names), 'column')} of '{study.inputs}', {listed(names, 4)}"
        step = replace(
            step, settings=dict(step.settings) | {"draws": None}
        )  # the stand-in is short
    campaign = Campaign(step)
    if study.data:
        table = read_table(study.data, study)
        uses = describing.argument_columns(table, campaign.data, study.rename)
        yield from describing.describe_table(table, uses)
    others = f"the samples of '{study.inputs}'"
    yield from describing.describe_model(campaign.runner, study.parameters, others)
    yield f"{counted(draws, 'run')}; sampling: {study.sampling}"
