"""The config keys of one substructure."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from stochflow.runtime.models.priors import Distribution
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.settings import WHOLE, AnyCase, InputFile, OneOrMore, Settings

Support = AnyCase[Literal["free", "pinned", "sliding", "clamped"]]
Ratio = Annotated[float, Field(ge=0, lt=1)]
Count = Annotated[int, Field(ge=1), WHOLE]
SECTIONS = {
    "beam": [{"radius"}, {"width", "height"}, {"area", "inertia"}],
    "rod": [{"radius"}, {"width", "height"}, {"area"}],
}


def _is_number(value: Any) -> bool:
    with suppress(TypeError, ValueError, OverflowError):
        float(value)
        return True
    return False


class Matrix(Settings):
    file: OneOrMore[InputFile] | None = Field(
        None, description="A bare path is short for this. Several are specimens of one part."
    )
    name: str | None = Field(None, description="The variable, in a file with several.")
    rows: list[list[float]] | None = Field(
        None, description="A bare list of rows, a diagonal or a number is short for this."
    )

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, value: Any) -> Any:
        if isinstance(value, dict | Matrix):
            return value
        items = value if isinstance(value, list) else [value]
        if all(map(_is_number, items)):
            return {"rows": [items]}
        return {"rows": items} if isinstance(items[0], list) else {"file": items}

    @model_validator(mode="after")
    def _is_given_once(self) -> Self:
        if (self.file is None) == (self.rows is None):
            raise ValueError("give a file, or the rows")
        if self.rows is not None and (len(set(map(len, self.rows))) != 1 or not self.rows[0]):
            raise ValueError("the rows are empty or differ in length; complete them")
        return self


class Member(Settings):
    length: Distribution = Field(description="Any property may be a distribution.")
    E: Distribution = Field(description="Young's modulus.")
    density: Distribution = Field(description="Mass per volume.")
    radius: Distribution | None = Field(None, description="Of a solid round section.")
    width: Distribution | None = Field(None, description="Of a rectangle.")
    height: Distribution | None = Field(
        None, description="Of a rectangle, in the direction of the deflection."
    )
    area: Distribution | None = Field(None, description="Of any other section.")
    inertia: Distribution | None = Field(None, description="Its second moment of area, for a beam.")
    ends: tuple[Support, Support] = Field(
        ("free", "free"), description="Each `free`, `pinned`, `sliding` or `clamped`."
    )
    elements: Annotated[int, Field(ge=1, le=1000), WHOLE] | None = Field(
        None, description="By default, enough for the top frequency."
    )

    @property
    def properties(self) -> dict[str, Any]:
        return self.model_dump(exclude={"ends", "elements"}, exclude_none=True)


class Dispersion(Settings):
    mass: Ratio | None = Field(
        None, description="A bare number is for mass and stiffness, or for measured FRFs."
    )
    stiffness: Ratio | None = Field(
        None, description="δ of the thesis' (4.3). By default 0, or that of the specimens."
    )
    damping: Ratio | None = Field(None, description="Of viscous and structural damping.")
    frf: Ratio | None = Field(None, description="Of the receptance matrix, in place of the others.")
    passive: bool = Field(
        True, description="Whether random FRFs never create energy. The thesis' may."
    )


class Substructure(TableFormat):
    beam: Member | None = Field(None, description="A built-in beam, in bending.")
    rod: Member | None = Field(None, description="A built-in rod, in tension.")
    stiffness: Matrix | None = Field(
        None, description="Matrix Market, Harwell-Boeing, MATLAB, npz, npy or CSV."
    )
    mass: Matrix | None = Field(
        None,
        description="It may be singular. Of one dof, it may be a distribution, as may `stiffness`.",
    )
    fixed: OneOrMore[Count] | None = Field(
        None, description="Degrees of freedom of the matrices that do not move."
    )
    frf: OneOrMore[InputFile] | None = Field(
        None, description="UFF files or tables that together hold the measured FRFs."
    )
    specimens: Annotated[list[InputFile], Field(min_length=2)] | None = Field(
        None, description="In place of `frf`, one such file per specimen. They give the dispersion."
    )
    quantity: AnyCase[Literal["receptance", "mobility", "accelerance"]] | None = Field(
        None, description="By default, what a UFF file says, and receptance in a table."
    )
    damping: Distribution | None = Field(
        None, description="The modal ratio. A file or rows stand for `damping_matrix`."
    )
    damping_matrix: Matrix | None = Field(None, description="Viscous.")
    rayleigh: tuple[Distribution, Distribution] | None = Field(
        None, description="α and β of the viscous damping αM + βK."
    )
    loss_factor: Distribution | None = Field(
        None, description="η of the structural damping K(1 + iη)."
    )
    structural_damping: Matrix | None = Field(
        None, description="D of K + iD. A bare number stands for `loss_factor`."
    )
    stiffness_scale: Distribution | None = Field(
        None, description="A factor on the whole stiffness."
    )
    mass_scale: Distribution | None = Field(None, description="A factor on the whole mass.")
    dispersion: Dispersion = Field(Dispersion(), description="Nonparametric uncertainty.")
    modes: Annotated[int, Field(ge=1, le=1000), WHOLE] | None = Field(
        None,
        description=(
            "Modes that keep their inertia. By default all, or of a large part those to twice "
            "the top frequency."
        ),
    )
    residual: bool = Field(True, description="Whether the other modes keep their flexibility.")

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        value = dict(value)
        for key in "stiffness", "mass":
            if (
                isinstance(law := value.get(key), dict)
                and _is_law(law)
                and not value.get(f"{key}_scale")
            ):
                value |= {key: 1, f"{key}_scale": law}
        if _is_number(bare := value.get("dispersion")):
            is_measured = value.get("frf") or value.get("specimens")
            value["dispersion"] = dict.fromkeys(
                ["frf"]
                if is_measured
                else ["stiffness", "mass"][
                    : 1 + any(value.get(key) is not None for key in ("mass", "beam", "rod"))
                ],
                bare,
            )
        if value.get("damping") is not None and not _is_law(value["damping"]):
            value.setdefault("damping_matrix", value.pop("damping"))
        if _is_law(value.get("structural_damping")):
            value.setdefault("loss_factor", value.pop("structural_damping"))
        return value

    @model_serializer(mode="wrap")
    def _without_unset_keys(self, serialize: SerializerFunctionWrapHandler) -> Any:
        return {key: value for key, value in serialize(self).items() if value is not None}

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        sources = [
            key for key in ("beam", "rod", "stiffness", "frf", "specimens") if getattr(self, key)
        ]
        if len(sources) != 1 and (sources or not (self.mass or self.damping_matrix)):
            raise ValueError(
                "give one of `beam`, `rod`, `stiffness` with `mass`, `frf` and `specimens`"
            )
        of_matrices = ["mass", "fixed", "damping_matrix", "structural_damping"]
        others = [
            *of_matrices,
            "damping",
            "rayleigh",
            "loss_factor",
            "stiffness_scale",
            "mass_scale",
            "modes",
        ]
        foreign = others if self.is_measured else ["quantity", *of_matrices * bool(self.member)]
        if given := [key for key in foreign if getattr(self, key) is not None]:
            raise ValueError(
                f"`{given[0]}` does not go with `{(sources or ['mass'])[0]}`; remove it"
            )
        if (
            self.member
            and (given_keys := set(self.member.properties) - {"length", "E", "density"})
            not in SECTIONS[sources[0]]
        ):
            forms = ", or ".join(
                " and ".join(f"`{key}`" for key in sorted(each)) for each in SECTIONS[sources[0]]
            )
            raise ValueError(
                f"the section has {', '.join(sorted(given_keys)) or 'no size'}; give {forms}"
            )
        by_matrix = self.dispersion.mass or self.dispersion.stiffness or self.dispersion.damping
        if (self.is_measured or self.dispersion.frf) and by_matrix:
            raise ValueError("FRFs have the dispersion `frf` alone; remove the others")
        return self

    @property
    def member(self) -> Member | None:
        return self.beam or self.rod

    @property
    def is_measured(self) -> bool:
        return bool(self.frf or self.specimens)

    @property
    def properties(self) -> dict[str, Any]:
        own = self.model_dump(
            include={"damping", "loss_factor", "stiffness_scale", "mass_scale"}, exclude_none=True
        )
        own |= dict(zip(("rayleigh_mass", "rayleigh_stiffness"), self.rayleigh or (), strict=False))
        return own | (self.member.properties if self.member else {})

    def as_written(self, name: str) -> str:
        """The scale of a unit mass or stiffness is that mass or stiffness."""
        key = name.removesuffix("_scale")
        return key if key != name and getattr(self, key) == Matrix(rows=[[1]]) else name

    @property
    def files(self) -> list[Path]:
        matrices = (value for _, value in self if isinstance(value, Matrix))
        return [
            *(path for each in matrices for path in each.file or []),
            *(self.frf or []),
            *(self.specimens or []),
        ]


def _is_law(value: Any) -> bool:
    return _is_number(value) or (
        isinstance(value, dict) and not set(value) & set(Matrix.model_fields)
    )
