import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from stochflow.homogenization.methods.apparent import Apparent
from stochflow.runtime import checkpoints
from stochflow.runtime.checkpoints import Checkpoints
from stochflow.runtime.packing import pack, unpack
from stochflow.runtime.step import Step
from stochflow.surrogate.methods.pade import Orders

ARRAYS = arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0))
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | ARRAYS
RESULTS = st.recursive(
    LEAVES | st.floats().map(np.float64),
    lambda part: (
        st.lists(part, max_size=3)
        | st.tuples(part, part)
        | st.dictionaries(st.text() | st.integers(), part, max_size=3)
        | st.builds(Apparent, part, part)
        | st.builds(Orders, part, part, part)
    ),
    max_leaves=8,
)


@given(RESULTS)
def test_a_result_comes_back_with_its_types_and_digits(value):
    with np.printoptions(floatmode="unique"):
        assert repr(unpack(pack(value))) == repr(value)


@pytest.mark.parametrize("name", ["os:getcwd", "stochflow.runtime.files:partial"])
def test_a_kept_result_cannot_name_a_function(name):
    with pytest.raises(ValueError, match="no result of a block"):
        unpack(json.dumps({name: []}).encode())


@pytest.fixture
def step(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "BYTES_PER_SECOND", np.inf)
    (tmp_path / "model").write_text("a")
    settings, inputs = {"draws": 10, "order": 2}, {"model": tmp_path / "model"}
    return Step("s", "sample", settings, inputs, {}, 1, tmp_path / ".cache", "code", started=-9)


def worked(step, count=4, regardless=()):
    """The blocks that were not kept."""
    kept, blocks = Checkpoints(step, 0, count, regardless), []
    for block in range(count):
        found = kept.result(block, lambda k: blocks.append(k) or np.full(3, k))
        assert found.tolist() == [block] * 3
    return blocks


def test_a_record_that_was_cut_short_is_done_again(step):
    worked(step)
    (file,) = step.cache.rglob("*.results")
    file.write_bytes(file.read_bytes()[:-1])
    assert worked(step) == [3]
    assert worked(step) == []


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 2},
        {"code": "other"},
        {"settings": {"draws": 20, "order": 2}},
        {"settings": {"draws": 10, "order": 3}},
    ],
)
def test_blocks_of_another_job_are_dropped(step, change):
    worked(step)
    assert worked(replace(step, **change)) == [0, 1, 2, 3]
    assert len(list(step.cache.rglob("*.results"))) == 1


def test_blocks_of_other_inputs_are_dropped(step):
    worked(step)
    step.inputs["model"].write_text("b")
    checkpoints._identity.cache_clear()  # as in the next job
    assert worked(step) == [0, 1, 2, 3]


def test_other_draws_reuse_all_but_the_last_block_which_may_be_short(step):
    worked(step, 4, ["draws"])
    more = replace(step, settings=step.settings | {"draws": 20})
    assert worked(more, 6, ["draws"]) == [3, 4, 5]
    assert worked(step, 4, ["draws"]) == [3]
