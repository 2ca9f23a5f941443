"""A fitted random field."""

from dataclasses import dataclass

import numpy as np

from stochflow.field.methods.expansion import Expansion
from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class FieldModel:
    """Y = offset + Z @ modes; without modes, Z holds the points themselves."""

    expansion: Expansion
    offset: Array
    modes: Array | None = None

    def _to_points(self, variables: Array) -> Array:
        return variables if self.modes is None else variables @ self.modes

    def sample(self, draws: int, rng: np.random.Generator) -> Array:
        """New realizations, one per row."""
        values = self._to_points(self.expansion.sample(draws, rng))
        values += self.offset
        return values

    def mean(self) -> Array:
        variables = self.expansion.mean.ravel()[self.expansion.slots]
        return np.asarray(self.offset + self._to_points(variables))

    def std(self) -> Array:
        if self.modes is None:
            return np.sqrt(self.expansion.block_covariance.ravel())
        variances = np.einsum("kp,kp->p", self._to_points(self.expansion.covariance()), self.modes)
        return np.asarray(np.sqrt(np.maximum(variances, 0)))

    def moments(self) -> Array:
        """The means above the standard deviations."""
        return np.array([self.mean(), self.std()])

    def covariance(self) -> Array:
        return self._to_points(self._to_points(self.expansion.covariance()).T)

    def combined(self, weights: Array) -> "FieldModel":
        """The model of Y @ weights, for instance of values interpolated between the points."""
        modes = weights if self.modes is None else self.modes @ weights
        return FieldModel(self.expansion, self.offset @ weights, modes)

    def terms(self) -> list[tuple[Array, Array]]:
        """Each term's germ variables and its degrees in them; the first term is the constant."""
        expansion = self.expansion
        variables, indices = self._block_variables(), expansion.basis.indices
        blocks, terms = np.nonzero(self._used_terms())
        return [(np.zeros(0, int), np.zeros(0, int))] + [
            (variables[block, index > 0], index[index > 0].astype(int))
            for block, index in zip(blocks, (indices[term + 1] for term in terms), strict=True)
        ]

    def coefficients(self) -> Array:
        """Chaos coefficients at the points: shape (components, rows, points).

        `term_numbers` names the rows. Without modes a point has terms in its own variable only.
        """
        blocks = self.expansion.coefficients
        if self.modes is None:
            result = blocks[..., 0].swapaxes(1, 2).copy()
        else:
            variables = self._block_variables()
            modes = self.modes[variables] * (variables >= 0)[..., None]
            constant = np.tensordot(blocks[:, :, 0], modes, 2)
            others = (blocks[:, :, 1:] @ modes)[:, self._used_terms()]
            result = np.concatenate([constant[:, None], others], axis=1)
        result[:, 0] += self.offset
        return np.asarray(result)

    def term_numbers(self) -> Array:
        """The place in `terms` of each of a component's coefficients: shape (rows, points)."""
        points, used = len(self.offset), self._used_terms()
        if self.modes is None:
            return np.vstack(
                [np.zeros(points, int), 1 + np.arange(used.size).reshape(used.shape).T]
            )
        return np.broadcast_to(np.arange(1 + used.sum())[:, None], (1 + used.sum(), points))

    def _block_variables(self) -> Array:
        """The variable in each place of each block, or −1."""
        variables = np.full(self.expansion.mean.size, -1)
        variables[self.expansion.slots] = np.arange(len(self.expansion.slots))
        return variables.reshape(self.expansion.mean.shape)

    def _used_terms(self) -> Array:
        """Which of each block's non-constant terms involve no unused place."""
        return np.asarray(
            ~((self._block_variables() < 0) @ (self.expansion.basis.indices[1:].T > 0))
        )
