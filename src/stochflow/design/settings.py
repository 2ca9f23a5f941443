"""The config keys of a design study."""

from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from stochflow.runtime.models.priors import Parameters, uncertain
from stochflow.runtime.models.settings import Model, Running
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.settings import (
    WHOLE,
    AnyCase,
    InputFile,
    Integer,
    Need,
    OneOrMore,
    Settings,
    Study,
)

MOST_SENSORS, MOST_PARAMETERS = 1000, 500
Row = Annotated[int, Field(ge=0), WHOLE]
Weight = Annotated[float, Field(ge=0)]


def _noise(value: Any) -> Any:
    if value is None or isinstance(value, bool | dict | list):
        raise ValueError("write a standard deviation, or the name of a column of `candidates`")
    with suppress(ValueError, TypeError, OverflowError):
        value = float(value.replace("−", "-") if isinstance(value, str) else value)
    if isinstance(value, float) and not (value > 0 and isfinite(value)):
        raise ValueError(
            "the noise must be above zero, since without it designs cannot be told apart once "
            "they fix the prediction; give the sensors' standard deviation, or their resolution"
        )
    return value


def _study_name(value: Any) -> Any:
    return value["study"] if isinstance(value, dict) and list(value) == ["study"] else value


BY_NAME = Discriminator(lambda value: " " * isinstance(value, dict))
Weights = Annotated[
    Annotated[OneOrMore[Weight], Tag("")] | Annotated[dict[str, Weight], Tag(" ")], BY_NAME
]
Place = Annotated[
    Annotated[AnyCase[Literal["mean", "prior"]], Tag("")] | Annotated[dict[str, float], Tag(" ")],
    BY_NAME,
]


class Correlation(Settings):
    share: float = Field(
        1.0, ge=0, le=1, description="The correlation of two sensors' errors at zero distance."
    )
    length: float | None = Field(
        None, gt=0, description="The distance over which it falls by e. Without it, it stays."
    )
    along: OneOrMore[str] | None = Field(
        None, description="The columns that give a candidate's place. By default, the model's."
    )

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, value: Any) -> Any:
        return {"share": value} if isinstance(value, str | int | float) else value

    @model_validator(mode="after")
    def _leaves_some_noise(self) -> Self:
        if self.length is None and self.share == 1:
            raise ValueError("all errors would be one; give a `length`, or a `share` below 1")
        return self


class Choosing(Running, TableFormat):
    prediction: Model | None = Field(
        None,
        description="What is to be predicted, written like `model`. By default, the parameters.",
    )
    parameters: Parameters = Field(
        {}, description="A distribution or a constant for each, besides those of `prior`."
    )
    prior: Annotated[str, BeforeValidator(_study_name)] | None = Field(
        None, description="A calibration study, whose posterior is the prior."
    )
    candidates: InputFile = Field(description="A table with a row per possible sensor.")
    targets: InputFile | None = Field(
        None, description="A table that fills the prediction's arguments. By default, `candidates`."
    )
    sensors: Annotated[int, Field(ge=1, le=MOST_SENSORS), WHOLE] | None = Field(
        None, description="How many to choose."
    )
    designs: Annotated[list[OneOrMore[Row]], Field(min_length=1, max_length=10_000)] | None = Field(
        None, description="In place of a search: lists of candidate rows, from 0, to rank."
    )
    noise: Annotated[float | str, BeforeValidator(_noise)] = Field(
        description="The standard deviation of a reading, or the column of `candidates` with it."
    )
    correlation: Correlation | None = Field(
        None, description="Of the sensors' errors. A bare number is its `share`."
    )
    criterion: AnyCase[Literal["trace", "determinant", "weighted"]] = Field(
        "trace", description="The measure of the expected posterior covariance."
    )
    weights: Weights | None = Field(
        None,
        description="Of the prediction's variances, in order or by name. With `weighted`, by "
        "default one over each prior variance.",
    )
    method: AnyCase[Literal["auto", "global", "local"]] = Field(
        "auto", description="`auto` is `global`, unless `local` is exact."
    )
    at: Place = Field(
        "mean", description="For `local`: the prior's mean, a point, or `prior` to average over it."
    )
    search: AnyCase[Literal["auto", "exhaustive", "greedy"]] = Field(
        "auto", description="`auto` tries every design where they are few."
    )
    emulate: bool = Field(
        True, description="Whether a polynomial that matches a model may stand in for it."
    )
    runs: Integer = Field(
        2048, ge=64, le=100_000, description="Most runs of each model to fit that polynomial."
    )
    draws: Integer = Field(
        2048, ge=10, le=1_000_000, description="Simulated data sets for each leading design."
    )

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.prior and not uncertain(self.parameters):
            raise ValueError(
                "nothing is uncertain; give `parameters` a distribution, or name a `prior`"
            )
        if len(uncertain(self.parameters)) > MOST_PARAMETERS:
            raise ValueError(f"the limit is {MOST_PARAMETERS} uncertain parameters; fix some")
        if self.sensors is None and not self.designs:
            raise ValueError("the key `sensors` is missing; add it, or list `designs`")
        for design in self.designs or []:
            if len(set(design)) < len(design):
                raise ValueError(f"the design {design} repeats a row; list that candidate twice")
            if self.sensors not in (None, len(design)):
                raise ValueError(
                    f"the design {design} does not have {self.sensors} sensors; remove `sensors`"
                )
        return self

    @model_validator(mode="after")
    def _has_no_idle_key(self) -> Self:
        if self.weights and self.criterion == "determinant":
            raise ValueError("`weights` do not change a determinant's ranking; remove them")
        if self.at != "mean" and self.method != "local":
            raise ValueError("`at` goes with `method: local`; add that, or remove it")
        if self.targets and not self.prediction:
            raise ValueError("`targets` go with a `prediction`; add it, or remove them")
        return self

    @property
    def user_files(self) -> list[Path]:
        return [self.candidates, *filter(None, [self.targets]), *self.model_files]


class DesignStudy(Choosing, Study):
    kind: AnyCase[Literal["design"]] = Field(description="The kind of study.")

    @property
    def needs(self) -> list[Need]:
        own = [Need("prior", self.prior, ("calibration",))] if self.prior else []
        return [*super().needs, *own]
