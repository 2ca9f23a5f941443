"""The marks of a text table: between its fields, and before its decimals."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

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
    is_number = [bool(NUMBER.fullmatch(line)) for line in lines]
    lone, first = sum(is_number), is_number.index(True) if any(is_number) else 0
    # One column of decimal commas looks like two of whole numbers, but for its header.
    if first and "," not in lines[first - 1] and lone > 0.8 * (len(lines) - first):
        return "\t", 1
    most = max(lone, *(each.count for each in blocks.values()))
    heaviest = max(lone, *(each.weight for each in blocks.values()))
    for separator, block in blocks.items():
        if block.count > most / 2 or block.weight > heaviest / 2:
            return separator, block.width
    return "\t", 1


@dataclass
class _Block:
    """The lines of one width that hold numbers. Those in prose weigh little."""

    width: int
    count: int = 0
    weight: float = 0


def _main_block(lines: Sequence[str], separator: str) -> _Block:
    blocks: dict[int, _Block] = {}
    for cells in (split(line, separator) for line in lines if separator in line):
        filled = list(filter(None, cells))
        if len(cells) > 1 and (numbers := sum(map(bool, map(STARTS_AS_NUMBER.fullmatch, filled)))):
            block = blocks.setdefault(len(cells), _Block(len(cells)))
            block.count += 1
            block.weight += numbers**2 / len(filled)
    return max(blocks.values(), key=lambda block: block.weight, default=_Block(1))


def has_decimal_commas(rows: Sequence[Sequence[str]], separator: str) -> bool:
    """Whether some cell settles it for the file. Beside semicolons, any such comma does."""
    found = [cell for row in rows for cell in row if "," in cell and DECIMAL_COMMA.fullmatch(cell)]
    return any(separator == ";" or not re.fullmatch(THOUSANDS % ",", cell) for cell in found)
