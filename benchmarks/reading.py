"""Reading a clean CSV, against pyarrow's parser alone."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.measure import Result, fastest
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.reading.times import times
from stochflow.runtime.reading.values import readings

BYTES, SENSORS = 100_000_000, 10


def write(path: Path, size: int, has_times: bool) -> Array:
    """About so many bytes of readings with four decimals, which it returns."""
    rows = round(size / (7.9 * SENSORS + 20 * has_times))
    values = np.random.default_rng(0).normal(20, 2, (SENSORS, rows)).round(4)
    columns = {"time": np.datetime64("2024-01-01T00:00:00") + np.arange(rows)} if has_times else {}
    columns |= {f"T{k} (°C)": each for k, each in enumerate(values)}
    pyarrow.csv.write_csv(pa.table(columns), path)
    return values


def read(path: Path) -> list[Array]:
    """All the way to arrays: layout, missing and fill values, and times."""
    table = read_table(path)
    return [
        times(table, name).values if name == "time" else readings(table, name)
        for name in table.columns
    ]


def results() -> Iterator[Result]:
    for name, has_times in {"numbers": False, "timestamps and numbers": True}.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "record.csv"
            write(path, BYTES // 10, has_times)
            small = fastest(partial(read, path))[0]
            values = write(path, BYTES, has_times)
            peer = fastest(partial(pyarrow.csv.read_csv, path), budget=5)[0]
            ours, found = fastest(partial(read, path), budget=5)
            yield Result(
                f"{name}: time over pyarrow's",
                ours / peer,
                at_most=2,
                detail=f"{ours:.2f} s over {peer:.2f} s, {path.stat().st_size / 1e6:.0f} MB",
                accurate=np.array_equal(found[-SENSORS:], values),
            )
        yield Result(f"{name}: time, 100 MB over 10 MB", ours / small, at_most=12)
