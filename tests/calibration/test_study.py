"""From config keys and a table to the unknowns and the rows of a fit."""

import numpy as np
import pytest
from scipy import stats

from stochflow.calibration.findings import prior_checks, unevenness
from stochflow.calibration.fits import plan_fits
from stochflow.calibration.specimens import read_specimens
from stochflow.config import validate_config
from stochflow.errors import InputError
from stochflow.runtime.reading.table import read_table

TABLE = "id,t,y,z,none\nA,0,0,1,\nA,1,2,,\nB,1,3,0,\nB,0,1,5,\nA,2,4,6,\nB,2,5,7,\n"


@pytest.fixture
def fits(tmp_path):
    (path := tmp_path / "data.csv").write_text(TABLE)

    def plan(**keys):
        least = {"kind": "calibration", "model": "$EXAMPLES/jump_inversion.py:step", "data": path}
        least |= {
            "observed": "y",
            "parameters": {"a": {"uniform": [0, 1]}, "b": {"normal": [0, 1]}},
        }
        study = validate_config({"studies": {"fit": least | keys}}).studies["fit"]
        return plan_fits(study, read_specimens(read_table(path), study, {})[1])

    return plan


@pytest.mark.parametrize(
    ("keys", "unknowns"),
    [
        ({}, ["a b noise"]),
        ({"noise": 0.1, "bias": {"normal": [0, 1]}}, ["a b bias"]),
        ({"correlation": "AR1", "noise": {"normal": [1, 1]}}, ["a b correlation_length noise"]),
        ({"observed": ["y", "z"], "noise": {"z": 2}}, ["a b noise_y"]),
        ({"specimen": "id", "separate": ["a", "noise"]}, ["a_A b a_B noise_A noise_B"]),
        ({"specimen": "ID", "separate": "all"}, ["a_A b_A noise_A", "a_B b_B noise_B"]),
        ({"observed": ["y", "z"], "separate": "b"}, ["a b_y b_z noise"]),
    ],
)
def test_the_unknowns_follow_the_keys(fits, keys, unknowns):
    assert [" ".join(fit.likelihood.prior.names) for fit in fits(**keys)] == unknowns


def test_a_noise_prior_from_zero_gets_a_floor_for_exact_data(fits):
    assert fits(noise={"uniform": [0, 1]})[0].priors["noise"] == {"uniform": [1e-8, 1]}


def test_the_end_of_each_specimen_is_held_out(fits):
    (fit,) = fits(specimen="id", along="t", holdout=0.4, noise_model="multiplicative")
    roles = dict(zip(fit.rows["row"].tolist(), fit.rows["role"], strict=True))
    assert [roles[row] for row in range(6)] == ["missing", *["fitted"] * 3, *["held out"] * 2]
    assert np.nansum(fit.likelihood.readings) == 2 + 3 + 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"noise": 0}, "key `noise`: a noise of 0 leaves no likelihood"),
        ({"noise": {"uniform": [-1, 1]}}, "cannot be negative"),
        ({"noise": {"unifrom": [0, 1]}}, "write `uniform`"),
        ({"observed": ["y", "z"], "noise": {"y": 1, "w": 1}}, "'w' is not under `observed`"),
        ({"parameters": {"noise": {"uniform": [0, 1]}}}, "`noise` is a key of the study"),
        ({"parameters": {"a": 1}}, "no parameter has a prior"),
        ({"observed": "yy"}, "has no column 'yy'; write 'y'"),
        ({"observed": "none"}, "has no reading"),
        ({"observed": "z", "noise_model": "multiplicative"}, "line 4, column 'z': '0' is zero"),
        ({"along": "t", "correlation": "random-walk"}, "line 4, column 't': '1' comes twice"),
        ({"separate": "a"}, "needs specimens"),
        ({"specimen": "id", "separate": "c"}, "names `c`, which has no prior"),
        ({"threshold": 0.5}, "`threshold` goes with GLUE"),
        ({"correlation_length": 2}, "needs `correlation: exponential`"),
        ({"folds": 1}, "two folds or more"),
        ({"parameters": {f"a{k}": {"uniform": [0, 1]} for k in range(100)}}, "101 unknowns"),
    ],
)
def test_mistakes_are_named(fits, keys, message):
    with pytest.raises(InputError, match=message):
        fits(**keys)


def test_every_prior_that_holds_the_fit_back_is_named():
    rows = [
        {"parameter": name, "pile": pile, "edge": edge, "prior_tail": 0.5}
        for name, pile, edge in [("a", 1.9, 100), ("b", 2.1, 0), ("c", 1, 5)]
    ]
    (check,) = prior_checks({"parameters": rows, "at_floor": [], "correlation_lengths": []})
    assert not check.passed
    assert "(`b` at 0, `a` at 100)" in check.advice


def test_uneven_noise_shows_as_a_rank_correlation(rng):
    best = np.repeat(np.arange(1.0, 51), 2)
    table = {"best": best, "position": best, "residual": best * rng.standard_normal(100)}
    table |= {key: np.full(100, "fitted") for key in ("specimen", "output", "role")}
    exact = stats.spearmanr(np.abs(table["residual"]), best).statistic
    assert unevenness(table) == pytest.approx(exact)
