"""A workbook's sheet as tab-separated lines, so that it is read like any text."""

import csv
import io
import re
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from stochflow.errors import InputError
from stochflow.runtime.reading import limits
from stochflow.runtime.reading.cells import NUMBER
from stochflow.runtime.reading.layout import MOST_EXAMINED
from stochflow.runtime.reading.lines import Lines, arrow_bytes, split_lines
from stochflow.runtime.reading.names import find_name
from stochflow.runtime.reading.settings import TableFormat

DECLARED_END = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>(?!</c>)')
TOO_WIDE = (
    f"a sheet spans more than the limit of {limits.MOST_SHEET_CELLS:,} cells; clear stray cells "
    "far from the table, or save it as CSV"
)


def sheet_lines(path: Path, form: TableFormat) -> Lines:
    limits.check_bytes(path.stat().st_size, limits.MOST_WORKBOOK_BYTES)
    if zipfile.is_zipfile(path):
        limits.check_archive(path, limits.MOST_WORKBOOK_BYTES)
        _check_spans(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheet = _chosen(book, form.sheet)
    except CalamineError as error:
        raise OSError(error) from None
    text, decimal = io.StringIO(), form.decimal or "."
    rows = sheet.to_python(skip_empty_area=False)
    csv.writer(text, delimiter="\t").writerows(
        [_text(cell, decimal) for cell in row] for row in rows
    )
    return split_lines(arrow_bytes(text.getvalue()))


def _check_spans(path: Path) -> None:
    """Calamine allocates the rectangle around an xlsx sheet's cells before it tells its size."""
    with zipfile.ZipFile(path) as archive:
        for name in (each for each in archive.namelist() if "worksheets/" in each):
            with archive.open(name) as sheet:
                start = sheet.read(4096)
                # Mere formatting stretches the declared range too.
                if _is_too_wide(DECLARED_END, start) and _is_too_wide(
                    FILLED_CELL, start + sheet.read()
                ):
                    raise InputError(TOO_WIDE)


def _is_too_wide(address: re.Pattern[bytes], xml: bytes) -> bool:
    rows = columns = 0
    for found in address.finditer(xml):
        column = sum(26**k * (letter - ord("@")) for k, letter in enumerate(found[1][::-1]))
        rows, columns = max(rows, int(found[2])), max(columns, column)
        if rows * columns > limits.MOST_SHEET_CELLS:
            return True
    return False


def _chosen(book: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    names = book.sheet_names
    if wanted is not None:
        names = [find_name(wanted, names, "there is no sheet")]
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    if any(each.total_height * each.total_width > limits.MOST_SHEET_CELLS for each in sheets):
        raise InputError(TOO_WIDE)
    if len(filled := list(filter(_has_numbers, sheets))) > 1:
        listed = ", ".join(sheet.name for sheet in filled)
        raise InputError(f"several sheets hold data ({listed}); choose one with `sheet`")
    return (filled or sheets)[0]


def _has_numbers(sheet: CalamineSheet) -> bool:
    rows = sheet.to_python(nrows=MOST_EXAMINED)
    return sum(any(NUMBER.fullmatch(str(cell)) for cell in row) for row in rows) > 1


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", decimal)
    return " ".join(str(cell).split())
