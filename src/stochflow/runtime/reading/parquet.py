"""A user's Parquet file, or a folder of its parts."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from stochflow.runtime.reading.limits import check_bytes, check_shape


def read_parquet(path: Path) -> tuple[list[str], list[Any]]:
    """The names and the columns."""
    parts = [part.metadata for part in pq.ParquetDataset(path).fragments]
    check_shape(
        sum(part.num_rows for part in parts), max((p.num_columns for p in parts), default=0)
    )
    groups = [part.row_group(k) for part in parts for k in range(part.num_row_groups)]
    check_bytes(sum(group.total_byte_size for group in groups))
    table = pq.read_table(path)
    return table.column_names, list(map(_plain, table.columns))


def _plain(column: Any) -> Any:
    """Categories as their values, and extension types as what they store."""
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    return column.cast(getattr(column.type, "storage_type", column.type))
