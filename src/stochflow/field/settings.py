"""The config keys of a field study, grouped by the step that they affect."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from stochflow.field.methods.recipe import (
    CHAINS,
    KEPT_POINT_VARIANCE,
    KEPT_VARIANCE,
    BasisName,
    DensityName,
    Grouping,
    Recipe,
    Regimes,
    Trend,
)
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.settings import (
    WHOLE,
    AnyCase,
    Integer,
    Level,
    OneOrMore,
    OrAuto,
    Settings,
    Study,
    TableFiles,
    Windows,
)

MOST_POINTS = 50_000


class Simulation(Settings):
    simulate: AnyCase[Literal["lognormal_field", "thermistor_chain", "shelf_chain"]] = Field(
        description="The example to simulate."
    )
    rows: Integer = Field(
        1500, ge=1, le=1_000_000, description="Realizations, or minutes of the chain."
    )
    records: Integer = Field(1, ge=1, le=20, description="Independent chains.")
    matched: bool = Field(
        False,
        description="`lognormal_field`: give the logarithms exactly their mean and variance.",
    )
    seed: Integer | None = Field(
        None, ge=0, description="Studies that give the same one get the same data."
    )

    @model_validator(mode="after")
    def _suits_example(self) -> Self:
        if self.simulate == "lognormal_field" and self.records > 1:
            raise ValueError("`lognormal_field` is one table; remove `records`, and raise `rows`")
        if self.matched and (self.simulate != "lognormal_field" or self.rows < 2):
            raise ValueError("`matched` needs `lognormal_field` and several `rows`; remove it")
        return self

    @property
    def table(self) -> str:
        """Several records are the parts of a folder."""
        return "simulated_records" if self.records > 1 else "simulated"


Source = Annotated[
    Annotated[TableFiles, Tag("")] | Annotated[Simulation, Tag(" ")],
    Discriminator(lambda value: " " if isinstance(value, dict | Simulation) else ""),
]


class Preprocessing(TableFormat):
    columns: OneOrMore[str] | None = Field(
        None,
        description="The sensors, or NetCDF variables. By default, all that hold readings.",
    )
    time: str | None = Field(None, description="The column of times: dates or plain numbers.")
    sensor: str | None = Field(
        None, description="In a long table, the column that names the sensor."
    )
    value: str | None = Field(None, description="In a long table, the column of readings.")
    segment: Integer = Field(
        1, ge=1, le=MOST_POINTS, description="Consecutive rows that make one realization."
    )
    windows: Windows | None = Field(
        None, description="`[first, last]` times to use, both included. By default, all."
    )
    quiescent: bool = Field(False, description="Keep only calm spells.")
    glitches: AnyCase[Literal["drop", "keep"]] = Field(
        "drop", description="What to do with isolated bad readings in a time series."
    )
    detrend: AnyCase[Trend] = Field(
        "none",
        description="Trend taken from each sensor's segment or, without `segment`, from each row.",
    )
    units: str | None = Field(None, description="Of the readings. By default, those in the file.")
    normalize: bool = Field(False, description="Divide the fluctuations by the trend.")

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if (self.sensor or self.value) and not (self.sensor and self.value and self.time):
            raise ValueError("a long table needs `time`, `sensor` and `value`; add those missing")
        if self.windows and not self.time:
            raise ValueError("`windows` needs times; name their column under `time`")
        if self.normalize and self.detrend == "none":
            raise ValueError("`normalize` divides by the trend; add `detrend: mean` or `linear`")
        if self.quiescent and self.segment < 2:
            raise ValueError("`quiescent` chooses among segments; add `segment`")
        if self.detrend == "linear" and self.segment == 2:
            raise ValueError("a linear trend leaves nothing of two rows; raise `segment`")
        return self


class Reduction(Settings):
    modes: OrAuto[Annotated[int, Field(ge=1), WHOLE]] = Field(
        None, description="Karhunen-Loève modes to keep. By default, as the next two keys require."
    )
    variance: float = Field(
        KEPT_VARIANCE, gt=0, le=1, description="Share of the total variance to keep."
    )
    point_variance: float = Field(
        KEPT_POINT_VARIANCE, ge=0, le=1, description="Share of each point's variance to keep."
    )


class Choice(Settings):
    density: AnyCase[Literal["auto", DensityName]] = Field(
        "auto", description="`auto` compares them on held-out data."
    )
    order: OrAuto[Annotated[int, Field(ge=1, le=30), WHOLE]] = Field(
        None, description="Total degree of the chaos. By default, chosen on held-out data."
    )
    basis: AnyCase[BasisName] = Field(
        Recipe.basis, description="For a normal germ or a uniform one."
    )
    components: OrAuto[Annotated[int, Field(ge=1, le=64), WHOLE]] = Field(
        None, description="`mixture`: number of components. By default, chosen on held-out data."
    )
    regimes: OrAuto[AnyCase[Regimes]] = Field(
        None, description="`mixture`: what tells its groups apart. By default, both are tried."
    )
    moments: Integer = Field(
        Recipe.moments, ge=2, le=8, description="`maxent`: highest power of one variable to match."
    )
    mixed_moments: Integer = Field(
        Recipe.mixed_moments,
        ge=2,
        le=6,
        description="`maxent`: highest degree of a product to match.",
    )
    margin: OrAuto[Annotated[float, Field(ge=0, le=5)]] = Field(
        None,
        description=(
            "`maxent`: how far its box reaches past the data, in sides. By default, from the tails."
        ),
    )
    bins: OrAuto[Annotated[int, Field(ge=2, le=128), WHOLE]] = Field(
        None,
        description=(
            "`conditional`, `marginals`: histogram bins per variable. By default `conditional` "
            "chooses, and `marginals` uses the sorted values."
        ),
    )
    block: Integer = Field(
        Recipe.block, ge=1, le=3, description="`conditional`: variables per block."
    )
    grouping: AnyCase[Grouping] = Field(
        Recipe.grouping, description="`conditional`: which variables share a block."
    )

    @model_validator(mode="after")
    def _suits_density(self) -> Self:
        if self.density == "mixture" and (self.basis != "hermite" or self.order not in (None, 1)):
            raise ValueError("`mixture` is a Hermite chaos of order 1; remove `basis` and `order`")
        return self


class Uncertainty(Level):
    intervals: AnyCase[Literal["bootstrap", "fisher"]] = Field(
        "bootstrap", description="`fisher` needs `density: maxent`."
    )
    replicates: Integer = Field(199, ge=19, le=100_000, description="Resamples of the bootstrap.")

    @model_validator(mode="after")
    def _reaches_level(self) -> Self:
        needed = round(2 / (1 - self.level)) - 1
        if self.intervals == "bootstrap" and self.replicates < needed:
            raise ValueError(
                f"`level: {self.level}` needs {needed} `replicates` or more; raise that key"
            )
        return self


class Interpolation(Settings):
    interpolate: dict[str, OneOrMore[float]] | None = Field(
        None, min_length=1, description="Unmeasured points, as `name: position`."
    )
    positions: dict[str, OneOrMore[float]] | None = Field(
        None, description="`sensor: position`. By default, the number that ends each sensor's name."
    )


class FieldStudy(Study, Interpolation, Uncertainty, Choice, Reduction, Preprocessing):
    kind: AnyCase[Literal["field"]] = Field(description="The kind of study.")
    data: Source = Field(description="A table, a list of independent records, or `{simulate: …}`.")
    chains: Integer = Field(
        CHAINS,
        ge=CHAINS,
        le=10_000_000,
        description="`maxent`: Metropolis-Hastings chains that cross-check its moments.",
    )
    ensemble: bool = Field(
        False, description="Also draw samples that carry the model's uncertainty."
    )

    @property
    def user_files(self) -> list[Path]:
        return self.data if isinstance(self.data, list) else []

    @model_validator(mode="after")
    def _suits_maxent(self) -> Self:
        if self.density == "maxent" and self.modes:
            Recipe("maxent", self.order or 1).check_size(self.modes, 1)
        if self.intervals == "fisher" and self.density != "maxent":
            raise ValueError("`intervals: fisher` needs `density: maxent`; add that, or remove it")
        return self
