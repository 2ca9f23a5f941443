"""Where the sensors and the unmeasured points are."""

import re
from collections.abc import Sequence

import numpy as np

from stochflow.errors import InputError
from stochflow.field.methods.interpolation import interpolation_weights
from stochflow.field.settings import Interpolation
from stochflow.numerics.arrays import Array
from stochflow.numerics.limits import check_product
from stochflow.runtime.reading.names import find_name

MOST_WEIGHTS = 100_000_000
# The number that ends a name, before any unit: 0.5 in "wtr_0.5" and in "T 0.5 m".
LAST_NUMBER = re.compile(r"((?:(?<![^\W_])-)?\d+(?:\.\d+)?)\D*$")


def locate(sensors: Sequence[str], settings: Interpolation) -> tuple[list[int], Array, Array]:
    """The sensors that have a position, their positions, and their weights in each target."""
    if settings.positions:
        given = {
            find_name(name, sensors, "`positions`: there is no sensor"): place
            for name, place in settings.positions.items()
        }
    else:
        given = {name: [float(found[1])] for name in sensors if (found := LAST_NUMBER.search(name))}
        if unnumbered := [name for name in sensors if name not in given]:
            raise InputError(
                f"`interpolate`: the name '{unnumbered[0]}' ends in no position; give `positions`"
            )
    targets = settings.interpolate or {}
    if len({len(place) for place in [*given.values(), *targets.values()]}) > 1:
        raise InputError(
            "`interpolate` and the sensors' positions differ in length; give all the same "
            "coordinates"
        )
    positions = np.array(list(given.values()))
    weights = interpolation_weights(positions, np.array(list(targets.values())))
    for name, column in zip(targets, weights.T, strict=True):
        if np.isnan(column).any():
            raise InputError(
                f"`interpolate`: '{name}' lies outside the sensors; move it between them, or "
                "remove it"
            )
    return [sensors.index(name) for name in given], positions, weights


def check_weights(points: int, targets: int) -> None:
    remedy = "`interpolate` to fewer places, or lower `segment`"
    check_product(MOST_WEIGHTS, remedy, points=points, targets=targets)
