"""The keys that settle how a table is read."""

from typing import Annotated, Literal

from pydantic import Field

from stochflow.runtime.settings import WHOLE, OneOrMore, Settings


class TableFormat(Settings):
    header: Annotated[int, Field(ge=0), WHOLE] | None = Field(
        None,
        description="Line of the column names, or 0 if there are none. Found if not given.",
    )
    sheet: str | None = Field(None, description="The sheet to read, in a workbook with several.")
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal mark, where a value such as `1,234` leaves it open."
    )
    day_first: bool | None = Field(
        None,
        description="Whether `01/02/2024` is in February, where no date in the file settles it.",
    )
    missing: OneOrMore[str] | None = Field(
        None, description="Values that mean no reading, besides the usual ones."
    )
