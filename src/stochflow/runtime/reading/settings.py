"""The keys that settle how a table is read."""

import codecs
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field

from stochflow.runtime.reading.names import find_name
from stochflow.runtime.settings import WHOLE, AnyCase, OneOrMore, Settings


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"there is no encoding '{name}'; write one like cp1251 or gbk") from None


def _zone(name: str) -> str:
    return find_name(name, sorted(available_timezones()), "there is no time zone")


class TableFormat(Settings):
    header: Annotated[int, Field(ge=0), WHOLE] | None = Field(
        None,
        description="Line of the column names, or 0 if there are none. Found if not given.",
    )
    sheet: str | None = Field(None, description="The sheet to read, in a workbook with several.")
    encoding: Annotated[str, AfterValidator(_encoding)] | None = Field(
        None, description="Of a text that is not in UTF-8, UTF-16 or Windows-1252."
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal mark, where a value such as `1,234` leaves it open."
    )
    day_first: bool | None = Field(
        None,
        description="Whether `01/02/2024` is in February, where no date in the file settles it.",
    )
    time_zone: Annotated[str, AfterValidator(_zone)] | None = Field(
        None, description="Such as `Europe/Berlin`, for local times that span a clock change."
    )
    missing: OneOrMore[str] | None = Field(
        None, description="Values that mean no reading, besides the usual ones."
    )
    fill_values: AnyCase[Literal["drop", "keep"]] = Field(
        "drop", description="What to do with −999 and the like, far from a column's other values."
    )
