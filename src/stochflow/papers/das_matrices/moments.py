"""The chapter's numerical results: bounds, the specimens' moments, the fit and its samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stochflow.homogenization import results
from stochflow.homogenization.methods.beta import log_dets
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.numerics.arrays import Array
from stochflow.numerics.scores import squared_error
from stochflow.numerics.symmetric import entry_names, log_det, pack
from stochflow.papers.exhibit import Made, Stored

UNIT = 1e10  # Pa, as the thesis prints them


def _table(**columns: Mapping[str, float]) -> list[dict[str, Any]]:
    first = next(iter(columns.values()))
    return [
        {"quantity": name} | {key: float(column[name]) for key, column in columns.items()}
        for name in first
    ]


def _entries(matrix: Array) -> dict[str, float]:
    return dict(zip(entry_names(len(matrix)), pack(matrix), strict=True))


def _bounds(study: Stored) -> Bounds:
    found = results.read_bounds(study.path("bounds"))
    assert found is not None  # a Kummer-beta study has them
    return found


def _log_dets(matrices: Array, bounds: Bounds) -> dict[str, float]:
    units = log_dets(bounds.to_unit(matrices)).mean(axis=0)
    names = "ln det U", "ln det(I − U)", "ln det(C − lower)", "ln det(upper − C)"
    return dict(zip(names, [*units, *units + 2 * log_det(bounds.root)], strict=True))


def _errors(mean: Array, target: Array, bounds: Bounds, of: str) -> dict[str, float]:
    return {
        f"{of}, in U (%)": squared_error(bounds.to_unit(mean), bounds.to_unit(target)),
        f"{of}, in C (%)": squared_error(mean, target),
    }


def wishart(study: Stored) -> Made:
    samples, given = results.read_matrices(study.path("samples")), study.settings["parameters"]
    mean, exact = samples.mean(axis=0), given["a"] * np.linalg.inv(given["tilt"])
    error = squared_error(mean, exact)
    rows = _table(sample_mean=_entries(mean), exact_mean=_entries(exact))
    beside = "Error, against that of Algorithm 5.3.3", "The same, against that of MATLAB's sampler"
    return Made(rows, {f"{name} (%)": error for name in beside})


def bounds(study: Stored) -> Made:
    found = _bounds(study)
    sides = {"lower": _entries(found.lower / UNIT), "upper": _entries(found.upper / UNIT)}
    values = {f"{side} {name}": own[name] for side, own in sides.items() for name in own}
    return Made(_table(**sides), values)


def specimens(study: Stored) -> Made:
    matrices = results.read_specimens(study.path("specimens")).matrices
    mean = matrices.mean(axis=0)
    along, across = np.linalg.inv(mean)[0, :2]
    values = _entries(mean / UNIT) | _log_dets(matrices, _bounds(study))
    values |= {"Young's modulus along x": 1 / along / UNIT, "Poisson's ratio": -across / along}
    return Made(_table(value=values), values)


def fit(study: Stored) -> Made:
    """The law's moments are those of its samples."""
    parameters, limits = study.summary["law"]["parameters"], _bounds(study)
    tilt = _entries(np.array(parameters["tilt"]))
    values = {key: parameters[key] for key in "ab"}
    values |= {name.replace("c", "Λ"): value for name, value in tilt.items()}
    drawn = results.read_matrices(study.path("samples"))
    given = results.read_specimens(study.path("specimens")).matrices
    values |= _errors(drawn.mean(axis=0), given.mean(axis=0), limits, "Error of the mean")
    ours, target = (
        np.append(log_dets(unit).mean(axis=0), unit.mean(axis=0))
        for unit in map(limits.to_unit, (drawn, given))
    )
    values["Objective (5.35)"] = np.sum((ours - target) ** 2)
    return Made(_table(value=values), values)


def samples(study: Stored, target: list[list[float]]) -> Made:
    """Independent draws by rejection stand for the thesis' analytic moments."""
    limits, columns, means = _bounds(study), {}, {}
    for sampler, table in {"slice": "slice_samples", "rejection": "samples"}.items():
        matrices = results.read_matrices(study.path(table))
        means[sampler] = mean = matrices.mean(axis=0)
        errors = _errors(mean, UNIT * np.array(target), limits, "mean against (5.50)")
        columns[sampler] = _entries(mean / UNIT) | _log_dets(matrices, limits) | errors
    values = _errors(means["slice"], means["rejection"], limits, "Slice mean against the law's")
    for label, own in zip(("Slice", "Law"), columns.values(), strict=True):
        values |= {f"{label}: {name}": value for name, value in own.items()}
    return Made(_table(**columns), values)
