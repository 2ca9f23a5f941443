"""A joint density given on a grid, and its Rosenblatt map (Rosenblatt 1952; Das 2008, eq. 2.12)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stochflow.numerics.arrays import Array, ratio


@dataclass(frozen=True)
class GridDensity:
    """A density, up to a factor, that is multilinear between the nodes of an even grid on a box.

    Its conditional densities are piecewise linear, so the map and its inverse are exact.
    """

    lower: Array
    upper: Array
    values: Array

    @classmethod
    def from_histogram(cls, sample: Array, bins: int) -> "GridDensity":
        """Interpolate between the bins' centres, down to zero half a bin outside the sample."""
        low, high = sample.min(axis=0), sample.max(axis=0)
        width = (high - low) / bins
        cells = np.minimum(ratio(sample - low, width).astype(int), bins - 1) + 1
        shape = (bins + 2,) * sample.shape[1]
        counts = np.bincount(np.ravel_multi_index(tuple(cells.T), shape), minlength=np.prod(shape))
        return cls(low - width / 2, high + width / 2, counts.reshape(shape).astype(float))

    @property
    def spacing(self) -> Array:
        return np.asarray((self.upper - self.lower) / (np.array(self.values.shape) - 1))

    @cached_property
    def _tables(self) -> list[tuple[Array, Array]]:
        """For each k, the density of variables 0 … k and its running integral along k, flat."""
        tables, density = [], self.values
        for _ in range(self.values.ndim):
            running = np.cumsum(density, axis=-1) - (density + density[..., :1]) / 2
            tables.append((density.ravel(), running.ravel()))
            density = running[..., -1]
        return tables[::-1]

    def to_uniform(self, points: Array) -> Array:
        """uₖ = F(xₖ | x₀ … xₖ₋₁): independent and uniform if the points follow this density."""
        result, line = np.empty(points.shape), _Line.first(len(points))
        positions = ratio(points - self.lower, self.spacing)
        for axis, (density, running) in enumerate(self._tables):
            last = self.values.shape[axis] - 1
            line = line.along(last + 1)
            cell = np.clip(positions[:, axis].astype(int), 0, last - 1)
            t = np.clip(positions[:, axis] - cell, 0, 1)
            left, right = line.at(density, cell), line.at(density, cell + 1)
            mass = line.at(running, cell) + left * t + (right - left) * t * t / 2
            result[:, axis] = ratio(mass, line.at(running, last), 0.5)
            line = line.through(cell, t)
        return result

    def from_uniform(self, uniform: Array) -> Array:
        """The inverse map: points of this density from independent uniform variables."""
        positions, line = np.empty(uniform.shape), _Line.first(len(uniform))
        # At exactly 0 or 1 the next variable would be conditioned on a line without mass.
        uniform = np.clip(uniform, 1e-13, 1 - 1e-13)
        for axis, (density, running) in enumerate(self._tables):
            last = self.values.shape[axis] - 1
            line = line.along(last + 1)
            target = uniform[:, axis] * line.at(running, last)
            cell = line.bisect(running, target, last)
            mass = np.maximum(target - line.at(running, cell), 0)
            left, right = line.at(density, cell), line.at(density, cell + 1)
            root = np.sqrt(np.maximum(left * left + 2 * (right - left) * mass, 0))
            t = np.minimum(ratio(2 * mass, left + root), 1)
            positions[:, axis] = cell + t
            line = line.through(cell, t)
        return np.asarray(self.lower + positions * self.spacing)


@dataclass(frozen=True)
class _Line:
    """For each point, a blend of the grid lines that surround its earlier coordinates."""

    starts: Array
    weights: Array

    @classmethod
    def first(cls, points: int) -> "_Line":
        return cls(np.zeros((1, points), dtype=int), np.ones((1, points)))

    def along(self, nodes: int) -> "_Line":
        return _Line(self.starts * nodes, self.weights)

    def at(self, table: Array, node: Array | int) -> Array:
        return np.asarray(
            np.einsum("cp,cp->p", np.take(table, np.add(self.starts, node)), self.weights)
        )

    def bisect(self, running: Array, target: Array, cells: int) -> Array:
        """The last cell whose running integral starts below the target."""
        cell = np.zeros(len(target), dtype=int)
        for power in reversed(range((cells - 1).bit_length())):
            trial = np.minimum(cell + (1 << power), cells - 1)
            cell = np.where(self.at(running, trial) < target, trial, cell)
        return cell

    def through(self, cell: Array, t: Array) -> "_Line":
        starts = np.concatenate([self.starts + cell, self.starts + cell + 1])
        return _Line(starts, np.concatenate([self.weights * (1 - t), self.weights * t]))
