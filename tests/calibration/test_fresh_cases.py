"""The error on a `test` table and the true curve, against a normal mean's closed form."""

import numpy as np
import pandas as pd
import pytest

from stochflow.calibration.calibrating import calibrate
from stochflow.calibration.running import Calibration
from stochflow.calibration.validating import validate_on_fresh_cases
from stochflow.config import validate_config
from stochflow.errors import InputError
from stochflow.runtime.step import Step

SETS, FRESH = {"A": [1.0, 2.0, 3.0], "B": [-1.0, 0.0, -2.0]}, np.array([0.5, np.nan, 1.5, 4.0])


@pytest.fixture
def study(tmp_path):
    (tmp_path / "m.py").write_text("def level(a, x):\n    return a * x\n")
    data = pd.DataFrame(SETS).melt(var_name="id", value_name="y").assign(x=1)
    data.to_csv(tmp_path / "data.csv", index=False)
    pd.DataFrame({"x": 2, "y": FRESH}).to_csv(tmp_path / "test.csv", index=False)

    def make(**keys):
        least = {"kind": "calibration", "model": f"{tmp_path}/m.py:level", "observed": "y"}
        least |= {name: tmp_path / f"{name}.csv" for name in ("data", "test")}
        least |= {"parameters": {"a": {"normal": [1, 1]}}, "noise": 1, "method": "glue"}
        least |= {"specimen": "id", "separate": "all"}
        settings = validate_config({"studies": {"s": least | keys}}).studies["s"]
        step = Step("s", "fit", settings.model_dump(mode="json"), {}, {}, 1, tmp_path / "cache")
        return Calibration(step)

    return make


def test_every_fit_and_the_prior_meet_the_fresh_cases(study):
    own = study(compare="adaptive", truth={"a_A": 2})
    first, second = calibrate(own)
    table = validate_on_fresh_cases(own, first.samples | second.samples)
    means = [1, *((1 + sum(readings)) / 4 for readings in SETS.values())]
    prior, *fits = (np.nanmean((FRESH - 2 * mean) ** 2) for mean in means)
    assert table["method"].tolist() == ["prior", "glue", "adaptive"]
    assert table["readings"].tolist() == [3] * 3
    assert table["msep"] == pytest.approx([prior, np.mean(fits), np.mean(fits)], rel=0.03)
    assert table["error"][1:] == pytest.approx(np.ptp(fits) / 2, rel=0.05)
    assert (first.curves["truth"] == 2).all()
    assert np.isnan(second.curves["truth"]).all()


@pytest.mark.parametrize(
    ("keys", "words"), [({"folds": 3}, "place of `folds`"), ({"separate": "a"}, "no specimen")]
)
def test_keys_that_fresh_cases_rule_out(study, keys, words):
    with pytest.raises(InputError, match=words):
        study(**keys)
