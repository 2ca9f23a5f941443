"""The verdicts on published values."""

import pytest
import yaml
from pydantic import ValidationError

from stochflow.papers.catalogue import Exhibit
from stochflow.papers.comparison import compare


def verdict(keys, ours, stands_in=False):
    entry = {"shows": "", "made_by": "a.b", "studies": ["s"], "published": [yaml.safe_load(keys)]}
    (row,) = compare("x", Exhibit(**entry), {"stands_in": stands_in, "values": {"v": ours}})
    return row.verdict


@pytest.mark.parametrize(
    ("keys", "inside", "outside"),
    [
        ("{values: {v: '2.50'}}", [2.496, 2.504], [2.494, 2.506]),
        ("{values: {v: 42}}", [41.6, 42.4], [41.4, 42.6]),
        ("{values: {v: '1.2e-5'}}", [1.16e-5], [1.14e-5, 0]),
        ("{values: {v: -2}, within: 0.1, basis: b}", [-2.09, -1.91], [-2.11, 2]),
        ("{values: {v: -200}, percent: 5, basis: b}", [-209, -191], [-211, -189]),
        ("{values: {v: -4}, factor: 2, basis: b}", [-7.9, -2.1], [-8.1, -1.9, 4]),
        ("{values: {v: 1}, ours: at most, basis: b}", [1, -9], [1.01]),
        ("{values: {v: 1}, ours: at least, basis: b}", [1, 9], [0.99, None]),
    ],
)
def test_each_rule_has_two_sides(keys, inside, outside):
    assert {verdict(keys, ours) for ours in inside} == {"agrees"}
    assert {verdict(keys, ours) for ours in outside} == {"unexplained"}


def test_a_reason_explains_a_difference_but_not_a_missing_value():
    keys = "{values: {v: 1}, differs: why}"
    assert [verdict(keys, ours) for ours in (1, 2, None)] == ["agrees", "differs", "unexplained"]


def test_a_reason_covers_only_the_values_that_it_names():
    entry = {"values": {"v": 1, "w": 1}, "differs": "why", "only": ["w"], "is_open": True}
    exhibit = Exhibit(shows="", made_by="a.b", studies=["s"], published=[entry])
    rows = compare("x", exhibit, {"stands_in": False, "values": {"v": 2, "w": 2}})
    assert [row.verdict for row in rows] == ["unexplained", "differs, cause narrowed down"]


def test_a_stand_in_is_compared_only_in_kind():
    assert verdict("{values: {v: 1}}", 1, stands_in=True) == "cannot be compared"
    assert verdict("{values: {v: 1}, in_kind: true}", 2, stands_in=True) == "unexplained"


def test_a_tolerance_needs_a_basis():
    with pytest.raises(ValidationError, match="basis"):
        verdict("{values: {v: 1}, within: 5}", 1)
