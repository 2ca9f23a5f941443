"""Where a response can plausibly lie between nodes, whether or not it jumps there.

From each of a gap's two nodes a polynomial is grown through the neighbours that bend it least, as
in essentially non-oscillatory interpolation. The two agree where the response is smooth. Across a
jump each continues its own side, and the band between them spans the jump.
"""

from collections.abc import Callable, Sequence

import numpy as np

from stochflow.numerics.arrays import Array

LineBand = Callable[[Array, Array, Array], tuple[Array, Array]]
ORDER = 7
TREND = 3  # a slope counts up to this many times the one before it
VALUES_AT_ONCE = 50_000


def _continued(
    nodes: Array, differences: list[Array], anchors: Array, x: Array
) -> tuple[Array, Array]:
    """Each anchor's Newton series, cut where two terms in a row are least, and their size."""
    lines = np.arange(differences[0].shape[1])
    first = np.repeat(anchors[:, None], len(lines), axis=1)
    value, product = differences[0][first + 1, lines], x[:, None] - nodes[first]
    best, doubt, term = value, np.full(value.shape, np.inf), None
    for order, table in enumerate(differences[1:], 1):
        left, right = table[first, lines], table[first + 1, lines]
        goes_left = np.abs(left) < np.abs(right)
        first = first - goes_left
        last, term = term, np.where(goes_left, left, right) * product
        value = value + term
        if last is not None or len(differences) == 2:
            size = np.abs(term) + (0 if last is None else np.abs(last))
            best, doubt = np.where(size < doubt, value, best), np.minimum(size, doubt)
        product = product * (x[:, None] - nodes[np.where(goes_left, first, first + order)])
    return best, doubt


def line_band(nodes: Array, values: Array, x: Array, order: int = ORDER) -> tuple[Array, Array]:
    """Lower and upper values at `x`, along the first axis of `values`."""
    tables = [values.reshape(len(nodes), -1)]
    for k in range(1, min(order + 1, len(nodes))):
        tables.append(np.diff(tables[-1], axis=0) / (nodes[k:] - nodes[:-k])[:, None])
    tables = [np.pad(each, [(1, 1), (0, 0)], constant_values=np.inf) for each in tables]
    sides = np.searchsorted(nodes, x, "right") - 1, np.searchsorted(nodes, x, "left")
    (left, left_doubt), (right, right_doubt) = (
        _continued(nodes, tables, side.clip(0, len(nodes) - 1), x) for side in sides
    )
    shape = len(x), *values.shape[1:]
    return (
        np.minimum(left - left_doubt, right - right_doubt).reshape(shape),
        np.maximum(left + left_doubt, right + right_doubt).reshape(shape),
    )


def agreed(first: Array, second: Array) -> Array:
    """The lesser of two slopes, or none if their signs differ."""
    return np.asarray(np.clip(first, np.minimum(second, 0), np.maximum(second, 0)))


def limited_band(nodes: Array, values: Array, x: Array) -> tuple[Array, Array]:
    """Past a gap's two values only as far as a trend leads, or the two sides of a peak. Where
    jumps crowd each other or an end, the polynomials alone would excuse any overshoot."""
    lines = values.reshape(len(nodes), -1)
    gap = np.searchsorted(nodes[1:-1], x)
    slopes = np.pad(np.diff(lines, axis=0) / np.diff(nodes)[:, None], [(2, 2), (0, 0)])
    far_left, left, _, right, far_right = (slopes[gap + k] for k in range(5))
    start, end = (x - nodes[gap])[:, None], (x - nodes[gap + 1])[:, None]
    reached = [
        lines[gap],
        lines[gap + 1],
        lines[gap] + start * agreed(left, TREND * far_left),
        lines[gap + 1] + end * agreed(right, TREND * far_right),
        lines[gap] + np.minimum(start, -end) * agreed(left, -right),
    ]
    least, most = np.min(reached, axis=0), np.max(reached, axis=0)
    lower, upper = (each.clip(least, most) for each in line_band(nodes, lines, x))
    return lower.reshape(-1, *values.shape[1:]), upper.reshape(-1, *values.shape[1:])


def band(
    nodes: Sequence[Array], values: Array, axes: Sequence[Array], on_line: LineBand
) -> tuple[Array, Array]:
    """On the tensor grid of `axes`, one variable after the other."""
    edges = values[None]
    for known, x in zip(nodes, axes, strict=True):
        lines = edges.swapaxes(0, 1)
        if len(x) > len(known):
            flat = lines.reshape(len(known), len(edges), -1)
            pieces = np.array_split(flat, len(x) * flat[0].size // VALUES_AT_ONCE + 1, axis=2)
            bands = (on_line(known, piece, x) for piece in pieces if piece.size)
            wider = [np.stack([low.min(axis=1), high.max(axis=1)], 1) for low, high in bands]
            lines = np.concatenate(wider, axis=2).reshape(len(x), 2, *lines.shape[2:])
        edges = np.moveaxis(lines, 0, -1)
    return np.ascontiguousarray(edges[0]), np.ascontiguousarray(edges[-1])
