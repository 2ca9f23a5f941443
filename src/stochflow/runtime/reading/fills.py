"""Loggers' stand-ins for a missing reading, such as −999.

Each may also be a real value, so it must stand apart from the column's others.
"""

import numpy as np

from stochflow.numerics.arrays import Array

NINES = [whole + part for whole in (99, 999, 9999, 99999) for part in (0, 0.9, 0.99, 0.999)]
SIZES = [*NINES, 888, 6999, 7999, 8888, 999999, 9999999, 32767, 32768, 65535, 2**31]
# In single precision, since files may hold them so.
FILLS = np.array([*SIZES, *np.negative(SIZES)], dtype=np.float32)
PLAINLY_BELOW = -888
HUGE = 0.99e20  # NetCDF and MATLAB exports fill gaps with 1e20, 9.97e36 and the like
SAMPLE = 20_000


def without_fill_values(values: Array, is_sensor: bool = True) -> Array:
    """With NaN for them. In what is no sensor's record, only the negative count."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if max(-low, high) >= HUGE:
        values = _without_huge(values) if is_sensor else values
        low, high = np.clip([low, high], -HUGE, HUGE)
    suspects = FILLS[(np.float32(low) <= FILLS) & (np.float32(high) >= FILLS)]
    if not suspects.size:
        return values
    # Most are no fill values even beside a sample, which spares a long column several passes.
    fills = suspects[is_sensor | (suspects < 0)]
    fills = fills[
        _stand_apart(fills, values[:: len(values) // SAMPLE + 1], is_sensor, is_all=False)
    ]
    single = _single(values) if fills.size else values
    if not (fills := fills[[(single == each).any() for each in fills]]).size:
        return values
    return np.where(np.isin(single, fills[_stand_apart(fills, values, is_sensor)]), np.nan, values)


def _single(values: Array) -> Array:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _without_huge(values: Array) -> Array:
    """The one or two largest sizes, if they are a million times the next."""
    sizes = np.abs(values)
    ranked = np.append(
        np.fmax.reduce(sizes[sizes < HUGE], initial=0), np.unique(sizes[sizes >= HUGE])
    )[-3:]
    fills = ranked[1:][ranked[1:] / 1e6 > ranked[:-1]]
    return np.where(sizes >= fills.min(initial=np.inf), np.nan, values)


def _stand_apart(fills: Array, values: Array, is_sensor: bool, is_all: bool = True) -> Array:
    """By a tenth of their size if they are plainly out of place, and otherwise by far."""
    others = np.sort(values[~np.isin(_single(values), FILLS) & ~np.isnan(values)])
    is_plain = is_sensor & (fills <= PLAINLY_BELOW)
    if not others.size:
        return np.asarray(is_plain | (not is_all))
    is_plain |= (fills < 0) & (others[0] >= 0)
    neighbours = others.take(others.searchsorted(fills) - np.array([[1], [0]]), mode="clip")
    reach = max(2 * (others[-1] - others[0]), -others[0], others[-1])
    gaps = np.abs(neighbours - fills).min(axis=0)
    return np.asarray(gaps > np.where(is_plain, np.abs(fills) / 10, reach))
