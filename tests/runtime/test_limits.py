"""Oversized files and pickles are refused, before their content is in memory."""

import gzip
import pickle
import struct
import tracemalloc
import zipfile
from pathlib import Path

import netCDF4
import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image
from scipy import io

from stochflow.config import validate_config
from stochflow.dynamics.matrix_files import read_matrices
from stochflow.dynamics.part_settings import Matrix
from stochflow.errors import InputError
from stochflow.field.methods.recipe import Recipe
from stochflow.homogenization.images import read_images
from stochflow.runtime.reading.table import read_table


def study(**keys):
    return validate_config({"studies": {"s": keys}}).studies["s"]


def image(path):
    phases = {0: {"E": 1, "nu": 0.3}, 1: {"E": 2, "nu": 0.3}}
    return read_images(study(kind="homogenization", images=str(path), phases=phases))


def matrix(path):
    return read_matrices(Matrix.model_validate(str(path)), "stiffness")


def long_text(path):
    with path.open("wb") as file:
        file.truncate(2_000_000_001)


def packed_text(path):
    path.write_bytes(gzip.compress(b"1,2\n" * 2_500_000) * 201)


def packed_archive(path):
    """Its directory gives the size that it unpacks to."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("k.npy", "")
        archive.getinfo("k.npy").file_size = 3_000_000_000


def stray_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)


def many_parts(path):
    path.mkdir()
    pq.write_table(pa.table({"x": pa.nulls(3_000_000)}), first := path / "0.parquet")
    for part in range(1, 90):
        (path / f"{part}.parquet").hardlink_to(first)


def unwritten_grid(path):
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("time", 100_000)
        file.createDimension("x", 10_000)
        file.createVariable("sst", "f4", ("time", "x"), zlib=True)


def picture(side):
    def write(path):
        Image.new("L", (4, 4)).save(path)
        content = path.read_bytes()
        path.write_bytes(content[:18] + struct.pack("<ii", side, side) + content[26:])

    return write


def dense_market(path):
    path.write_text("%%MatrixMarket matrix array real general\n100000 100000\n1\n")


@pytest.mark.parametrize(
    ("name", "write", "read", "limit"),
    [
        ("a.csv", long_text, read_table, "2,000 MB"),
        ("a.csv.gz", packed_text, read_table, "2,000 MB"),
        ("a.csv", lambda path: path.write_text("1," * 6_000_000), read_table, "line 1 .* 10 MB"),
        ("a.csv", lambda path: path.write_text("1," * 100_001), read_table, "100,000 columns"),
        ("a.xlsx", packed_archive, read_table, "500 MB"),
        ("a.xlsx", stray_cell, read_table, "30,000,000 cells"),
        ("a.parquet", many_parts, read_table, "270,000,000 rows .* 250,000,000 cells"),
        ("a.nc", unwritten_grid, read_table, "100,000 rows of 10,000 columns"),
        ("a.bmp", picture(50_000), image, "2,000,000,000 pixels"),
        ("a.bmp", picture(20_000), image, "200,000,000 pixels"),
        ("a.npz", packed_archive, image, "2,000 MB"),
        ("a.npz", packed_archive, matrix, "2,000 MB"),
        ("a.mtx", dense_market, matrix, "250,000,000 entries"),
    ],
)
def test_oversized_files_are_refused_unread(tmp_path, name, write, read, limit):
    write(tmp_path / name)
    tracemalloc.start()
    with pytest.raises(InputError, match=limit):
        read(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_formatting_far_from_the_table_does_not_count(tmp_path):
    book = openpyxl.Workbook()
    for row in ["x"], [1], [2]:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.0"
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").columns["x"].to_pylist() == [1, 2]


def test_a_fields_chaos_and_segments_are_limited():
    Recipe("maxent", order=19).check_size(modes=4, points=10)
    with pytest.raises(InputError, match="10,626 chaos terms and 331,776 quadrature points"):
        Recipe("maxent", order=20).check_size(modes=4, points=10)
    for keys, limit in [
        ({"density": "maxent", "modes": 4, "order": 30}, "46,376 chaos terms"),
        ({"segment": 10**12}, "50,?000"),
    ]:
        with pytest.raises(InputError, match=limit):
            study(kind="field", data=__file__, **keys)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("read", [image, matrix, read_table])
def test_no_pickle_is_loaded(tmp_path, read):
    trap = np.array([[Trap(sprung := tmp_path / "sprung")] * 2] * 2)
    np.save(tmp_path / "objects.npy", trap)
    np.savez(tmp_path / "objects.npz", k=trap)
    np.savez(tmp_path / "sparse.npz", format="csr", data=trap, indices=trap, indptr=trap)
    io.savemat(tmp_path / "bytes.mat", {"note": pickle.dumps(trap, 0).decode("latin-1")})
    for suffix in "npy", "npz", "mat", "pkl":
        (tmp_path / f"pickle.{suffix}").write_bytes(pickle.dumps(trap))
    for path in sorted(tmp_path.iterdir()):
        with pytest.raises(InputError):
            read(path)
    assert not sprung.exists()


def test_a_parquet_extension_type_is_read_as_what_it_stores(tmp_path):
    marks = {
        "ARROW:extension:name": "arrow.py_extension_type",
        "ARROW:extension:metadata": pickle.dumps(Trap(sprung := tmp_path / "sprung")),
    }
    schema = pa.schema([pa.field("x", pa.float64(), metadata=marks)])
    pq.write_table(pa.table({"x": [1.5]}, schema), tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").columns["x"].to_pylist() == [1.5]
    assert not sprung.exists()
