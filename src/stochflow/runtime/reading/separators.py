"""The marks of a text table: between its fields, and before its decimals."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from stochflow.runtime.reading.cells import NUMBER
from stochflow.runtime.reading.lines import LONGEST_LINE

csv.field_size_limit(LONGEST_LINE)  # under a wrong separator, a wide row is one field

SEPARATORS = "\t;,| "
STARTS_AS_NUMBER = re.compile(r"[-+−(]?[.,]?\d[^\t;|]*")
DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?")
THOUSANDS = r"[-+]?[1-9]\d{0,2}(%s\d{3})+"


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    rows = csv.reader(line.splitlines(keepends=True), delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(rows, [])]


def find_separator(lines: Sequence[str]) -> tuple[str, int]:
    """The first that makes about as many rows of numbers as any, and the fields in those rows."""
    blocks = {separator: _main_block(lines, separator) for separator in SEPARATORS}
    lone = sum(bool(NUMBER.fullmatch(line)) for line in lines)
    # One column of decimal commas looks like two of whole numbers, but for its header.
    if lone == len(lines) - 1 and "," not in lines[0]:
        return "\t", 1
    most = max(lone, *(count for _, count in blocks.values()))
    fitting = [(mark, width) for mark, (width, count) in blocks.items() if count > most / 2]
    return fitting[0] if fitting else ("\t", 1)


def _main_block(lines: Sequence[str], separator: str) -> tuple[int, int]:
    """The width and count of the lines with most numbers. Those in prose weigh little."""
    weights: dict[int, float] = {}
    counts: Counter[int] = Counter()
    for cells in (split(line, separator) for line in lines if separator in line):
        filled = list(filter(None, cells))
        if len(cells) > 1 and (numbers := sum(map(bool, map(STARTS_AS_NUMBER.fullmatch, filled)))):
            weights[len(cells)] = weights.get(len(cells), 0) + numbers**2 / len(filled)
            counts[len(cells)] += 1
    width = max(weights, key=weights.__getitem__, default=1)
    return width, counts[width]


def has_decimal_commas(rows: Sequence[Sequence[str]], separator: str) -> bool:
    """Whether some cell settles it for the file. Beside semicolons, any such comma does."""
    found = [cell for row in rows for cell in row if "," in cell and DECIMAL_COMMA.fullmatch(cell)]
    return any(separator == ";" or not re.fullmatch(THOUSANDS % ",", cell) for cell in found)
