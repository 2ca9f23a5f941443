"""A proof that a denominator is positive on the whole box.

A polynomial lies between its least and greatest Bernstein coefficients, and equals those at the
box's corners. Halving the box brings the coefficients closer to it, until they settle the matter.
"""

from functools import cache
from itertools import count

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array
from stochflow.surrogate.methods.grid import along_axes, legendre, lobatto

MARGIN = 1e-10  # of the coefficients' sum: far above the rounding here, and in evaluation
MOST_VALUES = 1_000_000


@cache
def _to_bernstein(size: int) -> Array:
    x, k = lobatto(max(size, 2))[0][:size, None], np.arange(size)
    basis = special.comb(size - 1, k) * ((1 + x) / 2) ** k * ((1 - x) / 2) ** k[::-1]
    return np.linalg.solve(basis, legendre(x[:, 0], size))


@cache
def _halves(size: int) -> Array:
    """De Casteljau's rule as matrices, for the left half and the right."""
    k = np.arange(size)
    left = special.comb(k[:, None], k) / 2.0 ** k[:, None]
    return np.array([left, left[::-1, ::-1]])


def is_positive(coefficients: Array) -> bool:
    """For a Legendre series. False too if it comes too near zero for a proof.

    >>> is_positive(np.array([1, 0.57])), is_positive(np.array([1, 0.58]))  # 1 + c √3 x
    (True, False)
    """
    floor = MARGIN * np.abs(coefficients).sum()
    shape = [size for size in coefficients.shape if size > 1] or [1]
    boxes = along_axes([_to_bernstein(size) for size in shape], coefficients.reshape(1, *shape))
    corners = slice(None), *(slice(None, None, max(size - 1, 1)) for size in shape)
    for turn in count():
        boxes = boxes[boxes.reshape(len(boxes), -1).min(axis=1) <= floor]
        if not len(boxes) or boxes[corners].min() <= floor or boxes.size > MOST_VALUES:
            break
        axis = turn % len(shape)
        rows = boxes.swapaxes(axis + 1, -1)
        halves = rows.reshape(-1, shape[axis]) @ _halves(shape[axis]).mT
        boxes = halves.reshape(-1, *rows.shape[1:]).swapaxes(axis + 1, -1)
    return not len(boxes)
