"""What each work shows, which studies regenerate it, and the values that it published.

Each work is a folder with a `catalogue.yaml`. Planning reads them, so this imports no NumPy.
"""

from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from stochflow.runtime.settings import Settings
from stochflow.runtime.yaml_text import read_yaml

FOLDER = Path(__file__).parent
WORKS = (
    "das_chaos",
    "das_measurements",
    "das_dynamics",
    "das_matrices",
    "sirlanci",
    "chantrasmi",
    "glue",
    "argyris",
)


class Published(Settings):
    """Values that share a rule of agreement. Without one, ours must round to the printed digits."""

    values: dict[str, Decimal]
    within: float | None = None
    percent: float | None = None
    factor: float | None = None
    ours: Literal["at most", "at least"] | None = None
    basis: str = ""
    """Where the rule comes from."""
    differs: str = ""
    """The reason for a difference, shown only if there is one."""
    only: list[str] | None = None
    """The values that the reason is for, if not for all."""
    is_open: bool = False
    """Whether the cause is only narrowed down."""
    incomparable: str = ""
    in_kind: bool = False
    """Whether the values say something of the method, and so hold for a stand-in too."""

    @model_validator(mode="after")
    def _has_one_rule_with_a_basis(self) -> Self:
        rules = sum(
            rule is not None for rule in (self.within, self.percent, self.factor, self.ours)
        )
        if rules > 1 or (rules and not self.basis):
            raise ValueError("give at most one rule, and its `basis`")
        if not set(self.only or []) <= set(self.values):
            raise ValueError("`only` names a value that is not there")
        return self


class Exhibit(Settings):
    """A figure or table. Its name, such as `das_figure_2_5`, says which."""

    shows: str
    made_by: str | None = None
    """`module.function` in the work's folder, called with the stored studies and the options."""
    studies: list[str] = Field([])
    options: dict[str, Any] = Field({})
    data: str = ""
    """The work's data, if they are not available and a simulated study stands in for them."""
    published: list[Published] = Field([])
    incomparable: str = ""

    @model_validator(mode="after")
    def _is_compared_or_says_why_not(self) -> Self:
        if bool(self.published) == bool(self.incomparable):
            raise ValueError("give either `published` or `incomparable`")
        if bool(self.made_by) != bool(self.studies) or (self.published and not self.made_by):
            raise ValueError("a computed exhibit needs `made_by` and `studies`")
        return self


class Work(Settings):
    title: str
    about: str
    exhibits: dict[str, Exhibit]


def catalogue_file(work: str) -> Path:
    return FOLDER / work / "catalogue.yaml"


@cache
def works() -> dict[str, Work]:
    return {name: Work.model_validate(read_yaml(catalogue_file(name))) for name in WORKS}


def is_table(name: str) -> bool:
    return name.split("_")[1] == "table"


def recipes() -> dict[str, dict[str, Any]]:
    """By computed exhibit, all that making it may know. The published values are not among it."""
    return {
        name: exhibit.model_dump(include={"studies", "options", "data"})
        | {"made_by": f"{folder}.{exhibit.made_by}"}
        for folder, work in works().items()
        for name, exhibit in work.exhibits.items()
        if exhibit.made_by
    }


def source_of(recipe: dict[str, Any]) -> Path:
    return FOLDER.joinpath(*recipe["made_by"].split(".")[:-1]).with_suffix(".py")
