"""Errors of the mean, the covariance and the rank correlation, as 100 ‖change‖² / ‖data's‖²."""

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.correlation import rank_correlation
from stochflow.numerics.scores import squared_error
from stochflow.papers.das_measurements.scaled import Scaled
from stochflow.papers.exhibit import Made, Stored

MEAN, COVARIANCE, RANKS = "mean (%)", "covariance (%)", "rank correlation (%)"


def _errors(values: Array, data: Array) -> dict[str, float]:
    return {
        MEAN: squared_error(values.mean(axis=0), data.mean(axis=0)),
        COVARIANCE: squared_error(np.cov(values.T), np.cov(data.T)),
        RANKS: squared_error(rank_correlation(values), rank_correlation(data)),
    }


def _field_errors(study: Stored) -> dict[str, float]:
    return _errors(study.matrix("samples"), study.matrix("realizations"))


def reconstruction(study: Stored) -> Made:
    data, reduction = study.matrix("realizations"), Scaled(study).reduction
    row = _errors(reduction.mean + reduction.scores(data) @ reduction.modes, data)
    return Made([row], row | {"modes": reduction.count})


def variables(study: Stored) -> Made:
    scaled = Scaled(study)
    row, repair = _errors(scaled.samples, scaled.data), study.summary["model"].get("repair", 0)
    return Made(
        [row], row | {"copula's repair (%)": repair, "copula repaired (1: yes)": repair > 0}
    )


def field(study: Stored) -> Made:
    row = _field_errors(study)
    return Made([row], row)


def field_against(study: Stored, other: Stored) -> Made:
    row, others = _field_errors(study), _field_errors(other)
    ranking = {
        "approach 1 has the better covariance (1: yes)": others[COVARIANCE] < row[COVARIANCE],
        "approach 2 has the better rank correlation (1: yes)": row[RANKS] < others[RANKS],
    }
    return Made([row], row | ranking)
