"""How large a user's file may be. Each size is checked before the content is held in memory."""

import zipfile
from pathlib import Path

from stochflow.errors import InputError

MOST_BYTES = 2_000_000_000
MOST_WORKBOOK_BYTES = 500_000_000
MOST_CELLS, MOST_SHEET_CELLS, MOST_COLUMNS = 250_000_000, 30_000_000, 100_000
NO_ROWS = "there are no rows of data; check that the export is complete"


def check_bytes(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise InputError(
            f"it is past the limit of {most // 10**6:,} MB, counted unpacked; leave out what is "
            "not needed"
        )


def check_archive(path: Path, most: int = MOST_BYTES) -> None:
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(each.file_size for each in archive.infolist()), most)


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(
            f"its {rows:,} rows of {columns:,} columns are past the limit of {MOST_CELLS:,} "
            f"cells or {MOST_COLUMNS:,} columns; leave out what is not needed"
        )
