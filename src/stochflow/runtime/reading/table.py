"""A user's table, with the means to say where in it something is wrong."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from unicodedata import normalize

import charset_normalizer
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from stochflow.errors import InputError
from stochflow.runtime.reading.layout import LINES_EXAMINED, NUMBER, Layout, find_layout
from stochflow.runtime.reading.settings import TableFormat

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
MOST_BYTES = 4_000_000_000


@dataclass(frozen=True)
class Table:
    path: Path
    columns: dict[str, Any]
    """Arrow arrays, by name."""
    format: TableFormat
    layout: Layout | None = None

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def name(self, wanted: str) -> str:
        """The column meant, whatever its letter case."""
        return find_name(wanted, list(self.columns), f"{self.path} has no column")

    def unit(self, name: str) -> str:
        """In brackets after a column's name, or in a line below it."""
        if bracketed := re.search(r"[(\[]([^()\[\]:]*)[)\]]$", name):
            return bracketed[1].strip()
        below = dict(zip(self.columns, self.layout.units if self.layout else [], strict=False))
        return below.get(name, "").strip(" ()[]")

    def place(self, row: int) -> str:
        return f"line {self.layout.lines[row]}" if self.layout else f"row {row + 1}"

    def fault(self, name: str, row: int, problem: str) -> InputError:
        cell = self.columns[name][int(row)]
        value = str(cell)[:60] if cell.is_valid else ""
        return InputError(f"{self.path}, {self.place(row)}, column '{name}': '{value}' {problem}")


def find_name(wanted: str, names: Sequence[str], absent: str) -> str:
    if wanted in names:
        return wanted
    folded = {name.casefold(): name for name in names}
    if (key := normalize("NFC", wanted.strip()).casefold()) in folded:
        return folded[key]
    close = get_close_matches(key, folded, 1)
    listed = ", ".join(f"'{name}'" for name in names[:12]) + (", …" if len(names) > 12 else "")
    remedy = f"write '{folded[close[0]]}' if that is meant" if close else f"choose from {listed}"
    raise InputError(f"{absent} '{wanted}'; {remedy}")


def read_table(path: Path, form: TableFormat | None = None) -> Table:
    form = form or TableFormat()
    try:
        if path.is_file() and path.stat().st_size > MOST_BYTES:
            raise InputError(
                f"tables are limited to {MOST_BYTES // 10**9} GB; leave out what is not needed"
            )
        if path.suffix.lower() in {".parquet", ".pq"}:
            table, layout = pq.read_table(path, use_threads=False), None
            if not table.num_rows or not table.num_columns:
                raise InputError("there are no rows of data; check that the export is complete")
        else:
            lines = (
                _sheet_lines(path, form.sheet) if path.suffix.lower() in WORKBOOKS else _lines(path)
            )
            layout = find_layout(lines, form.header)
            table = _parse(lines, layout)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (pa.ArrowException, OSError, CalamineError, csv.Error) as error:
        reason = str(error).partition("\n")[0][:150]
        raise InputError(f"{path} cannot be read ({reason}); save it again as CSV") from None
    names = _distinct(layout.names if layout else table.column_names)
    return Table(path, dict(zip(names, table.columns, strict=True)), form, layout)


def _lines(path: Path) -> list[str]:
    with pa.input_stream(path) as stream:  # unpacks .gz and the like
        encodings = ["utf_8", "utf_16", "cp1252"]
        matches = charset_normalizer.from_bytes(stream.read(), cp_isolation=encodings, threshold=99)
    # Its own ranking takes Greek letters and minus signs in UTF-8 for Windows text.
    text = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if text is None or "\0" in str(text):
        raise InputError("this is not a text table; save it as CSV in UTF-8, or as xlsx")
    return str(text).splitlines()


def _sheet_lines(path: Path, sheet: str | None) -> list[str]:
    """A sheet as tab-separated lines, so that it is read like any text."""
    book = CalamineWorkbook.from_path(path)
    if sheet is None:
        filled = [name for name in book.sheet_names if _has_numbers(book, name)]
        if len(filled) > 1:
            listed = ", ".join(filled)
            raise InputError(f"several sheets hold data ({listed}); choose one with `sheet`")
        sheet = (filled or book.sheet_names)[0]
    name = find_name(sheet, book.sheet_names, "there is no sheet")
    text = io.StringIO()
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    csv.writer(text, delimiter="\t").writerows(map(_cell_text, row) for row in rows)
    return text.getvalue().splitlines()


def _has_numbers(book: CalamineWorkbook, sheet: str) -> bool:
    rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(nrows=LINES_EXAMINED)
    return sum(any(NUMBER.fullmatch(str(cell)) for cell in row) for row in rows) > 1


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(str(cell).split())


def _parse(lines: list[str], layout: Layout) -> Any:
    def refuse(row: Any) -> str:
        bad.append(row.number)
        return "error"

    bad: list[int] = []
    rows = (lines[number - 1] for number in layout.lines)
    if layout.separator == " ":
        rows = (" ".join(row.split()) for row in rows)
    text = "\n".join([*rows, ""]).encode()
    lines.clear()
    try:
        return pyarrow.csv.read_csv(
            pa.py_buffer(text),
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(len(layout.names)))),
                use_threads=False,
                block_size=1 << 24,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=layout.separator, newlines_in_values=True, invalid_row_handler=refuse
            ),
            pyarrow.csv.ConvertOptions(true_values=[], false_values=[], strings_can_be_null=True),
        )
    except pa.ArrowInvalid:
        if not bad:
            raise
    raise InputError(
        f"line {layout.lines[bad[0] - 1]} does not have the {len(layout.names)} fields of the "
        "other lines; complete or delete it"
    )


def _distinct(names: Sequence[str]) -> list[str]:
    """Unnamed columns are called by their place, and repeated names are numbered."""
    seen: Counter[str] = Counter()
    result = []
    for place, name in enumerate(names, 1):
        name = normalize("NFC", name.strip()) or f"column {place}"
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result
