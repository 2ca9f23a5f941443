import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stochflow.errors import InputError
from stochflow.field.methods.chain import fit
from stochflow.field.methods.recipe import Recipe
from stochflow.field.results import load
from stochflow.runtime import tables
from stochflow.runtime.blocks import Blocks


def test_a_failed_write_leaves_the_old_table_and_nothing_else(tmp_path):
    def batches():
        yield {"x": [2.0]}
        raise OSError("No space left on device")

    tables.write_table(tmp_path / "a.parquet", {"x": [1.0]})
    with pytest.raises(OSError, match="No space"):
        tables.write_batches(tmp_path / "a.parquet", batches())
    assert [path.name for path in tmp_path.iterdir()] == ["a.parquet"]
    assert pd.read_parquet(tmp_path / "a.parquet")["x"].tolist() == [1]


@pytest.mark.parametrize("density", ["conditional", "marginals", "maxent", "mixture"])
def test_every_stage_comes_back_as_it_was_stored(tmp_path, example, density):
    fitted = fit(example[:, :5], Recipe(density))
    for stage in fitted.reduction, fitted.density, fitted.model:
        tables.write_object(tmp_path / "stage.parquet", stage)
        stored = tables.read_object(tmp_path / "stage.parquet", type(stage))
        np.testing.assert_equal(asdict(stored), asdict(stage))


def write_model(folder, version):
    """Y = (10, 20) + (1 + 2ξ)(1, −3) in format 1, written without the product's code."""
    arrays = {
        "expansion.coefficients": ("float64", [1, 1, 2, 1], [1.0, 2.0]),
        "expansion.weights": ("float64", [1], [1.0]),
        "expansion.slots": ("int64", [1], [0.0]),
        "offset": ("float64", [2], [10.0, 20.0]),
        "modes": ("float64", [1, 2], [1.0, -3.0]),
    }
    fields = {
        "expansion.basis.name": "hermite",
        "expansion.basis.dimension": 1,
        "expansion.basis.order": 1,
        "expansion.copula": None,
    }
    rows = [
        dict(zip(("name", "type", "shape", "values"), (name, *rest), strict=True))
        for name, rest in arrays.items()
    ]
    metadata = json.dumps({"format": version, "notes": {"fields": fields, "points": ["a", "b"]}})
    pq.write_table(
        pa.Table.from_pylist(rows, metadata={"stochflow": metadata}), folder / "model.parquet"
    )


def test_a_model_in_format_1_loads(tmp_path):
    write_model(tmp_path, 1)
    field = load(tmp_path)
    np.testing.assert_allclose(field.model.moments(), [[11, 17], [2, 6]])
    np.testing.assert_allclose(field.sample(5, seed=0).eval("3 * a + b"), 50)


def test_a_newer_format_is_refused(tmp_path):
    write_model(tmp_path, tables.FORMAT_VERSION + 1)
    with pytest.raises(InputError, match="newer stochflow"):
        load(tmp_path)


@given(st.integers(1, 10**6), st.integers(1, 25_000))
def test_blocks_add_up_to_the_draws(draws, width):
    blocks = Blocks(draws, width)
    rows = [blocks.rows(block) for block in range(blocks.count)]
    assert sum(rows) == draws
    assert min(rows) > 0
