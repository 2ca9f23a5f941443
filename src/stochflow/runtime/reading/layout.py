"""Finding the table in a text: its header and its rows."""

import re
from dataclasses import dataclass
from statistics import median_low

import numpy as np
import pyarrow.compute as pc

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.cells import is_value, is_word
from stochflow.runtime.reading.limits import NO_ROWS, check_shape
from stochflow.runtime.reading.lines import Lines
from stochflow.runtime.reading.separators import find_separator, has_decimal_commas, split

FEWEST_EXAMINED, MOST_EXAMINED, BYTES_EXAMINED = 20, 400, 100_000
TOTAL = re.compile(r"((grand )?totals?|sum|average):?", re.IGNORECASE)
NOTE = re.compile(r"[^\W\d]\S* .*")
CAPTION = re.compile(r".*:|%|//|!")
UNIT_OR_RULE = re.compile(r"[(\[].*[)\]]|[-=]*")

Rows = dict[int, list[str]]
"""The cells of lines, by their place in the text."""


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    units: list[str]
    """The cells of a line of text between the header and the data."""
    has_decimal_commas: bool
    rows: Lines


def find_layout(lines: Lines, header_line: int | None, separator: str | None = None) -> Layout:
    """Any text may come first: the table is where rows of numbers have the same fields."""
    places = np.flatnonzero(lines.with_content() & (lines.numbers > (header_line or 0)))
    if not len(places):
        raise InputError(NO_ROWS)
    head = _head(lines, places[:MOST_EXAMINED])
    header = int(lines.numbers.searchsorted(header_line or 0, "right")) - 1
    if separator:
        width = len(split(head[places[0]], separator))
    else:
        separator, width = find_separator(
            [*([lines[header]] if header_line else []), *head.values()]
        )
    check_shape(len(places), width)
    cells = {place: split(line, separator) for place, line in head.items()}
    first = _first_full_row(cells, width)
    if header_line is None:
        header = _header(lines, cells, first, separator)

    # Lines of text between the header and the numbers hold units or logger settings.
    between = [
        k for k in cells if header < k < first and (_is_text(cells[k]) or _is_units(cells[k]))
    ]
    units = [cells[k] for k in between if len(cells[k]) == width]
    is_row = (places > header) & ~np.isin(places, between)
    if header >= 0:  # joined exports repeat it
        is_row &= ~np.asarray(pc.equal(lines.text, lines.text[header]))[places]
    rows = lines.only(_without_footer(lines, places[is_row], separator, width))
    names = _names(lines[header], separator, cells[first]) if header >= 0 else [""] * width
    commas = has_decimal_commas([row for k, row in cells.items() if k > header], separator)
    return Layout(separator, names, units[0] if units else [], commas, rows)


def _head(lines: Lines, places: Array) -> dict[int, str]:
    sizes = np.cumsum(lines.offsets[places + 1] - lines.offsets[places])
    count = max(int(sizes.searchsorted(BYTES_EXAMINED)), FEWEST_EXAMINED)
    return {place: lines[place] for place in places[:count].tolist()}


def _is_text(cells: list[str]) -> bool:
    return not any(map(is_value, cells)) and any(map(is_word, cells))


def _is_units(cells: list[str]) -> bool:
    return all(map(UNIT_OR_RULE.fullmatch, cells))


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _first_full_row(cells: Rows, width: int) -> int:
    """The first with as many numbers as most have, and no word where most have a number."""
    marks = {k: list(map(is_value, row)) for k, row in cells.items() if len(row) == width}
    marks = {k: row for k, row in marks.items() if any(row)}
    if not marks:
        raise InputError("there are no rows of numbers; check that the export is complete")
    usual = median_low(map(sum, marks.values()))
    numeric = np.flatnonzero(np.mean(list(marks.values()), axis=0) >= 0.5)
    full = [k for k, row in marks.items() if sum(row) >= usual]
    return next((k for k in full if not any(is_word(cells[k][j]) for j in numeric)), full[0])


def _header(lines: Lines, cells: Rows, first: int, separator: str) -> int:
    """The fullest of the last lines of text above the numbers."""
    width = len(cells[first])
    above = {k: row for k, row in cells.items() if k < first}
    texts = [k for k, row in above.items() if _could_be_names(row, cells[first])]
    if not texts:
        return _header_without_text(lines, cells, first, separator)
    block = texts[-1:]
    while block[0] - 1 in texts:
        block.insert(0, block[0] - 1)
    block = block[:1] + [k for k in block[1:] if not _is_units(above[k])]
    most = max(min(_filled(above[k]), width) for k in block)
    best = [k for k in block if _filled(above[k]) >= most]
    if len(best) > 1:
        one, other = lines.numbers[[best[0], best[-1]]]
        raise InputError(
            f"lines {one} and {other} could both hold the column names; "
            f"say which with `header: {one}` or `header: {other}`"
        )
    header = next(k for k in texts if above[k] == above[best[0]])
    lost = [k for k, row in above.items() if k < header and _filled(row) > 1]
    if len(lost := [k for k in lost if not any(map(is_word, above[k]))]) > 1:
        number = lines.numbers[header]
        raise InputError(
            f"line {lines.numbers[lost[0]]} starts one table and line {number} another; keep one "
            f"in the file, or set `header: {number}` for the second"
        )
    return header


def _could_be_names(cells: list[str], row: list[str]) -> bool:
    is_full = len(cells) >= len(row) - 1 and _filled(cells) >= max(_filled(row) - 1, 1)
    return is_full and _is_text(cells)


def _header_without_text(lines: Lines, cells: Rows, first: int, separator: str) -> int:
    """A line of numbers such as depths, or a comment, as NumPy writes it."""
    width = len(cells[first])
    rows = [k for k, row in cells.items() if len(row) == width and any(map(is_value, row))]
    top = next(k for k in rows if k == first or _filled(cells[k]) > min(2, width - 2))
    row, below = cells[top], cells[rows[-1]]
    if top and top - 1 not in cells and not any(map(is_word, row)):
        comment = split(lines[top - 1].lstrip("# "), separator)
        if _filled(comment) == width and _is_text(comment):
            return top - 1
    counts = any(row == [str(start + k) for k in range(width)] for start in (0, 1))
    # A name, or nothing, and then numbers. Above labels, the name may be a label itself.
    if counts or (not row[0] and below[0]) or (is_word(row[0]) and is_value(below[0])):
        return top
    number = lines.numbers[top]
    raise InputError(
        f"line {number} holds numbers; set `header: {number}` if they name the columns, "
        "or `header: 0` if the table has no names"
    )


def _names(line: str, separator: str, row: list[str]) -> list[str]:
    names = split(line.lstrip("# "), separator)
    if len(names) == len(row) + 1 and CAPTION.fullmatch(names[0]):
        del names[0]  # as in "Data:  y  x"
    if len(names) == len(row) - 1 and row[-1]:
        names.insert(0, "")  # R writes no name above its row labels
    if any(names[len(row) :]):
        raise InputError(
            f"the header has {len(names)} names and the rows have {len(row)} fields; give each "
            "field one name, in quotes if it holds the separator"
        )
    return (names + [""] * len(row))[: len(row)]


def _without_footer(lines: Lines, places: Array, separator: str, width: int) -> Array:
    for count in range(len(places), 0, -1):
        label, *others = [*filter(None, split(lines[places[count - 1]], separator))] or [""]
        is_note = width > 1 and not others and NOTE.fullmatch(label) and not is_value(label)
        if not (is_note or TOTAL.fullmatch(label)):
            return places[:count]
    raise InputError(NO_ROWS)
