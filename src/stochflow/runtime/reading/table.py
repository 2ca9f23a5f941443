"""A user's table, with the means to say where in it something is wrong."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pyarrow as pa

from stochflow.errors import InputError
from stochflow.runtime.reading.delimited import as_written, parse_rows
from stochflow.runtime.reading.layout import Layout, find_layout
from stochflow.runtime.reading.limits import NO_ROWS
from stochflow.runtime.reading.lines import read_lines
from stochflow.runtime.reading.names import distinct, find_name
from stochflow.runtime.reading.parquet import read_parquet
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.reading.workbooks import sheet_lines

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET, NETCDF = {".parquet", ".pq", ".parq"}, {".nc", ".nc4", ".cdf", ".netcdf"}
REPEAT = re.compile(r" \(([2-9]|\d\d+)\)$")
# HOBO loggers write "Temp, °C (LGR S/N: 1234)".
UNIT_IN_NAME = re.compile(r"[(\[]([^()\[\]:]*)[)\]]$|, (\S+) \(LGR .*")


@dataclass(frozen=True)
class Table:
    path: Path
    columns: dict[str, Any]
    """Arrow arrays, by name."""
    format: TableFormat
    layout: Layout | None = None
    units: dict[str, str] = field(default_factory=dict)
    """Those that the file gives apart from the names."""
    variables: dict[str, list[str]] = field(default_factory=dict)
    """The columns of each NetCDF variable."""
    has_decimal_commas: bool = False

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def name(self, wanted: str) -> str:
        """The column meant, whatever its letter case."""
        return find_name(wanted, self.columns, f"{self.path} has no column")

    def unit(self, name: str) -> str:
        """In brackets after a column's name, or in a line below it."""
        found = UNIT_IN_NAME.search(REPEAT.sub("", name))
        return (
            (found[1] or found[2] or "").strip()
            if found
            else self.units.get(name, "").strip(" ()[]")
        )

    def written(self, name: str) -> Any:
        """A column as the text in the file."""
        column = self.columns[name]
        if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
            raise InputError(
                f"{self.path}, column '{name}' holds {column.type}; leave it out with `columns`"
            )
        if self.layout and not pa.types.is_string(column.type):
            return as_written(self.layout, list(self.columns).index(name))
        return column.cast(pa.string())

    def place(self, row: int) -> str:
        return f"line {self.layout.rows.numbers[row]}" if self.layout else f"row {row + 1}"

    def fault(self, name: str, row: int, problem: str) -> InputError:
        value = " ".join((self.written(name)[int(row)].as_py() or "").split())[:60]
        return InputError(f"{self.path}, {self.place(row)}, column '{name}': '{value}' {problem}")


def read_table(
    path: Path,
    form: TableFormat | None = None,
    time: str | None = None,
    wanted: Collection[str] = (),
) -> Table:
    """In NetCDF, the rows run along `time`, and other variables than the `wanted` stay unread."""
    form, suffix = form or TableFormat(), path.suffix.lower()
    try:
        if suffix in NETCDF:
            table = _netcdf(path, form, time, wanted)
        elif suffix in PARQUET:
            names, columns = read_parquet(path)
            table = Table(path, dict(zip(distinct(names), columns, strict=True)), form)
        else:
            table = _delimited(path, form, is_sheet=suffix in WORKBOOKS)
        if not table.columns or not len(table):
            raise InputError(NO_ROWS)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path} does not fit in memory; leave out what is not needed") from None
    except (pa.ArrowException, OSError, BadZipFile, csv.Error) as error:
        reason = str(error).partition("\n")[0][:150]
        raise InputError(f"{path} cannot be read ({reason}); save it again as CSV") from None
    return table


def _delimited(path: Path, form: TableFormat, is_sheet: bool) -> Table:
    lines = sheet_lines(path, form) if is_sheet else read_lines(path, form.encoding)
    layout = find_layout(lines, form.header, "\t" if is_sheet else None)
    # A sheet's cells of text say nothing about those that hold true numbers.
    commas = form.decimal == "," if form.decimal else layout.has_decimal_commas and not is_sheet
    names = distinct(layout.names)
    columns = dict(zip(names, parse_rows(layout, commas), strict=True))
    units = dict(zip(names, layout.units, strict=False))
    return Table(path, columns, form, layout, units, has_decimal_commas=commas)


def _netcdf(path: Path, form: TableFormat, time: str | None, wanted: Collection[str]) -> Table:
    from stochflow.runtime.reading.netcdf import read_variables  # slow to import

    try:
        variables = read_variables(path, time, wanted)
    except RuntimeError as error:  # what the library raises for damaged content
        raise OSError(error) from None
    return Table(
        path,
        {name: column for each in variables for name, column in each.columns.items()},
        form,
        units={name: each.unit for each in variables for name in each.columns},
        variables={each.name: list(each.columns) for each in variables},
    )
