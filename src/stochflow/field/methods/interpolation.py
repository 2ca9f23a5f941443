"""Linear interpolation between sensors. Being linear, it carries over to chaos coefficients."""

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array, evenly_chosen


def interpolation_weights(sensors: Array, targets: Array) -> Array:
    """Shape (sensors, targets), from positions given as rows; NaN for a target outside them."""
    if len(np.unique(sensors, axis=0)) < len(sensors):
        raise InputError("two sensors have the same position; leave one out of `positions`")
    identity = np.eye(len(sensors))
    if sensors.shape[1] == 1:
        order = np.argsort(sensors[:, 0])
        line = sensors[order, 0]
        return np.array(
            [np.interp(targets[:, 0], line, hat, np.nan, np.nan) for hat in identity[:, order]]
        )

    from scipy.interpolate import LinearNDInterpolator  # slow to import, and seldom needed

    if np.linalg.matrix_rank(sensors - sensors[0]) < sensors.shape[1]:
        raise InputError("the sensors lie on a line or plane; give `positions` fewer coordinates")
    return np.asarray(LinearNDInterpolator(sensors, identity)(targets).T)


def leave_one_out(sensors: Array, series: Array, most: int = 50) -> Array:
    """For inner sensors, the std interpolated from the others as a share of the measured one.

    `series` has shape (realizations, sensors, steps).
    """
    shares = []
    for sensor in evenly_chosen(len(sensors), most):
        others = np.arange(len(sensors)) != sensor
        if np.linalg.matrix_rank(sensors[others] - sensors[others][0]) < sensors.shape[1]:
            continue
        weights = interpolation_weights(sensors[others], sensors[[sensor]])[:, 0]
        if np.isfinite(weights).all() and (measured := series[:, sensor].var(axis=0).sum()):
            used = np.flatnonzero(weights)
            interpolated = weights[used] @ series[:, np.flatnonzero(others)[used]]
            shares.append(np.sqrt(interpolated.var(axis=0).sum() / measured))
    return np.array(shares)
