"""The domain, the config, and results that come back from elsewhere."""

import numpy as np
import pandas as pd
import pytest

from stochflow.config import validate_config
from stochflow.errors import InputError
from stochflow.surrogate.layout import Layout
from stochflow.surrogate.methods.fit import as_surrogate, fit
from stochflow.surrogate.reading import read_runs, user_table

PARAMETERS = {"a": {"uniform": [-3, 5]}, "k": {"loguniform": [1e-9, 1e-3]}, "c": 2}
STUDY = {"kind": "surrogate", "parameters": PARAMETERS, "nodes": [9, 6]}


def settings(**keys):
    return validate_config({"studies": {"s": STUDY | keys}}).studies["s"].model_dump()


@pytest.fixture
def layout():
    return Layout.of(settings())


@pytest.fixture
def frame(layout):
    return pd.DataFrame(layout.points, columns=["A", "k"]).assign(c=2, lift=np.arange(54.0) / 7)


@pytest.fixture
def read(layout, tmp_path):
    def runs(frame, form="%.17g", **keys):
        frame.to_csv(tmp_path / "runs.csv", float_format=form, index_label="run")
        return read_runs(user_table(tmp_path / "runs.csv", settings()), layout, settings(**keys))[0]

    return runs


def test_a_logarithmic_variable_is_fitted_in_its_logarithm_and_has_edges(layout):
    a, k = layout.points.T
    fits = [fit((a * np.log(k)).reshape(9, 6)), fit(a.reshape(9, 6))]
    surrogate = as_surrogate(fits, layout.variables, ["u", "v"], layout.box)
    points = np.array([[1.5, 2e-7], [5 + 1e-12, 1e-9 * (1 - 1e-12)]])
    np.testing.assert_allclose(
        surrogate(points).T, [points[:, 0] * np.log(points[:, 1]), points[:, 0]]
    )
    for point, words in (
        ([5.001, 1e-5], r"a = 5.001 .* -3 to 5"),
        ([0, 0], "k = 0 .* 1e-09 to 0.001"),
    ):
        with pytest.raises(InputError, match=words):
            surrogate(np.array([point]))
    with pytest.raises(InputError, match="a = nan"):
        surrogate(np.array([[np.nan, 1e-5]]))


def test_unbounded_distributions_get_a_stated_range():
    laws = {
        "n": {"normal": [1, 2]},
        "e": {"exponential": [1]},
        "h": {"truncnormal": [0, 1, "-inf", 2]},
    }
    box = Layout.of(settings(parameters=laws, nodes=3)).box
    np.testing.assert_allclose([box.lower, box.upper], [[-11, 0, -6], [13, 20.72, 2]], atol=0.01)


def test_the_mean_error_follows_the_distributions(rng):
    laws = {"k": {"loguniform": [1, 9]}, "load": {"normal": [1000, 100]}}
    layout = Layout.of(settings(parameters=laws, nodes=[3, 12]))
    fitted = fit((layout.points[:, 1] > 1100).reshape(3, 12) * 1.0, cdfs=layout.cdfs)
    points = layout.draw(10_000, rng)
    assert points[:, 1].std() == pytest.approx(100, rel=0.03)
    surrogate = as_surrogate([fitted], layout.variables, ["fails"], layout.box)
    error = np.abs(surrogate(points)[:, 0] - (points[:, 1] > 1100)).mean()
    assert fitted.mean_error == pytest.approx(error, rel=0.3)


def test_a_surrogate_holds_for_its_own_constants_only(layout):
    fits = [fit(np.ones((9, 6)))]
    surrogate = as_surrogate(fits, layout.variables, ["u"], layout.box, layout.constants)
    surrogate.check_constants({"a": 1, "c": np.full((3, 1), 2.0)})
    with pytest.raises(InputError, match="holds for c = 2 only"):
        surrogate.check_constants({"c": np.array([[2], [2.5]])})


@pytest.mark.parametrize("form", ["%.17g", "%.6g", "%.2e"])
def test_results_come_back_in_any_order_and_rounded(frame, read, form):
    runs = read(frame.sample(frac=1, random_state=0), form)
    assert runs.names == ["lift"]
    np.testing.assert_allclose(runs.values[:, 0], frame["lift"], rtol=5e-3)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda frame: frame.drop(0), "lacks 1 of the 54 nodes, the first at a = -3, k = 1e-09"),
        (lambda frame: frame.iloc[[*range(54), 0]], "line 56 repeats the node of line 2, a = -3"),
        (lambda frame: frame.assign(A=frame["A"] * 0.99731), "line 2, column 'A'.* is not a node"),
        (
            lambda frame: frame.replace({"lift": {1: np.inf}}),
            "line 9, column 'lift'.* not a finite",
        ),
        (lambda frame: frame.drop(columns="lift"), "no column of results"),
    ],
)
def test_faults_in_the_results_are_named(frame, read, spoil, words):
    with pytest.raises(InputError, match=words):
        read(spoil(frame))


def test_skipped_nodes_are_counted(frame, read):
    runs = read(frame.drop(3).replace({"lift": {1: "diverged"}}), on_failure="skip")
    assert list(runs.failures) == np.flatnonzero(np.isnan(runs.values)).tolist() == [3, 7]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"nodes": 1}, "from 2 to 500"),
        ({"nodes": [3, 4, 5]}, "one for each of a, k"),
        ({"nodes": {"a": 3, "c": 4}}, "one for each of a, k"),
        ({"nodes": 500}, "limit is 200,000"),
        ({"parameters": {"c": 2}}, "0 of the `parameters` vary"),
        ({"orders": [1, 2]}, "three numbers"),
        ({"orders": {"m": 3, "k": 3, "l": 2}, "method": "Collocation"}, "has no `orders`"),
        ({"validation": 5}, "need a `model`"),
    ],
)
def test_a_bad_config_is_refused(keys, words):
    with pytest.raises(InputError, match=words):
        settings(**keys)
