"""The config keys of a surrogate study, grouped by the step that they affect."""

from collections.abc import Callable
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    ValidationError,
    WrapValidator,
    model_validator,
)

from stochflow.runtime.mistakes import shown
from stochflow.runtime.models.priors import Parameters, uncertain
from stochflow.runtime.models.settings import Model, OnFailure, Running
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.settings import (
    WHOLE,
    AnyCase,
    Hyphenated,
    InputFile,
    Integer,
    OneOrMore,
    Settings,
    Study,
)

MOST_VARIABLES = 6
MOST_NODES = 500
MOST_POINTS = 200_000
MOST_DEGREE = 20


def _count(value: Any, validate: Callable[[Any], int]) -> int:
    try:
        return validate(value)
    except ValidationError:
        remedy = f"write a whole number from 2 to {MOST_NODES}"
        raise ValueError(f"{shown(value)} will not do; {remedy}") from None


def _triple(value: Any) -> Any:
    if isinstance(value, dict):
        named = {str(key).upper(): each for key, each in value.items()}
        value = [named[key] for key in "MKL"] if sorted(named) == ["K", "L", "M"] else None
    elif value is None:
        return None
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise ValueError("write three numbers, as [M, K, L]")
    return value


Degree = Annotated[int, Field(ge=0, le=MOST_VARIABLES * MOST_NODES), WHOLE]
Count = Annotated[int, Field(ge=2, le=MOST_NODES), WHOLE, WrapValidator(_count)]
Counts = Annotated[
    Annotated[Count, Tag("")]
    | Annotated[list[Count], Tag(" ")]
    | Annotated[dict[str, Count], Tag("  ")],
    Discriminator(lambda value: "  " if isinstance(value, dict) else " " * isinstance(value, list)),
]
DenominatorDegree = Annotated[int, Field(ge=0, le=MOST_DEGREE), WHOLE]


class Domain(Settings):
    parameters: Parameters = Field(
        description="A distribution, whose range the surrogate covers, or a constant for each."
    )
    nodes: Counts = Field(
        description="Points per variable: one number, or one for each as a list or by name."
    )

    @property
    def variables(self) -> list[str]:
        return uncertain(self.parameters)

    @property
    def shape(self) -> tuple[int, ...]:
        if isinstance(self.nodes, dict):
            return tuple(self.nodes[name] for name in self.variables)
        return tuple(
            [self.nodes] * len(self.variables) if isinstance(self.nodes, int) else self.nodes
        )

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        names = self.variables
        if not 1 <= len(names) <= MOST_VARIABLES:
            raise ValueError(
                f"{len(names)} of the `parameters` vary, and a surrogate takes 1 to "
                f"{MOST_VARIABLES}; write a range as {{uniform: [0, 1]}} and a constant as a number"
            )
        misnamed = isinstance(self.nodes, dict) and set(self.nodes) != set(names)
        if misnamed or len(self.shape) != len(names):
            raise ValueError(f"`nodes` needs one number, or one for each of {', '.join(names)}")
        if prod(self.shape) > MOST_POINTS:
            raise ValueError(
                f"the grid has {prod(self.shape):,} points, and the limit is {MOST_POINTS:,}; "
                "lower `nodes`"
            )
        return self


class Evaluating(OnFailure, TableFormat):
    data: InputFile | None = Field(
        None, description="A table whose columns fill other arguments, giving an output per row."
    )
    validation: Integer = Field(
        0, ge=0, le=MOST_POINTS, description="Further runs at random points, to measure the error."
    )


class Returning(OnFailure, TableFormat):
    results: InputFile | None = Field(
        None, description="In place of a `model`: a copy of grid.csv, with a column per output."
    )
    outputs: OneOrMore[str] | None = Field(
        None, description="The columns of `results` to fit. By default, all that hold results."
    )


class Fitting(Settings):
    method: Hyphenated[Literal["pade-legendre", "collocation"]] = Field(
        "pade-legendre", description="A ratio of polynomials where the data are rough, or never."
    )
    choice: AnyCase[Literal["balanced", "paper"]] = Field(
        "balanced", description="The paper takes the front's most accurate member, poles or not."
    )
    norms: AnyCase[Literal["discrete", "exact"]] = Field(
        "discrete", description="The paper's are exact, and do not interpolate the data."
    )
    orders: Annotated[tuple[Degree, Degree, DenominatorDegree] | None, BeforeValidator(_triple)] = (
        Field(None, description="`[M, K, L]`, in place of the automatic choice.")
    )
    max_denominator: DenominatorDegree | None = Field(
        None, description="Highest L tried. By default 12, 8, 6 or 4 for 1 to 4 variables, then 2."
    )
    smoother: Integer = Field(
        0, ge=0, le=10_000, description="Steps from the choice towards the front's smooth end."
    )
    limit: bool = Field(
        True,
        description="Whether the balanced choice keeps rough outputs in their plausible range.",
    )


class SurrogateStudy(Fitting, Evaluating, Returning, Domain, Running, Study):
    kind: AnyCase[Literal["surrogate"]] = Field(description="The kind of study.")
    model: Model | None = Field(  # type: ignore[assignment]
        None, description="`FILE.py:NAME` or `{command: …}`. Without one, the grid is written."
    )
    predict: InputFile | None = Field(None, description="A table of points to evaluate.")
    convergence: Annotated[OneOrMore[Count], Field(max_length=50)] | None = Field(
        None, description="Other numbers of nodes per variable, each run and fitted for comparison."
    )

    @property
    def has_runs(self) -> bool:
        return bool(self.model or self.results)

    @property
    def user_files(self) -> list[Path]:
        return [*self.model_files, *filter(None, [self.data, self.results, self.predict])]

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.model and (self.results or self.outputs):
            raise ValueError(
                "`results` and `outputs` take the place of a `model`; remove them, or it"
            )
        if not self.model and (self.data or self.validation):
            raise ValueError("`data` and `validation` need a `model`; add it, or remove them")
        if self.convergence and not self.model:
            raise ValueError("`convergence` needs a `model`; add it, or remove that key")
        if max(self.convergence or [0]) ** len(self.variables) > MOST_POINTS:
            raise ValueError(f"a grid of `convergence` has over {MOST_POINTS:,} points; lower it")
        if self.method == "collocation" and (self.orders or self.smoother):
            raise ValueError(
                "collocation has no `orders` and no `smoother` member; remove them, or the `method`"
            )
        if self.orders and self.smoother:
            raise ValueError("fixed `orders` leave no `smoother` member; remove one of the two")
        table = self.results
        if table and table.name == "grid.csv" and (table.parent / "logs/lay_grid.log").exists():
            raise ValueError(f"a run may overwrite {table}; move your `results` out of its folder")
        return self
