"""How smooth data are: the decay of their Legendre coefficients, and their total variation."""

import numpy as np

from stochflow.numerics.arrays import Array, ratio
from stochflow.surrogate.methods.band import line_band
from stochflow.surrogate.methods.grid import Grid, along_axes

ROUNDING = 8 * np.finfo(float).eps
FEWEST_NODES = 5  # fewer cannot tell a jump from a curve
LEAST_RIPPLE = 0.07  # times the tail's rate of decay; a jump gives 0.2 to 1
SMALL_TAIL = 3e-3
FAST_DECAY = 4.5  # from the third quarter of the degrees to the last; a jump or kink gives 1 to 3


def sizes_by_degree(grid: Grid, values: Array) -> list[Array]:
    """For each variable, the root mean square of the part that has each degree in it."""
    squares = grid.project(values) ** 2
    return [
        np.sqrt(np.moveaxis(squares, axis, 0).reshape(count, -1).sum(axis=1))
        for axis, count in enumerate(grid.shape)
    ]


def tail(sizes: Array) -> float:
    """Of the top two degrees, since symmetry may empty one."""
    return float(np.linalg.norm(sizes[1:][-2:]))


def beyond(sizes: Array) -> float:
    """The size of what the series lacks. A tail that hardly falls is noise, in every degree."""
    top, before = tail(sizes), tail(sizes[:-2])
    slowness = min(top / before, 1) if before else 0
    return float(top * (1 + 2 * slowness * np.sqrt(len(sizes))))


def rough_axes(grid: Grid, values: Array, rounding: float) -> list[bool]:
    """Along which variables a polynomial fails, for values that range over 1: it has not converged,
    is slow to, and ripples where the data do not."""

    def is_rough(axis: int, sizes: Array) -> bool:
        if len(sizes) < FEWEST_NODES or tail(sizes) < 10 * rounding or _has_converged(sizes):
            return False
        lines = values.swapaxes(axis, -1).reshape(-1, len(sizes))
        return tail(sizes) * _ripple(lines) > LEAST_RIPPLE * tail(sizes[:-2])

    return [is_rough(*each) for each in enumerate(sizes_by_degree(grid, values))]


def _has_converged(sizes: Array) -> bool:
    """Whole quarters are compared, since a jump that lies on a node empties the top degrees."""
    quarter = max(len(sizes) // 4, 2)
    last, before = (np.linalg.norm(each[-quarter:]) for each in (sizes, sizes[1:-quarter]))
    return bool(tail(sizes) < SMALL_TAIL and FAST_DECAY * last < before)


def _ripple(lines: Array) -> float:
    """How far the rows' polynomials leave their bands between nodes, over their tails."""
    grid = Grid(lines.shape[1:])
    (nodes,), series = grid.axes, grid.project(lines)
    middles = (nodes[1:] + nodes[:-1]) / 2
    fitted = along_axes(grid.bases_at([middles]), series).T
    lower, upper = line_band(nodes, lines.T, middles)
    outside = np.abs(fitted - fitted.clip(lower, upper)).sum(axis=1) @ np.diff(nodes) / 2
    return float(outside / np.linalg.norm(series[:, -2:], axis=1).sum())


def variation(values: Array, dimensions: int) -> Array:
    """Total variation along the grid lines of the last axes, averaged over the lines."""
    axes = tuple(range(-dimensions, 0))
    total = sum(np.abs(np.diff(values, axis=axis)).sum(axis=axes) for axis in axes)
    size = np.prod(values.shape[-dimensions:])
    return np.asarray(total / sum(size / values.shape[axis] for axis in axes))


def smoothness_indicator(fine: Array, data: Array) -> Array:
    """e_SI = |TV(fit on a fine grid) − TV(data)| / TV(data)."""
    own = variation(data, data.ndim)
    return ratio(np.abs(variation(fine, data.ndim) - own), own)


def roughness(values: Array) -> float:
    """The paper's measure: e_SI of the polynomial of full degree, with exact norms.

    >>> round(roughness(np.tanh(Grid((10,)).axes[0] / 0.2)), 2)
    0.59
    """
    grid = Grid(values.shape, exact_norms=True)
    values = values - values.flat[0]
    axes = grid.refined(4000 if values.ndim == 1 else 40_000)
    return float(
        smoothness_indicator(along_axes(grid.bases_at(axes), grid.project(values)), values)
    )
