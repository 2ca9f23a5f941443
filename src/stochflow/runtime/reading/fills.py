"""Loggers' stand-ins for a missing reading, such as −999.

Each may also be a real value, so it must stand apart from the column's others.
"""

import numpy as np

from stochflow.numerics.arrays import Array

NINES = [whole + part for whole in (99, 999, 9999, 99999) for part in (0, 0.9, 0.99, 0.999)]
CODES = [888, 6999, 7999, 8888, 999999, 9999999, 32767, 32768, 65535, 2**31]
SIZES = np.array(NINES + CODES, dtype=np.float32)  # files may hold them in single precision
LARGEST_READING = 1e20  # NetCDF and MATLAB exports fill gaps with 1e20, 9.97e36 and the like


def without_fill_values(values: Array, is_sensor: bool = True) -> Array:
    """With NaN for them. In what is no sensor's record, only the negative count."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    is_low = low <= -SIZES.min() and _is_suspect(values[values <= -SIZES.min()]).any()
    if not (is_low or (is_sensor and _is_suspect(np.array([high]))[0])):
        return values
    suspect = _is_suspect(values) & (is_sensor | (values < 0))
    others = values[~suspect & ~np.isnan(values)]
    fills = [each for each in np.unique(values[suspect]) if _stands_apart(each, others, is_sensor)]
    return np.where(np.isin(values, fills), np.nan, values)


def _is_suspect(values: Array) -> Array:
    sizes = np.minimum(np.abs(values), 2 * LARGEST_READING).astype(np.float32)
    return np.asarray(np.isin(sizes, SIZES) | (sizes >= np.float32(LARGEST_READING)))


def _stands_apart(value: float, others: Array, is_sensor: bool) -> bool:
    """By a tenth of its size if it is plainly out of place, and otherwise by far."""
    if not others.size:
        return is_sensor and (value <= -888 or abs(value) >= 1e30)
    gap = np.abs(others - value).min()
    if abs(value) >= 0.99 * LARGEST_READING:
        return bool(gap > 1e6 * np.abs(others).max())
    plainly = (is_sensor and value <= -888) or value < 0 <= others.min()
    return bool(gap > (abs(value) / 10 if plainly else max(2 * np.ptp(others), abs(others).max())))
