"""The thesis' sampler for the Kummer-beta law (Das 2008, section 5.3.3), as a check on ours."""

import numpy as np

from stochflow.homogenization.methods.beta import Beta
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.numerics.arrays import Array
from stochflow.numerics.slice_sampling import slice_in_box
from stochflow.numerics.symmetric import pack, unpack


def _log_det(matrices: Array) -> Array:
    """Of a stack along the last axis, by elimination; NaN unless positive definite."""
    total = np.zeros(matrices.shape[-1])
    while len(matrices):
        pivots = np.where(matrices[0, 0] > 0, matrices[0, 0], np.nan)
        total += np.log(pivots)
        matrices = matrices[1:, 1:] - matrices[1:, :1] * (matrices[:1, 1:] / pivots)
    return total


def slice_sample(law: KummerBeta, count: int, rng: np.random.Generator, sweeps: int = 40) -> Array:
    """Independent chains in the entries of U, turned to the eigenvectors of Λ to mix faster.

    The thesis starts them from the beta law with the same a and b. That may sit on a bound, far
    from any mass, so here they start from one that keeps clear of both bounds.
    """
    proposal, size = law.proposal, law.beta.size
    exponents = np.array([proposal.a, proposal.b]) - (size + 1) / 2

    def log_density(entries: Array) -> Array:
        unit = np.ascontiguousarray(unpack(entries).T)
        logs = exponents[0] * _log_det(unit) + exponents[1] * _log_det(
            np.eye(size)[..., None] - unit
        )
        return np.where(np.isnan(logs), -np.inf, logs - np.diagonal(unit) @ proposal.rates)

    starts = pack(Beta(2 * size, 2 * size, size).sample(count, rng))
    box = pack(np.eye(size) - 1) / 2, pack(np.eye(size) + 1) / 2
    ends = unpack(slice_in_box(log_density, starts, box, rng, sweeps))
    return np.asarray(proposal.axes @ ends @ proposal.axes.T)
