"""The displacement of a uniform reference material under nodal forces, by fast transforms."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import fft

from stochflow.homogenization.methods.elasticity import VOIGT
from stochflow.homogenization.methods.voxels import corners, element_matrix
from stochflow.numerics.arrays import Array, ratio

Operator = Callable[[Array], Array]


def periodic(reference: Array, shape: tuple[int, ...]) -> Operator:
    """The exact inverse, for forces that sum to zero: one small matrix per wave vector."""
    dimension, axes = len(shape), range(1, len(shape) + 1)
    matrices = _symbol(reference, shape)
    translation = matrices.reshape(dimension, dimension, -1)[..., 0]
    translation[:] = np.eye(dimension)
    _invert(matrices)
    translation[:] = 0
    matrices = matrices.repeat(2, axis=-1)  # for the real and the imaginary part

    def solve(forces: Array) -> Array:
        waves = fft.rfftn(forces.reshape(dimension, *shape), axes=axes).view(float)
        waves = np.einsum("ab...,b...->a...", matrices, waves).view(complex)
        waves = fft.ifftn(waves, axes=axes[:-1], overwrite_x=True)  # irfftn would copy them
        return np.ravel(fft.irfft(waves, shape[-1]))

    return solve


def _symbol(reference: Array, shape: tuple[int, ...]) -> Array:
    """The Fourier transform of the nodal stencil, which is real as the element is symmetric."""
    dimension, offsets = len(shape), corners(len(shape))
    element = element_matrix(reference).reshape(dimension, len(offsets), dimension, len(offsets))
    symbol = np.zeros((dimension, dimension, *[3] * dimension), dtype=complex)
    for first, second in np.ndindex(len(offsets), len(offsets)):
        symbol[..., *(offsets[second] - offsets[first] + 1)] += element[:, first, :, second]
    for frequencies in *map(fft.fftfreq, shape[:-1]), fft.rfftfreq(shape[-1]):
        symbol = np.tensordot(
            symbol, np.exp(2j * np.pi * np.outer([-1, 0, 1], frequencies)), (2, 0)
        )
    return np.ascontiguousarray(symbol.real)


def _invert(matrices: Array) -> None:
    """Gauss-Jordan in place, on the first two axes. LAPACK takes ten times as long on these."""
    for k, pivot_row in enumerate(matrices):
        pivot = pivot_row[k].copy()
        pivot_row[k] = 1
        pivot_row /= pivot
        for row in (*matrices[:k], *matrices[k + 1 :]):
            factor = row[k].copy()
            row[k] = 0
            row -= factor * pivot_row


def clamped(reference: Array, shape: tuple[int, ...]) -> Operator:
    """With the edge held, by sine transforms. The components are taken as uncoupled."""
    inner = (slice(None), *[slice(1, -1)] * len(shape))
    axes, stiffness = range(1, len(shape) + 1), _uncoupled(reference, shape)

    def solve(forces: Array) -> Array:
        displacement = np.zeros(stiffness.shape)
        waves = fft.dstn(forces.reshape(stiffness.shape)[inner], 1, axes=axes) / stiffness[inner]
        displacement[inner] = fft.idstn(waves, 1, axes=axes, overwrite_x=True)
        return displacement.ravel()

    return solve


def free(reference: Array, shape: tuple[int, ...]) -> Operator:
    """With the edge free, by cosine transforms. The components are taken as uncoupled."""
    axes, compliance = range(1, len(shape) + 1), ratio(np.ones(1), _uncoupled(reference, shape))
    areas = reduce(np.multiply.outer, [np.r_[0.5, np.ones(pixels - 1), 0.5] for pixels in shape])

    def solve(forces: Array) -> Array:
        waves = fft.dctn(forces.reshape(compliance.shape) / areas, 1, axes=axes, overwrite_x=True)
        return np.ravel(fft.idctn(waves * compliance, 1, axes=axes, overwrite_x=True))

    return solve


def _uncoupled(reference: Array, shape: tuple[int, ...]) -> Array:
    """Eigenvalues of Σⱼ C_ijij ∂ⱼ² for each component i, from the 1-D stiffness and mass."""
    cosines = np.ix_(*[np.cos(np.linspace(0, np.pi, pixels + 1)) for pixels in shape])[::-1]
    mass = reduce(np.multiply, [(2 + cosine) / 3 for cosine in cosines])
    bending = [mass * 6 * (1 - cosine) / (2 + cosine) for cosine in cosines]
    moduli = np.empty((len(shape), len(shape)))
    for strain, (i, j) in enumerate(VOIGT[len(shape)]):
        moduli[i, j] = moduli[j, i] = reference[strain, strain]
    return np.tensordot(moduli, bending, 1)
