"""The config keys of a propagation study, grouped by the step that they affect."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from stochflow.runtime.models.priors import Parameters, uncertain
from stochflow.runtime.models.settings import OnFailure, Running
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.settings import WHOLE, AnyCase, InputFile, Level, Need, OneOrMore, Study

SOURCES = "field", "homogenization", "calibration", "propagation"
CHEAP_DRAWS, PROGRAM_DRAWS, MOST_DRAWS = 10_000, 500, 100_000_000
MOST_PARAMETERS, MOST_HYPERCUBE_VALUES = 1000, 50_000_000


def _sampling(value: Any) -> Any:
    name = "".join(filter(str.isalpha, str(value).lower()))
    return {"latinhypercube": "lhs", "latin": "lhs", "montecarlo": "random"}.get(
        name, name or value
    )


def _by_output(value: Any) -> Any:
    return value if isinstance(value, dict) else {"*": value}


class Runs(Running, OnFailure, TableFormat):
    parameters: Parameters = Field(
        {}, max_length=MOST_PARAMETERS, description="A distribution or a constant for each."
    )
    inputs: str | None = Field(None, description="A study whose samples the model is run on.")
    data: InputFile | None = Field(None, description="A table whose columns fill other arguments.")
    sampling: Annotated[Literal["random", "lhs", "sobol"], BeforeValidator(_sampling)] = Field(
        "random", description="How the parameters are drawn; `lhs` is a Latin hypercube."
    )
    draws: Annotated[int, Field(ge=10, le=MOST_DRAWS), WHOLE] | None = Field(
        None,
        description=f"Number of runs. By default all samples of `inputs`, or else {CHEAP_DRAWS:,}, "
        f"or {PROGRAM_DRAWS} of an outside program.",
    )

    @property
    def own_draws(self) -> int:
        return self.draws or (PROGRAM_DRAWS if self.model.command else CHEAP_DRAWS)


class Statistics(Level):
    quantiles: OneOrMore[Annotated[float, Field(gt=0, lt=1)]] = Field(
        [0.05, 0.95],
        max_length=200,
        description="Besides the median and the ends of the `level` interval.",
    )
    thresholds: Annotated[
        dict[str, Annotated[OneOrMore[float], Field(max_length=200)]], BeforeValidator(_by_output)
    ] = Field(
        {}, description="Values whose chance of being exceeded is wanted: a list, or one by output."
    )


class PropagationStudy(Runs, Statistics, Study):
    kind: AnyCase[Literal["propagation"]] = Field(description="The kind of study.")
    chaos: bool = Field(
        True, description="Whether to fit a chaos and Sobol indices, without `inputs`."
    )

    @model_validator(mode="after")
    def _has_something_to_draw(self) -> Self:
        count = len(uncertain(self.parameters))
        if not count and not self.inputs:
            raise ValueError(
                "nothing is uncertain; give a distribution under `parameters`, or name a study "
                "under `inputs`"
            )
        if not count and self.sampling != "random":
            raise ValueError("`sampling` draws `parameters`, and none is uncertain; remove it")
        if self.sampling == "lhs" and count * self.own_draws > MOST_HYPERCUBE_VALUES:
            raise ValueError(
                f"a Latin hypercube is limited to {MOST_HYPERCUBE_VALUES:,} values; use "
                "`sampling: sobol`"
            )
        return self

    @property
    def has_chaos(self) -> bool:
        return self.chaos and not self.inputs

    @property
    def needs(self) -> list[Need]:
        return [*super().needs, *([Need("inputs", self.inputs, SOURCES)] if self.inputs else [])]

    @property
    def user_files(self) -> list[Path]:
        return [*self.model_files, *([self.data] if self.data else [])]
