"""The config keys of a calibration study."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from stochflow.errors import suggestion
from stochflow.runtime.models.priors import Distribution, Parameters, uncertain
from stochflow.runtime.models.settings import Running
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

MOST_DRAWS, MOST_UNKNOWNS, MOST_READINGS, MOST_SPECIMENS = 1_000_000, 100, 500_000, 2000
MOST_RUNS, MOST_SAMPLED_VALUES = 10_000_000_000, 100_000_000
OTHER_NAMES = {
    "mcmc": "metropolis",
    "smc": "adaptive",
    "auto": "adaptive",
    "lhs": "latin-hypercube",
}
OTHER_NAMES |= {"enhanced-glue": "marginal", "nash-sutcliffe": "nse", "ar1": "exponential"}
OTHER_NAMES |= {"gaussian": "formal"}
KNOWN_AS = BeforeValidator(lambda value: OTHER_NAMES.get(str(value), value))
Method = Hyphenated[Annotated[Literal["adaptive", "glue", "marginal", "metropolis"], KNOWN_AS]]
NoiseModel = AnyCase[Literal["additive", "multiplicative"]]
Correlation = Hyphenated[Annotated[Literal["independent", "exponential", "random-walk"], KNOWN_AS]]


def _all_in_any_case(name: str) -> str:
    return "all" if name.lower() == "all" else name


def _positive(law: Distribution, what: str) -> Distribution:
    """A normal prior is cut at zero."""
    if not isinstance(law, dict):
        if law <= 0:
            raise ValueError(
                f"{what} of {law:g} leaves no likelihood; give one above zero, or leave the key "
                "out to have it estimated"
            )
        return law
    ((family, numbers),) = law.items()
    if family == "normal" and numbers[0] > 0:
        return {"truncnormal": [*numbers, 0.0, 1e300]}
    lowest = {"uniform": 0, "triangular": 0, "truncnormal": 2, "beta": 2}.get(family, len(numbers))
    if family in ("normal", "gumbel") or min(numbers[lowest:], default=0) < 0:
        raise ValueError(f"{what} cannot be negative; give a prior that starts at zero or above")
    return law


class Readings(TableFormat):
    data: InputFile = Field(description="A table with a row per reading.")
    observed: dict[str, str | None] = Field(
        min_length=1,
        description="The column to fit, a list of them, or for each column the model's output.",
    )
    specimen: str | None = Field(None, description="A column that names each row's specimen.")
    separate: OneOrMore[Annotated[str, AfterValidator(_all_in_any_case)]] | None = Field(
        None,
        description="Parameters of which each specimen has its own, or `all`. Without `specimen`, "
        "each observed column is one.",
    )
    along: str | None = Field(
        None,
        description="The column of times or positions. By default the model's one data column, or "
        "else the row's number.",
    )
    holdout: float = Field(
        0, ge=0, lt=1, description="The last share of each series, which is predicted, not fitted."
    )
    noise: dict[str, Distribution] = Field(
        {},
        description="Standard deviation of the noise: a number or a prior. Estimated by default. "
        "This and the next four keys may be given per observed column.",
    )
    noise_model: dict[str, NoiseModel] = Field(
        {}, description="`additive`, the default, or `multiplicative`, which is log-normal."
    )
    bias: dict[str, Distribution] = Field(
        {}, description="An offset of the readings: a number or a prior. None by default."
    )
    correlation: dict[str, Correlation] = Field(
        {},
        description="Of the noise along a series: `independent`, the default, `exponential` or "
        "`random-walk`.",
    )
    correlation_length: dict[str, Distribution] = Field(
        {}, description="Of `exponential` noise: a number or a prior. Estimated by default."
    )

    @field_validator("observed", mode="before", json_schema_input_type=Any)
    @classmethod
    def _by_column(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return value
        if value is None:
            raise ValueError("it is empty; name the column to fit")
        return dict.fromkeys(map(str, value if isinstance(value, list) else [value]))

    @field_validator(
        *("noise", "noise_model", "bias", "correlation", "correlation_length"),
        mode="before",
        json_schema_input_type=Any,
    )
    @classmethod
    def _for_each_column(cls, value: Any, info: ValidationInfo) -> Any:
        columns = info.data.get("observed", {})
        if value is None or str(value).lower() == "auto":
            return {}
        if isinstance(value, dict) and not any(isinstance(each, list) for each in value.values()):
            if (unknown := {*map(str, value)} - {*columns}) and len(value) > 1:
                remedy = suggestion(min(unknown), columns)
                raise ValueError(f"'{min(unknown)}' is not under `observed`; {remedy}")
            if not unknown:
                return value
        return dict.fromkeys(columns, value)

    @field_validator("noise", "correlation_length")
    @classmethod
    def _are_positive(cls, laws: Parameters, info: ValidationInfo) -> Parameters:
        what = "a noise" if info.field_name == "noise" else "a length"
        return {column: _positive(law, what) for column, law in laws.items()}

    @property
    def is_correlated(self) -> bool:
        return any(each != "independent" for each in self.correlation.values())

    @property
    def columns_are_specimens(self) -> bool:
        return bool(self.separate and not self.specimen)


class Sampling(Settings):
    method: Method = Field("adaptive", description="`marginal` is the enhanced GLUE sampler.")
    likelihood: Hyphenated[Annotated[Literal["formal", "nse", "inverse-variance"], KNOWN_AS]] = (
        Field("formal", description="GLUE's measure of a run.")
    )
    threshold: float | None = Field(
        None,
        lt=1,
        description="The Nash-Sutcliffe efficiency above which a GLUE run is behavioural. By "
        "default 0 for an informal likelihood.",
    )
    exponent: float = Field(1, gt=0, le=1e6, description="The power of an informal likelihood.")
    sampling: Hyphenated[Annotated[Literal["latin-hypercube", "random"], KNOWN_AS]] = Field(
        "latin-hypercube", description="GLUE's draws of the prior."
    )
    max_runs: Annotated[int, Field(ge=1000, le=MOST_RUNS), WHOLE] | None = Field(
        None,
        description="Most model runs of one fit. By default 10 million, 1 million with "
        "`vectorized: false`, and 20,000 for a program.",
    )


class Fitting(Sampling, Readings, Running):
    parameters: Parameters = Field(description="A prior or a constant for each.")

    @property
    def is_cheap(self) -> bool:
        return bool(self.model.study or (self.model.function and self.vectorized))

    @property
    def most_runs(self) -> int:
        usual = 20_000 if self.model.command else 10_000_000 if self.is_cheap else 1_000_000
        return self.max_runs or usual

    @model_validator(mode="after")
    def _names_are_right(self) -> Self:
        own = {"noise", *["bias"] * bool(self.bias)}
        own |= {"correlation_length"} if "exponential" in self.correlation.values() else set()
        if taken := own & {*self.parameters}:
            raise ValueError(
                f"`{min(taken)}` is a key of the study; move it out of `parameters`, or rename "
                "the parameter"
            )
        if not uncertain(self.parameters):
            raise ValueError("no parameter has a prior; give one, such as {uniform: [0, 1]}")
        if unknown := {*(self.separate or [])} - {"all", *own, *uncertain(self.parameters)}:
            remedy = suggestion(
                min(unknown), [*uncertain(self.parameters), *sorted(own), "all"], quote="`"
            )
            raise ValueError(f"`separate` names `{min(unknown)}`, which has no prior; {remedy}")
        if self.columns_are_specimens and len(self.observed) == 1:
            raise ValueError("`separate` needs specimens; add `specimen`, or observe more columns")
        if any(self.correlation.get(each) != "exponential" for each in self.correlation_length):
            raise ValueError("`correlation_length` needs `correlation: exponential`; add that")
        if self.likelihood == "nse" and (self.threshold or 0) < 0:
            raise ValueError("`nse` gives no weight below 0; raise `threshold` to that")
        return self


class Validation(Settings):
    folds: Annotated[int, Field(ge=0, le=100), WHOLE] | None = Field(
        None,
        description="Folds of cross-validation, or 0 for none. By default 5, if the model is "
        "vectorized or `compare` is given, unless there is a `test`.",
    )
    test: InputFile | None = Field(
        None, description="A table of fresh cases, like `data`, that takes the place of the folds."
    )
    compare: OneOrMore[Method] | None = Field(
        None, description="Other methods to validate beside the study's."
    )


class CalibrationStudy(Validation, Fitting, Study):
    kind: AnyCase[Literal["calibration"]] = Field(description="The kind of study.")
    draws: Integer = Field(
        10_000, ge=10, le=MOST_DRAWS, description="Number of samples; 1,000 for a program."
    )
    truth: dict[str, float] | None = Field(
        None, description="For simulated data, the parameters that made them."
    )

    @model_validator(mode="after")
    def _methods_fit_their_keys(self) -> Self:
        glue_keys = self.model_fields_set & {"likelihood", "threshold", "exponent", "sampling"}
        changed = [
            key for key in glue_keys if getattr(self, key) != Sampling.model_fields[key].default
        ]
        if changed and "glue" not in [self.method, *(self.compare or [])]:
            raise ValueError(f"`{min(changed)}` goes with GLUE; add `method: glue`, or remove it")
        if self.folds == 1 or (self.folds == 0 and self.compare and not self.test):
            raise ValueError("cross-validation takes two folds or more; raise `folds`")
        if self.test and self.folds:
            raise ValueError("`test` takes the place of `folds`; remove one of the two")
        if self.test and self.separate and not (self.specimen and "all" in self.separate):
            raise ValueError(
                "the cases of `test` belong to no specimen; use `separate: all` with `specimen`, "
                "or `holdout` in place of `test`"
            )
        filled: dict[str, Any] = {}
        if self.folds is None:
            filled["folds"] = 5 if (self.is_cheap or self.compare) and not self.test else 0
        if self.model.command and "draws" not in self.model_fields_set:
            filled["draws"] = 1000
        vars(self).update(filled)  # the model is frozen
        return self

    @property
    def user_files(self) -> list[Path]:
        return [self.data, *self.model_files]

    @property
    def all_user_files(self) -> list[Path]:
        return [*self.user_files, *filter(None, [self.test])]
