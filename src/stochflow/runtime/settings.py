"""What the settings of every kind share. Planning imports this, so it imports no NumPy."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationInfo,
    model_validator,
)

from stochflow.errors import closest, suggestion
from stochflow.runtime.files import EXAMPLES

T = TypeVar("T")
TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".nc"}
MOST_DRAWS = 1_000_000_000


def _lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _hyphenated(value: Any) -> Any:
    return re.sub("[_ –]", "-", _lower_case(value)) if isinstance(value, str) else value


def _whole_number(value: Any) -> Any:
    """YAML reads 1e5 as text, and `true` would pass for 1."""
    if isinstance(value, bool):
        return str(value)
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def refuse_placeholders(path: str) -> None:
    if re.search("[{}]|<.*>", path):
        raise ValueError(
            f"Snakemake takes the {{ }} or < > in '{path}' for placeholders; rename it"
        )


def expanded(path: Path) -> Path:
    """With `~` and `$EXAMPLES` written out. `Path.expanduser` fails on the name `~old.csv`."""
    if path.parts[:1] == ("$EXAMPLES",):
        return EXAMPLES.joinpath(*path.parts[1:])
    return Path(os.path.expanduser(path))  # noqa: PTH111


def existing_file(path: Path) -> Path:
    # pathlib would raise for a long name. A Parquet table may be a folder of parts.
    is_there = os.path.exists if path.suffix == ".parquet" else os.path.isfile
    if not is_there(path := expanded(path)):
        if os.path.isdir(path):  # noqa: PTH112
            raise ValueError(f"{path} is a folder; name a file in it")
        remedy = f"give its path from {Path.cwd()}, or in full"
        with suppress(OSError):
            if meant := closest(path.name, (each.name for each in path.parent.glob("*.*")), 0.8):
                remedy = f"write '{path.parent / meant}' if that is meant, or {remedy}"
        raise ValueError(f"there is no file {path}; {remedy}")
    refuse_placeholders(str(path))
    return path


def files_named(path: Path, suffixes: Collection[str], sort: str) -> list[Path]:
    """A file, those of a sort in a folder, or those that a pattern matches, with 2 before 10."""
    path = expanded(path)
    if os.path.isdir(path) and path.suffix != ".parquet":  # noqa: PTH112  a long name would raise
        found = [file for file in path.glob("[!.~]*") if file.suffix.lower() in suffixes]
        if not found:
            raise ValueError(f"the folder {path} holds no {sort}; check the path")
    else:
        found = [] if os.path.exists(path) else [*map(Path, glob(str(path)))]  # noqa: PTH110, PTH207
    found.sort(key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), str(file)))
    return [existing_file(file) for file in found or [path]]


def truth(value: Any) -> bool | None:
    """What a word such as `true`, `No` or `off` means."""
    with suppress(ValueError):
        if isinstance(value, bool) or str(value).isalpha():
            return TypeAdapter(bool).validate_python(value)
    return None


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


AnyCase = Annotated[T, BeforeValidator(_lower_case)]
Hyphenated = Annotated[T, BeforeValidator(_hyphenated)]
OneOrMore = Annotated[list[T], BeforeValidator(_listed), Field(min_length=1)]
WHOLE = BeforeValidator(_whole_number)
Integer = Annotated[int, WHOLE]
STORED = {"stored": True}
"""The context for validating settings that were stored with a result, whose files may be gone."""


def _input_file(path: Path, info: ValidationInfo) -> Path:
    return path if info.context == STORED else existing_file(path)


def _table_files(paths: list[Path], info: ValidationInfo) -> list[Path]:
    if info.context == STORED:
        return paths
    return [file for path in paths for file in files_named(path, TABLE_SUFFIXES, "tables")]


InputFile = Annotated[Path, AfterValidator(_input_file)]
TableFiles = Annotated[OneOrMore[Path], AfterValidator(_table_files)]


def _auto_as_none(value: Any) -> Any:
    return None if _lower_case(value) == "auto" else value


OrAuto = Annotated[T | None, BeforeValidator(_auto_as_none)]


Moment = Annotated[str, BeforeValidator(str)]


def _pairs(value: Any) -> Any:
    return (
        [value] if isinstance(value, list) and value and not isinstance(value[0], list) else value
    )


Windows = Annotated[list[tuple[Moment, Moment]], BeforeValidator(_pairs)]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _knows_every_key(cls, value: Any) -> Any:
        """First of all, since a misspelt key also makes the right one missing."""
        known = cls.model_fields
        for key in value if isinstance(value, dict) else ():
            if key not in known:
                otherwise = "`stochflow reference` lists the keys" * (len(known) > 12)
                raise ValueError(
                    f"there is no key `{key}`; {suggestion(key, known, otherwise, '`')}"
                )
        return value


class Draws(Settings):
    draws: Integer = Field(10_000, ge=10, le=MOST_DRAWS, description="Number of samples.")


class Level(Settings):
    level: float = Field(0.95, gt=0, lt=1, description="Probability of the intervals.")


class Resources(Settings):
    ranks: Annotated[int, Field(ge=1), WHOLE] | None = Field(
        None, description="Most MPI ranks of one step."
    )
    mem_mb: Annotated[int, Field(ge=1), WHOLE] | None = Field(
        None, description="Memory of a step's first try, in MB per rank. Estimated if not given."
    )
    runtime: Annotated[int, Field(ge=1), WHOLE] | None = Field(
        None, description="Time of a step's first try, in minutes. Estimated if not given."
    )


class Need(NamedTuple):
    """Another study whose results one reads."""

    key: str
    study: str
    kinds: tuple[str, ...]


class Study(Draws, Level):
    resources: Resources = Field(
        Resources(), description="Limits and requests for the study's jobs."
    )

    @property
    def needs(self) -> list[Need]:
        return []

    @property
    def user_files(self) -> list[Path]:
        """Those that its model is made from."""
        return []

    @property
    def all_user_files(self) -> list[Path]:
        return self.user_files
