"""What a config can state outright: materials, bounds, and a law's moments or parameters."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from stochflow.homogenization.methods.choices import MOST_SIZE, LawName
from stochflow.runtime.settings import Hyphenated, Settings, T, truth


def _symmetric(rows: list[list[float]]) -> list[list[float]]:
    if not rows or any(len(row) != len(rows) for row in rows):
        raise ValueError("a matrix must be square; write it as a list of its rows")
    for i, row in enumerate(rows):
        for j in range(i):
            if abs(row[j] - rows[j][i]) > 1e-6 * (abs(row[i] * rows[j][j]) ** 0.5 + abs(row[j])):
                raise ValueError(
                    f"entries {j + 1},{i + 1} and {i + 1},{j + 1} differ; make them equal"
                )
    return rows


Symmetric = Annotated[list[list[float]], AfterValidator(_symmetric)]
Matrix = Annotated[Symmetric, Field(max_length=MOST_SIZE)]


def _labelled(value: Any) -> Any:
    """In a boolean image, `true` is the label 1."""
    if not isinstance(value, dict):
        return value
    return {str(key if (bit := truth(key)) is None else int(bit)): value[key] for key in value}


def _as_range(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value, value]


ByLabel = Annotated[dict[str, T], BeforeValidator(_labelled)]
Fraction = Annotated[float, Field(ge=0, le=1)]
FractionRange = Annotated[tuple[Fraction, Fraction], BeforeValidator(_as_range)]


class Phase(Settings):
    E: float | None = Field(None, ge=0, description="Young's modulus; 0 for pores.")
    nu: float | None = Field(None, description="Poisson's ratio, above −1 and below 0.5.")
    stiffness: Matrix | None = Field(
        None, description="In place of `E` and `nu`: 6 × 6, or 3 × 3 for images."
    )
    name: str | None = Field(None, description="For figures and the report.")

    @model_validator(mode="before")
    @classmethod
    def _pore(cls, value: Any) -> Any:
        is_pore = isinstance(value, str) and value.lower() in ("pore", "pores", "void")
        return {"E": 0, "name": value} if is_pore else value

    @model_validator(mode="after")
    def _is_a_material(self) -> Self:
        if self.stiffness:
            if self.E is not None or self.nu is not None or len(self.stiffness) not in (3, 6):
                raise ValueError(
                    "`stiffness` is 3 × 3 or 6 × 6 and replaces `E` and `nu`; correct it"
                )
        elif self.E is None or (self.E and self.nu is None):
            raise ValueError("a phase needs `E` and `nu`, or `stiffness`; add what is missing")
        if self.nu is not None and not -1 < self.nu < 0.5:
            raise ValueError(
                f"`nu` is {self.nu:g}, but a stable solid has one above −1 and below 0.5; "
                "for a rubber, use 0.49"
            )
        return self


Phases = Annotated[ByLabel[Phase], Field(min_length=1, max_length=65_536)]


class GivenBounds(Settings):
    lower: Matrix | None = Field(None, description="A list of rows. By default, zero.")
    upper: Matrix | None = Field(None, description="A list of rows.")
    fractions: ByLabel[FractionRange] | None = Field(
        None,
        min_length=1,
        max_length=12,
        description="In place of matrices: Reuss-Voigt bounds over `label: [least, most]`. One of "
        "the `phases` is left out and fills the rest.",
    )

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.fractions) == bool(self.upper) or (self.fractions and self.lower):
            raise ValueError("give either `lower` and `upper`, or `fractions`")
        if self.lower and len(self.lower) != len(self.upper or ()):
            raise ValueError("`lower` and `upper` differ in size; correct either")
        return self


BoundsSource = Annotated[
    Annotated[Hyphenated[Literal["reuss-voigt", "huet"]], Tag("")]
    | Annotated[GivenBounds, Tag(" ")],
    Discriminator(lambda value: " " if isinstance(value, dict | GivenBounds) else ""),
]


class Description(Settings):
    """Which keys are given says which law is meant."""

    FAMILIES: ClassVar[dict[tuple[str, ...], LawName]]

    @property
    def family(self) -> LawName:
        return self.FAMILIES[tuple(key for key, value in self if value is not None)]

    @model_validator(mode="after")
    def _describes_a_law(self) -> Self:
        try:
            _ = self.family
        except KeyError:
            listed = (f"{', '.join(keys)} ({law})" for keys, law in self.FAMILIES.items())
            raise ValueError(f"these keys describe no law; give {' or '.join(listed)}") from None
        return self


class Moments(Description):
    FAMILIES: ClassVar = {
        ("mean", "std"): "logit-normal",
        ("mean", "covariance"): "logit-normal",
        ("mean", "lower_log_det", "upper_log_det"): "kummer-beta",
        ("lower_log_det", "upper_log_det"): "beta",
        ("mean", "log_det"): "wishart",
        ("mean", "dispersion"): "wishart",
    }

    mean: Matrix | None = Field(None, description="E C, as a list of rows.")
    std: Matrix | None = Field(None, description="Of each entry, taken as uncorrelated.")
    covariance: Symmetric | None = Field(None, description="Of the entries `c11, c12, …`.")
    lower_log_det: float | None = Field(None, description="E ln det(C − lower).")
    upper_log_det: float | None = Field(None, description="E ln det(upper − C).")
    log_det: float | None = Field(None, description="E ln det C.")
    dispersion: float | None = Field(
        None, gt=0, description="δ, where a Wishart law has (N + 1)/δ² degrees of freedom."
    )


class Parameters(Description):
    FAMILIES: ClassVar = {
        ("a", "b", "tilt"): "kummer-beta",
        ("a", "b"): "beta",
        ("a", "tilt"): "wishart",
    }

    a: float | None = Field(None, le=1e9, description="Above (N − 1)/2. For `wishart`, α.")
    b: float | None = Field(None, le=1e9, description="Above (N − 1)/2.")
    tilt: Matrix | None = Field(
        None, description="Λ, as a list of rows: of U, or for `wishart` of C."
    )
