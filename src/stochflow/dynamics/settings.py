"""The config keys of a dynamics study, grouped by the step that they affect."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from stochflow.dynamics.part_settings import Substructure
from stochflow.errors import suggestion
from stochflow.numerics.limits import check_product
from stochflow.runtime.models.priors import Distribution
from stochflow.runtime.settings import (
    MOST_DRAWS,
    WHOLE,
    AnyCase,
    Integer,
    OneOrMore,
    Settings,
    Study,
)

MOST_FREQUENCIES, MOST_VALUES, MOST_JOINED, MOST_PARTS = 100_000, 500_000, 600, 200


class Point(Settings):
    part: str = Field(description="A substructure's name.")
    dof: Integer = Field(
        1,
        ge=1,
        description=(
            "From 1. With `at`, 1 is the displacement and 2 the slope; with `node`, the direction."
        ),
    )
    at: Distribution | None = Field(
        None, description="On a beam or rod: the distance from its first end."
    )
    node: Annotated[int, WHOLE] | None = Field(None, description="In a UFF file.")

    @property
    def key(self) -> str:
        """Equal for points that are the same."""
        return repr((self.part, self.dof, self.at, self.node))


class Load(Point):
    value: float = Field(1, description="The amplitude of the force or moment. All are in phase.")


class Output(Point):
    name: str | None = Field(
        None, description="By default, `PART:DOF` with any place between them."
    )

    @property
    def label(self) -> str:
        at = next(iter(self.at.values()))[:2] if isinstance(self.at, dict) else [self.at]
        place = (
            f"@{','.join(f'{each:g}' for each in at)}"
            if self.at is not None
            else f"@{self.node}" * (self.node is not None)
        )
        return self.name or f"{self.part}{place}:{self.dof}"


class Range(Settings):
    start: float = Field(ge=0, description="In Hz.")
    stop: float = Field(ge=0, description="Included, if a step lands on it.")
    step: float = Field(gt=0, description="Make it less than the width of a resonance.")

    @property
    def count(self) -> int:
        return int(min((self.stop - self.start) / self.step + 1e-9, 1e18)) + 1

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.stop < self.start:
            raise ValueError("`stop` is below `start`; swap them")
        if self.count > MOST_FREQUENCIES:
            raise ValueError(f"the limit is {MOST_FREQUENCIES:,} frequencies; take a larger `step`")
        return self


def _joints(value: Any) -> Any:
    is_one = isinstance(value, list) and value and all(isinstance(each, dict) for each in value)
    return [value] if is_one else value


class Structure(Settings):
    substructures: dict[str, Substructure] = Field(
        min_length=1, max_length=MOST_PARTS, description="Each part, under its name."
    )
    joints: Annotated[
        list[Annotated[list[Point], Field(min_length=2)]], BeforeValidator(_joints)
    ] = Field([], description="Each is a list of points that move together.")
    loads: OneOrMore[Load] = Field(description="Harmonic forces, acting together.")
    outputs: OneOrMore[Output] = Field(description="Where the displacement is wanted.")
    frequencies: Range | None = Field(
        None, description="By default, the lines of the measured FRFs."
    )

    @property
    def forced(self) -> list[Point]:
        return [*(point for joint in self.joints for point in joint), *self.loads]

    def points_of(self, part: str) -> list[Point]:
        """Each once, those that carry a force first."""
        own = {each.key: each for each in [*self.forced, *self.outputs] if each.part == part}
        return list(own.values())

    @model_validator(mode="after")
    def _points_are_on_parts(self) -> Self:
        for point in [*self.forced, *self.outputs]:
            if not (part := self.substructures.get(point.part)):
                remedy = suggestion(point.part, self.substructures)
                raise ValueError(f"there is no substructure '{point.part}'; {remedy}")
            if point.at is not None and not part.member:
                raise ValueError(
                    f"`at` is for a beam or rod, which '{point.part}' is not; give its `dof`"
                )
            if point.node is not None and not part.is_measured:
                raise ValueError(
                    f"`node` is for FRFs, which '{point.part}' does not have; give its `dof`"
                )
        if loose := [name for name in self.substructures if not self.points_of(name)]:
            raise ValueError(f"'{loose[0]}' has no joint, load or output; join it, or remove it")
        return self

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        if not self.frequencies and not any(
            each.is_measured for each in self.substructures.values()
        ):
            raise ValueError(
                "the key `frequencies` is missing; add it, as {start: 1, stop: 300, step: 1}"
            )
        lines = self.frequencies.count if self.frequencies else 1
        check_product(MOST_VALUES, "ask for fewer", outputs=len(self.outputs), frequencies=lines)
        if sum(map(len, self.joints)) > MOST_JOINED:
            raise ValueError(f"the joints are limited to {MOST_JOINED} points; merge some parts")
        labels = [each.label for each in self.outputs]
        if repeated := [label for k, label in enumerate(labels) if label in labels[:k]]:
            raise ValueError(
                f"the output '{repeated[0]}' is listed twice; remove one, or give each a `name`"
            )
        return self


class DynamicsStudy(Structure, Study):
    units: str | None = Field(None, description="Of the displacements.")
    kind: AnyCase[Literal["dynamics"]] = Field(description="The kind of study.")
    draws: Integer = Field(2000, ge=10, le=MOST_DRAWS, description="Number of samples.")
    probes: Annotated[OneOrMore[float], Field(max_length=20)] | None = Field(
        None,
        description="Frequencies at which samples are kept and plotted. By default, three peaks.",
    )

    @property
    def user_files(self) -> list[Path]:
        return list(
            dict.fromkeys(path for each in self.substructures.values() for path in each.files)
        )
