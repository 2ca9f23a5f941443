"""What `stochflow check` says of a design study."""

from collections.abc import Iterator
from math import comb

from stochflow.design.choosing import Chooser
from stochflow.design.settings import Choosing, DesignStudy
from stochflow.runtime import describing
from stochflow.runtime.describing import span
from stochflow.runtime.step import Step
from stochflow.runtime.words import counted


def describe(study: DesignStudy, step: Step) -> Iterator[str]:
    chooser = Chooser(describing.keys_of(step, Choosing))
    candidates = chooser.tables["model"]
    uses: dict[str, dict[str, str]] = {str(table.path): {} for table in chooser.tables.values()}
    own = uses[str(candidates.path)]
    if study.correlation and study.correlation.length:
        own |= dict.fromkeys(map(candidates.name, study.correlation.along or []), "places")
    if isinstance(study.noise, str):
        own[candidates.name(study.noise)] = "noise"
    for key, table in chooser.tables.items():
        data = chooser.models[key].runner.data
        uses[str(table.path)] |= describing.argument_columns(table, data, study.rename)
    for path, table in {str(table.path): table for table in chooser.tables.values()}.items():
        yield from describing.describe_table(table, uses[path])
    for key, model in chooser.models.items():
        source = f"the posterior of '{study.prior}'"
        yield from describing.describe_model(model.runner, study.parameters, source, key)
    yield f"noise: {span(chooser.noise.std) if isinstance(study.noise, str) else study.noise}"
    among = f"among {counted(len(candidates), 'candidate')}"
    if isinstance(chooser.sensors, int):
        count = comb(len(candidates), chooser.sensors)
        ways = counted(count, "way") if count < 10**12 else "over 10¹² ways"
        yield f"chooses {counted(chooser.sensors, 'sensor')} {among} ({ways})"
    else:
        yield f"ranks {counted(len(chooser.sensors), 'design')} {among}"
