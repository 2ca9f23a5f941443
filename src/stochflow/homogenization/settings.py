"""The config keys of a homogenization study, grouped by the step that they affect."""

from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from stochflow.homogenization.given_settings import (
    BoundsSource,
    FractionRange,
    Moments,
    Parameters,
    Phases,
)
from stochflow.homogenization.methods.choices import MOST_ITERATIONS, TOLERANCE, Boundary, LawName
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
    files_named,
    truth,
)

IMAGE_SUFFIXES = {".png", ".tif", ".tiff", ".bmp", ".gif", ".pgm", ".npy", ".npz", ".raw"}
MOST_PIXELS = 2_000_000_000
MOST_SIMULATED_PIXELS = 2**24  # 4096² or 256³
Side = Annotated[int, Field(ge=2), WHOLE]


def image_files(path: Path) -> list[Path]:
    return files_named(path, IMAGE_SUFFIXES, "images")


def _names_images(path: Path) -> Path:
    image_files(path)
    return path


def _switch(value: Any) -> Any:
    return value if (wanted := truth(value)) is None else {} if wanted else {"draws": 0}


class Inclusions(Settings):
    count: Integer = Field(100, ge=1, le=100_000, description="Specimens to simulate.")
    size: Side = Field(32, description="Their side in pixels.")
    dimensions: Integer = Field(2, ge=2, le=3, description="Images or volumes.")
    fraction: FractionRange = Field(
        (0.028, 0.032), description="Of the inclusions: a number, or a range to draw from."
    )
    radius: float = Field(0, ge=0, description="In pixels. At 0, an inclusion is one pixel.")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.count * self.size**self.dimensions > MOST_PIXELS:
            raise ValueError(
                f"a study is limited to {MOST_PIXELS:,} pixels; lower `count` or `size`"
            )
        if self.size**self.dimensions > MOST_SIMULATED_PIXELS:
            raise ValueError(
                f"a simulated image is limited to {MOST_SIMULATED_PIXELS:,} pixels; lower `size`"
            )
        if 2 * self.radius >= self.size:
            raise ValueError("an inclusion would span the specimen; lower `radius` or raise `size`")
        return self


class Materials(Settings):
    phases: Phases | None = Field(
        None, description="The material of each label or colour: see `phases` below, or `pore`."
    )
    plane: AnyCase[Literal["stress", "strain"]] = Field(
        "stress", description="Of 2-D specimens, and of the cantilever."
    )


class Microstructures(Materials):
    images: OneOrMore[Annotated[Path, AfterValidator(_names_images)]] | None = Field(
        None, description="Segmented images or volumes: files, folders or patterns such as `*.tif`."
    )
    stack: bool = Field(False, description="The images are the slices of one volume.")
    shape: Annotated[list[Side], Field(min_length=2, max_length=3)] | None = Field(
        None, description="Of raw files: `[z, y, x]` or `[y, x]`, where x varies fastest."
    )
    dtype: AnyCase[Literal["uint8", "uint16", "int16", "uint32", "int32", "float32"]] = Field(
        "uint8", description="Of raw files, little-endian."
    )
    array: str | None = Field(None, description="The array to read, in an npz file with several.")
    inclusions: Inclusions | None = Field(
        None, description="Simulate specimens: phase 0 is the matrix and phase 1 the inclusions."
    )

    @property
    def pictures(self) -> list[Path]:
        return [file for path in self.images or [] for file in image_files(path)]

    @model_validator(mode="after")
    def _has_phases(self) -> Self:
        if (self.images or self.inclusions) and not self.phases:
            raise ValueError("the key `phases` is missing; add it, as `{label: {E: …, nu: …}}`")
        if self.inclusions and set(self.phases or ()) != {"0", "1"}:
            raise ValueError("`inclusions` needs the `phases` 0, the matrix, and 1; name them so")
        if prod(self.shape or []) > MOST_PIXELS:
            raise ValueError(f"a study is limited to {MOST_PIXELS:,} pixels; check `shape`")
        return self


class Solver(Settings):
    boundary: AnyCase[Boundary] = Field(
        "periodic", description="Or uniform strain (`kubc`) or traction (`subc`) at the edge."
    )
    refine: Integer = Field(1, ge=1, le=16, description="Elements along each side of a pixel.")
    tolerance: float = Field(
        TOLERANCE,
        ge=1e-12,
        le=1e-2,
        description="Relative error at which a solve ends.",
    )
    iterations: Integer = Field(MOST_ITERATIONS, ge=1, description="Most iterations of a solve.")


