"""How smooth data are: the decay of their Legendre coefficients, and their total variation."""

import numpy as np

from stochflow.numerics.arrays import Array, ratio
from stochflow.surrogate.methods.band import line_band
from stochflow.surrogate.methods.grid import Grid, along_axes

ROUNDING = 8 * np.finfo(float).eps
FEWEST_NODES = 5  # fewer cannot tell a jump from a curve
LEAST_RIPPLE = 0.07  # times the tail's rate of decay; a jump gives 0.2 to 1
MOST_DOUBT = 1.0  # a jump widens the band in a few gaps, a barely resolved wave in all
SMALL_TAIL = 3e-3
LOW_FLOOR = 0.02  # of the range; higher, it may be a wave whose series is about to fall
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
    # Chance may empty the top degrees, so a low floor is judged by its last quarter, of four.
    last, third = _quarters(sizes)
    floor = 2 * last if third < FAST_DECAY * last and last < LOW_FLOOR else 0
    return float(max(top * (1 + 2 * slowness * np.sqrt(len(sizes))), floor))


def _quarters(sizes: Array) -> tuple[float, float]:
    """The size of the last quarter of the degrees, and of the one before it."""
    quarter = max(len(sizes) // 4, 2)
    last, before = sizes[1:][-quarter:], sizes[1:-quarter][-quarter:]
    return float(np.linalg.norm(last)), float(np.linalg.norm(before))


def rough_axes(grid: Grid, values: Array, rounding: float) -> list[bool]:
    """Along which variables a polynomial fails, for values that range over 1: it has not converged,
    is slow to, and ripples where the data do not, while local polynomials fit most gaps better."""

    def is_rough(axis: int, sizes: Array) -> bool:
        if len(sizes) < FEWEST_NODES or tail(sizes) < 10 * rounding or _has_converged(sizes):
            return False
        ripple, doubt = _against_bands(values.swapaxes(axis, -1).reshape(-1, len(sizes)))
        return doubt < MOST_DOUBT and tail(sizes) * ripple > LEAST_RIPPLE * tail(sizes[:-2])

    return [is_rough(*each) for each in enumerate(sizes_by_degree(grid, values))]


def _has_converged(sizes: Array) -> bool:
    """Whole quarters are compared, since a jump that lies on a node empties the top degrees."""
    last, third = _quarters(sizes)
    return tail(sizes) < SMALL_TAIL and FAST_DECAY * last < third


def _against_bands(lines: Array) -> tuple[float, float]:
    """How far the rows' polynomials leave their bands between nodes, and the doubt in a
    typical gap, both over the polynomials' tails."""
    grid = Grid(lines.shape[1:])
    (nodes,), series = grid.axes, grid.project(lines)
    middles = (nodes[1:] + nodes[:-1]) / 2
    fitted = along_axes(grid.bases_at([middles]), series).T
    lower, upper = line_band(nodes, lines.T, middles)
    outside = np.abs(fitted - fitted.clip(lower, upper)).sum(axis=1) @ np.diff(nodes) / 2
    tails = np.linalg.norm(series[:, -2:], axis=1).sum()
    # Between crowded jumps the band is wide too, but a plateau shows in its two equal nodes.
    doubts = np.minimum(upper - lower, np.abs(np.diff(lines)).T)
    return float(outside / tails), float(np.median(doubts, axis=0).sum() / tails)


def variation(values: Array, dimensions: int) -> Array:
    """Total variation along the grid lines of the last axes, averaged over each one's lines."""
    axes = tuple(range(-dimensions, 0))
    steps = (np.abs(np.diff(values, axis=k)).mean(axis=axes) * (values.shape[k] - 1) for k in axes)
    return np.asarray(sum(steps) / dimensions)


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
