"""What `stochflow check` says of a dynamics study."""

from collections.abc import Iterator

from stochflow.dynamics.measured import Measurement
from stochflow.dynamics.model import Model
from stochflow.dynamics.part_settings import Matrix, Substructure
from stochflow.dynamics.preparation import Reduced
from stochflow.dynamics.settings import DynamicsStudy
from stochflow.errors import listed
from stochflow.runtime.describing import law, sides, span
from stochflow.runtime.step import Step
from stochflow.runtime.words import counted


def describe(study: DynamicsStudy, step: Step) -> Iterator[str]:
    model = Model.prepare(study)
    for (name, part), found in zip(study.substructures.items(), model.prepared, strict=True):
        first, *others = _describe_part(part, found)
        yield f"part '{name}': {first}"
        yield from (f"  {line}" for line in others)
    model.assembly().nominal()
    yield f"{counted(len(study.joints), 'joint')}, {counted(len(study.loads), 'load')}"
    yield "outputs: " + listed((each.label for each in study.outputs), quote="'")
    yield f"frequencies: {len(model.frequencies):,}, from {span(model.frequencies)} Hz"
    yield f"draws: {study.draws:,}"


def _describe_part(part: Substructure, found: Reduced | Measurement) -> Iterator[str]:
    if isinstance(found, Measurement):
        yield f"{sides(found.real.shape[1:])} measured FRFs, from {listed(part.files, 4)}"
        dispersions = {"frf": found.dispersion}
    else:
        if part.member:
            shape, ends = "beam" if part.beam else "rod", "-".join(part.member.ends)
            yield f"a {ends} {shape} of {counted(found.elements, 'element')}, {found.size:,} dof"
        else:
            yield f"matrices of {sides([found.size] * 2)}, {len(set(part.fixed or [])):,} dof fixed"
        for key, matrix in part:
            if isinstance(matrix, Matrix) and matrix.file:
                yield f"{key}: {listed(matrix.file, 4)}"
        yield f"modes kept: {len(found.modal.frequencies):,}"
        dispersions = found.estimated | part.dispersion.model_dump(
            exclude={"passive"}, exclude_none=True
        )
    if part.properties:
        yield ", ".join(
            f"{part.as_written(key)} = {law(value)}" for key, value in part.properties.items()
        )
    if any(dispersions.values()):
        yield "dispersion: " + ", ".join(f"{key} {value:.3g}" for key, value in dispersions.items())