class Cutting(Solver):
    window: Side | None = Field(
        None, description="Cut the images into specimens of this side in pixels, row by row."
    )


class Limits(Materials):
    bounds: BoundsSource = Field(
        "reuss-voigt", description="`reuss-voigt`, `huet`, or given: see `bounds` below."
    )


class Measurements(Limits, TableFormat):
    pairs: InputFile | None = Field(None, description="A table of stress-strain pairs.")
    shear: AnyCase[Literal["engineering", "tensor"]] | None = Field(
        None, description="What a column such as `exy` holds: γ, or ε = γ/2."
    )
    matrices: InputFile | None = Field(None, description="A table with columns `c11, c12, …`.")


class GivenLaw(Settings):
    moments: Moments | None = Field(None, description="Give the law by its moments.")
    parameters: Parameters | None = Field(None, description="Give the law by its parameters.")

    @property
    def given(self) -> Moments | Parameters | None:
        return self.moments or self.parameters

    @property
    def given_size(self) -> int | None:
        matrix = self.moments.mean if self.moments else self.parameters and self.parameters.tilt
        return len(matrix) if matrix else None


class Bounding(Limits, GivenLaw):
    pass


class LawChoice(GivenLaw):
    law: Hyphenated[Literal["auto", LawName]] = Field(
        "auto", description="`auto` compares the bounded ones on held-out specimens."
    )

    @property
    def family(self) -> Literal["auto", LawName]:
        return self.given.family if self.given else self.law


class Beam(Settings):
    length: float = Field(16, gt=0, description="In the unit of length of the moduli.")
    height: float = Field(4, gt=0, description="The width is 1.")
    load: float = Field(1, description="Downward force at the free end.")
    draws: Integer = Field(45_000, ge=0, le=1_000_000, description="Most samples to bend.")

    @model_validator(mode="after")
    def _is_a_beam(self) -> Self:
        if not 1 <= self.length / self.height <= 100:
            raise ValueError("`length` must be 1 to 100 times `height`; correct either")
        return self


class HomogenizationStudy(Study, LawChoice, Measurements, Cutting, Microstructures):
    kind: AnyCase[Literal["homogenization"]] = Field(description="The kind of study.")
    scatter: bool = Field(True, description="Solve windows of several sizes to show the scatter.")
    cantilever: Annotated[Beam | None, BeforeValidator(_switch)] = Field(
        None, description="`true`, `false` or its keys. By default, for specimens with a law."
    )
    slice_draws: Integer = Field(
        400, ge=10, le=1_000_000, description="With `kummer-beta`: draws by slice sampling."
    )
    units: str | None = Field(None, description="Units of the moduli.")

    @property
    def user_files(self) -> list[Path]:
        return [*self.pictures, *filter(None, [self.pairs, self.matrices])]

    @property
    def has_images(self) -> bool:
        return bool(self.images or self.inclusions)

    @property
    def is_single(self) -> bool:
        """Whether the config alone shows that there is one specimen, and so no law."""
        count = (
            self.inclusions.count if self.inclusions else 1 if self.stack else len(self.pictures)
        )
        return count == 1 and self.window is None

    @property
    def bends(self) -> bool:
        if self.cantilever:
            return self.cantilever.draws > 0
        return bool(self.has_images or self.pairs) and not self.is_single

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        keys = "images", "inclusions", "pairs", "matrices", "moments", "parameters"
        used = [key for key in keys if getattr(self, key)]
        if not used:
            others = ", ".join(f"`{key}`" for key in keys[1:])
            raise ValueError(f"the key `images` is missing; add it, or one of {others}")
        if len(used) > 1:
            raise ValueError(f"`{used[0]}` and `{used[1]}` exclude each other; remove one")
        if self.law not in ("auto", self.family):
            raise ValueError(f"these `{used[0]}` describe `law: {self.family}`; remove `law`")
        if isinstance(self.bounds, str):
            if not self.has_images and (self.pairs or self.family != "wishart"):
                raise ValueError(
                    f"`{used[0]}` needs `bounds`; give their `lower` and `upper` matrices, or "
                    "`phases` and their `fractions`"
                )
        elif unknown := set(self.bounds.fractions or ()) - set(self.phases or ()):
            raise ValueError(f"`fractions` names '{min(unknown)}', which `phases` lacks; add it")
        return self
