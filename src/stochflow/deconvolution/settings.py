"""The config keys of a deconvolution study, grouped by the step that they affect."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from stochflow.deconvolution.methods import choices
from stochflow.deconvolution.methods.choices import Family, ModelName, PresetName
from stochflow.runtime.models.priors import Distribution
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.settings import (
    WHOLE,
    AnyCase,
    Hyphenated,
    Integer,
    OneOrMore,
    OrAuto,
    Settings,
    Study,
    TableFiles,
    Windows,
)

Weight = Annotated[float, Field(ge=0)]
Elements = Annotated[int, Field(ge=2, le=128), WHOLE]
Cells = Annotated[int, Field(ge=1, le=64), WHOLE]


class Columns(Settings):
    episode: str | None = Field(None, description="Without one, a record is split into episodes.")
    time: str | None = Field(None, description="Dates and times, or plain numbers.")
    input: str | None = Field(None, description="Breath alcohol, or what enters upstream.")
    output: str | None = Field(None, description="The sensor's reading.")
    temperature: str | None = Field(None, description="In °C, to tell when the sensor is off.")


class Averaged(Settings):
    draws: Integer = Field(100, ge=1, le=10_000, description="Sensors whose outputs are averaged.")
    q1: Distribution = Field(description="The law of their diffusivity.")
    q2: Distribution = Field(1.0, description="The law of their gain.")
    correlation: float = Field(0, ge=-1, le=1, description="Of the two, as normal scores.")


class Simulation(Settings):
    training: Integer = Field(
        20, ge=choices.FEWEST_EPISODES, le=1000, description="Episodes to train on."
    )
    signals: Integer = Field(3, ge=1, le=10_000, description="Episodes to estimate.")
    mean_of: Averaged | None = Field(
        None, description="`pooled`: in place of episodes, the mean output under the thesis' pulse."
    )


class Reading(TableFormat):
    columns: Columns = Field(Columns(), description="Columns that do not have the usual names.")
    windows: Windows | None = Field(
        None, description="`[first, last]` times to use, both included. By default, all."
    )
    time_unit: AnyCase[Literal["s", "min", "h", "d"]] | None = Field(
        None, description="Of plain-number times. By default, that in the column's name, or hours."
    )
    input_units: str | None = Field(None, description="By default, those in the column's name.")
    output_units: str | None = Field(None, description="By default, those in the column's name.")
    strata: str | None = Field(
        None, description="A column whose every value has its own population."
    )
    worn_above: float = Field(
        26, description="Readings at a lower temperature, in °C, are left out."
    )


class Training(Reading):
    training: TableFiles | None = Field(
        None, description="Tables of `episode, time, input, output`."
    )
    held_out: OneOrMore[str] | None = Field(
        None, description="Episodes of `training` that no population is fitted to."
    )
    step: float | None = Field(
        None, gt=0, description="Between the input's nodes. By default, from the training."
    )
    training_baseline: OrAuto[float] = Field(
        None, description="The training's reading at rest. By default, its episodes' median."
    )
    population: AnyCase[PresetName] | None = Field(
        None, description="A preset, in place of `training`."
    )
    gain: float | None = Field(
        None, gt=0, description="For a preset: the steady reading per g/dL of breath alcohol."
    )
    gain_spread: float = Field(
        choices.GAIN_SPREAD,
        gt=0,
        le=2,
        description="For a preset: the standard deviation of ln gain.",
    )
    model: Hyphenated[ModelName] = Field(
        "diffusion", description="What lies between input and output."
    )
    distance: float | None = Field(
        None, gt=0, description="For `advection-dispersion`: between the stations."
    )


class Signals(Reading):
    signals: TableFiles | None = Field(
        None,
        description="Tables of `episode, time, output`, or device exports. By default, `training`.",
    )
    baseline: OrAuto[float] = Field(
        None, description="The reading at rest. By default, found in the record."
    )
    threshold: OrAuto[Annotated[float, Field(gt=0)]] = Field(
        None,
        description="Rise above the baseline that marks an episode. By default, from the noise.",
    )
    spikes: AnyCase[Literal["drop", "keep"]] = Field(
        "drop", description="What to do with isolated wild readings."
    )


class Pooling(Settings):
    family: Hyphenated[Family] | None = Field(
        None, description="`pooled`: by default `bivariate-normal`, or `normal` for one parameter."
    )
    elements: Elements = Field(choices.ELEMENTS, description="`pooled`: splines across the layer.")
    cells: Cells = Field(choices.CELLS, description="`pooled`: cells per parameter.")
    depends_on_q: bool = Field(False, description="`pooled`: estimate u(t, q) in place of u(t).")


class Tuning(Pooling):
    weights: OrAuto[tuple[Weight, Weight]] = Field(
        None, description="`pooled`: r₁ and r₂. By default, tuned on the training episodes."
    )


class DeconvolutionStudy(Study, Tuning, Signals, Training):
    kind: AnyCase[Literal["deconvolution"]] = Field(description="The kind of study.")
    simulate: Simulation | None = Field(None, description="Simulate the training and the signals.")
    simulated: bool = Field(False, description="Label the results: the files are simulated.")
    resolutions: (
        Annotated[list[tuple[Elements, Cells]], Field(min_length=1, max_length=50)] | None
    ) = Field(
        None, description="`pooled`: pairs `[elements, cells]` at which to fit the population too."
    )
    method: AnyCase[Literal["posterior", "pooled"]] = Field(
        "posterior", description="`pooled` is the thesis' method."
    )
    folds: Integer = Field(6, ge=0, le=100, description="Of the cross-validation; 0 skips it.")
    level: float = Field(choices.LEVEL, gt=0, lt=1, description="Probability of the intervals.")
    draws: Integer = Field(
        choices.DRAWS, ge=200, le=20_000, description="Of each episode's posterior."
    )

    @property
    def user_files(self) -> list[Path]:
        return [*(self.training or []), *(self.signals or [])]

    @property
    def is_trained(self) -> bool:
        return bool(self.training or self.simulate)

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.simulate and self.user_files:
            raise ValueError(
                "`simulate` replaces `training` and `signals`; remove one or the other"
            )
        if not self.is_trained and not self.signals:
            raise ValueError("the key `signals` is missing; add it")
        if self.is_trained and (self.population or self.gain):
            raise ValueError("`training` replaces `population` and `gain`; remove one or the other")
        if not self.is_trained:
            if not (self.population or self.gain):
                raise ValueError(
                    "the signals need a population; add `training`, or `population: scram` or "
                    "`wristas`"
                )
            if self.method == "pooled" or self.model != "diffusion" or self.strata:
                raise ValueError(
                    "`method: pooled`, another `model` and `strata` need `training`; add it"
                )
            if self.held_out or self.step or self.training_baseline is not None:
                raise ValueError(
                    "`held_out`, `step` and `training_baseline` need `training`; add it"
                )
        if (self.model == "advection-dispersion") != (self.distance is not None):
            raise ValueError(
                "`model: advection-dispersion` and `distance` go together; give both or neither"
            )
        if self.method == "pooled" and self.distance:
            raise ValueError("`method: pooled` takes a diffusion model; remove `method`")
        if self.method != "pooled" and (
            self.resolutions or (self.simulate and self.simulate.mean_of)
        ):
            raise ValueError("`resolutions` and `mean_of` are for `method: pooled`; add it")
        if self.model == "one-parameter" and self.family == "bivariate-normal":
            raise ValueError("`bivariate-normal` needs two parameters; choose another `family`")
        if self.folds == 1 or self.weights == (0, 0):
            raise ValueError("`folds` cannot be 1, nor both `weights` 0; change the one that is")
        return self
