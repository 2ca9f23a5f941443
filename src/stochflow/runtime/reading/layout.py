"""Finding the table in a text: its separator, its header and its rows."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from stochflow.errors import InputError

SEPARATORS = "\t;,| "
LINES_EXAMINED = 200
BLANK = re.compile(r'[\s;,|"]*')
NUMBER = re.compile(r"\s*[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")
DATE = re.compile(r"\s*\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")
SUMMARY_ROW = re.compile(r'[\s;,|"]*((grand )?totals?|sum|average):?"? *[\t;,|]', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    lines: list[int]
    """The number of each data line, from 1."""
    units: list[str]
    """The cells of a line of text between the header and the data."""


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = line.strip()
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def find_layout(lines: list[str], header: int | None) -> Layout:
    """Titles and comments may come first; the header is the one full line above the data."""
    filled = [number for number, line in enumerate(lines, 1) if not BLANK.fullmatch(line)]
    content = [number for number in filled if not _is_comment(lines[number - 1])]
    content = [number for number in content if number > (header or 0)]
    if not content:
        raise InputError("there are no rows of data; check that the export is complete")
    examined = content[:LINES_EXAMINED]
    separator, width = _separator([lines[number - 1] for number in examined])
    cells = {number: split(lines[number - 1], separator) for number in examined}
    data = [number for number in examined if _is_data(cells[number], width)]
    if not data:
        raise InputError("there are no rows of numbers; check that the export is complete")

    if header is None:
        header = _header(
            {n: row for n, row in cells.items() if n <= data[0]}, cells[data[-1]], width
        )
    names = split(lines[header - 1].lstrip("# "), separator) if header else []
    if len(names) == width + 1 and names[0].endswith(":"):
        del names[0]  # a caption, as in NIST's "Data:  y  x"
    if len(names) == width - 1 and cells[data[0]][-1].strip():
        names.insert(0, "")  # R writes no name above its row labels
    names += [""] * (width - len(names))
    # Lines of text between the header and the numbers hold units or logger settings.
    rows = [n for n in content if n > header and (n >= data[0] or _has_value(cells[n]))]
    while rows and SUMMARY_ROW.match(lines[rows[-1] - 1]):
        rows.pop()
    if not rows:
        raise InputError("there are no rows of data; check that the export is complete")
    between = [row for n, row in cells.items() if header < n < rows[0] and len(row) == width]
    return Layout(separator, [name.strip() for name in names[:width]], rows, (between or [[]])[0])


def _is_comment(line: str) -> bool:
    """Spreadsheet errors such as #N/A also start with a hash, and so may a first column's name."""
    return bool(re.match(r"\s*(```|#(?![A-Z/0]{3,}[!?]?([\t;,|]|$)|[\t;,|]))", line))


def _separator(lines: list[str]) -> tuple[str, int]:
    """The first separator that cuts most lines into the same number of fields, and that number."""
    for separator in SEPARATORS:
        width, count = Counter(len(split(line, separator)) for line in reversed(lines)).most_common(
            1
        )[0]
        if width > 1 and count > len(lines) / 2:
            # One column of decimal commas looks like two of whole numbers, but for its header.
            lone = separator == "," and all(NUMBER.fullmatch(line) for line in lines[1:])
            if not lone or "," in lines[0]:
                return separator, width
    return "\t", 1


def _has_value(cells: list[str]) -> bool:
    return any(NUMBER.fullmatch(cell) or DATE.match(cell) for cell in cells)


def _is_data(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return (
        len(cells) == width and _has_value(cells) and (len(filled) > 2 or len(filled) >= width / 2)
    )


def _header(rows: dict[int, list[str]], below: list[str], width: int) -> int:
    """Among the lines down to the first with a number in it."""
    *above, first = rows
    filled = {number: sum(bool(cell.strip()) for cell in rows[number]) for number in rows}
    full = [
        n for n in above if len(rows[n]) >= width - 1 and filled[n] >= max(filled[first] - 1, 1)
    ]
    full = [n for n in full if filled[n] == max(filled[m] for m in full)]
    if len(full) == 1:
        return full[0]
    if full:
        raise InputError(
            f"lines {full[0]} and {full[-1]} could both hold the column names; "
            f"say which with `header: {full[0]}` or `header: {full[-1]}`"
        )
    cells = [cell.strip() for cell in rows[first]]
    counts = any(cells == [str(start + k) for k in range(width)] for start in (0, 1))
    # A name, or nothing, and then numbers such as depths. Above labels, it may be a label itself.
    if counts or not cells[0] or (not _has_value(cells[:1]) and _has_value(below[:1])):
        return first
    raise InputError(
        f"line {first} holds numbers; set `header: {first}` if they name the columns, "
        "or `header: 0` if the table has no names"
    )
