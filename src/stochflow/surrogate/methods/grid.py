"""Tensor grids of Legendre-Gauss-Lobatto nodes on [−1, 1], and Legendre series on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce

import numpy as np
from scipy import special

from stochflow.numerics.arrays import Array, tensor_grid
from stochflow.numerics.polynomials import LEGENDRE
from stochflow.numerics.rational import chebyshev

Cdfs = Sequence[Callable[[Array], Array]] | None
"""Of each variable on [−1, 1]. None stands for uniform ones."""
MOST_PARTS = 64
MOST_POINTS = 500_000


@cache
def lobatto(count: int) -> tuple[Array, Array]:
    """Nodes, and weights that sum to one.

    >>> lobatto(3)[0]
    array([-1.,  0.,  1.])
    """
    inner = special.roots_jacobi(count - 2, 1, 1)[0] if count > 2 else np.empty(0)
    nodes = np.concatenate([[-1], inner, [1]])
    weights = special.eval_legendre(count - 1, nodes) ** -2
    return nodes, weights / weights.sum()


def legendre(x: Array, size: int) -> Array:
    """A row per point, and a column for each of the first orthonormal polynomials."""
    return LEGENDRE.values(x, size - 1).T


def along_axes(matrices: Sequence[Array], tensor: Array) -> Array:
    """Apply a matrix to each of the last axes. A short axis counts as padded with zeros."""
    batch = tensor.shape[: tensor.ndim - len(matrices)]
    done = int(np.prod(batch))
    for matrix, size in zip(matrices[:-1], tensor.shape[len(batch) : -1], strict=True):
        tensor = matrix[:, :size] @ tensor.reshape(done, size, -1)
        done *= len(matrix)
    tensor = tensor.reshape(done, -1)
    return (tensor @ matrices[-1][:, : tensor.shape[1]].T).reshape(*batch, *map(len, matrices))


def as_chebyshev(coefficients: Array) -> Array:
    return along_axes([_to_chebyshev(size) for size in coefficients.shape], coefficients)


@cache
def _to_chebyshev(size: int) -> Array:
    x = np.cos(np.pi * (np.arange(size) + 0.5) / size)
    return np.linalg.solve(chebyshev(x, size - 1).T, legendre(x, size))


def outer(vectors: Sequence[Array]) -> Array:
    return reduce(np.multiply.outer, vectors)


def masses(axes: Sequence[Array], cdfs: Cdfs = None) -> Array:
    """The probability of the cell around each point of a tensor grid.

    >>> masses([np.array([-1, 0, 1])])
    array([0.25, 0.5 , 0.25])
    """
    middles = [(x[1:] + x[:-1]) / 2 for x in axes]
    below = [cdfs[k](x) if cdfs else (x + 1) / 2 for k, x in enumerate(middles)]
    return outer([np.diff(each, prepend=0, append=1) for each in below])


@dataclass(frozen=True)
class Grid:
    shape: tuple[int, ...]
    exact_norms: bool = False
    """The paper's. With them the series of full degree does not pass through the data."""

    @cached_property
    def axes(self) -> list[Array]:
        return [lobatto(count)[0] for count in self.shape]

    @cached_property
    def weights(self) -> Array:
        return outer([lobatto(count)[1] for count in self.shape])

    @property
    def points(self) -> Array:
        return tensor_grid(*self.axes)

    @cached_property
    def bases(self) -> list[Array]:
        return self.bases_at(self.axes)

    def bases_at(self, axes: Sequence[Array]) -> list[Array]:
        return [legendre(x, count) for x, count in zip(axes, self.shape, strict=True)]

    @cached_property
    def _projections(self) -> list[Array]:
        weighted = [basis.T * lobatto(len(basis))[1] for basis in self.bases]
        if self.exact_norms:
            return weighted
        pairs = zip(weighted, self.bases, strict=True)
        return [each / np.diag(each @ basis)[:, None] for each, basis in pairs]

    def project(self, values: Array) -> Array:
        """Legendre coefficients of values at the nodes, which fill the last axes."""
        return along_axes(self._projections, values)

    def refined(
        self, points: int, along: Sequence[bool] | None = None, odd: bool = False
    ) -> list[Array]:
        """Axes of a grid of about so many points, which cuts each gap into equal parts.

        An `odd` number of them misses the middle, where symmetric data put their poles.
        """
        cut = np.array(along or [True] * len(self.shape))
        parts = (min(points, MOST_POINTS) / self.weights.size) ** (1 / max(cut.sum(), 1))
        parts = np.where(cut, np.clip(round(parts), 2, MOST_PARTS) | odd, 1)
        return [
            np.interp(np.arange((len(x) - 1) * each + 1) / each, np.arange(len(x)), x)
            for x, each in zip(self.axes, parts, strict=True)
        ]
