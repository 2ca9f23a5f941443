"""The rows of a text table as Arrow columns."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from stochflow.errors import InputError
from stochflow.runtime.reading.cells import MISSING
from stochflow.runtime.reading.layout import Layout
from stochflow.runtime.reading.lines import Lines, arrow_bytes

ABSENT = [*MISSING, *map(str.upper, MISSING), "NaN"]
RAGGED = re.compile(r"Row #(\d+): Expected")
FEWEST_BYTES_PER_BLOCK, ROWS_PER_BLOCK = 1 << 20, 1000


def parse_rows(layout: Layout, has_decimal_commas: bool) -> list[Any]:
    options = pyarrow.csv.ConvertOptions(
        null_values=ABSENT,
        true_values=[],
        false_values=[],
        strings_can_be_null=True,
        check_utf8=False,
        decimal_point="," if has_decimal_commas else ".",
    )
    return list(_parse(layout, options).columns)


def as_written(layout: Layout, column: int) -> Any:
    """As text, in which 007 and 1.10 are not 7 and 1.1."""
    types = {str(column): pa.string()}
    return _parse(layout, pyarrow.csv.ConvertOptions(column_types=types, include_columns=types))[0]


def _parse(layout: Layout, options: Any, use_threads: bool = True) -> Any:
    rows = _single_spaced(layout.rows) if layout.separator == " " else layout.rows
    longest = int((rows.offsets[1:] - rows.offsets[:-1]).max())
    try:
        table = pyarrow.csv.read_csv(
            rows.content if len(rows) > 1 else arrow_bytes(f"{rows[0]}\n"),
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(len(layout.names)))),
                use_threads=use_threads,
                block_size=min(max(FEWEST_BYTES_PER_BLOCK, ROWS_PER_BLOCK * longest), 1 << 26),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=layout.separator,
                newlines_in_values=rows.numbers[-1] - rows.numbers[0] >= len(rows),
            ),
            options,
        )
    except pa.ArrowInvalid as error:
        if use_threads:  # they do not count rows
            return _parse(layout, options, use_threads=False)
        if not (ragged := RAGGED.search(str(error))):
            raise
        raise InputError(
            f"line {rows.numbers[int(ragged[1]) - 1]} does not have the {len(layout.names)} fields "
            "of the other lines; complete or delete it"
        ) from None
    if len(table) != len(rows):
        is_open = pc.count_substring(rows.text, '"').to_numpy() % 2
        raise InputError(f"line {rows.numbers[is_open.argmax()]} has a lone quote; remove it")
    return table


def _single_spaced(rows: Lines) -> Lines:
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(rows.text))
    space, end, nothing = (pa.scalar(each, pa.large_string()) for each in (" ", "\n", ""))
    return Lines(
        pc.binary_join_element_wise(pc.binary_join(words, space), end, nothing), rows.numbers
    )
