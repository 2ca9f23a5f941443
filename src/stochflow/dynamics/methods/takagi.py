"""Random receptance matrices, through Takagi's factorization (Das 2008, section 4.3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import from_spectrum


def takagi(matrices: Array) -> Array:
    """V with VᵀV = H, for complex symmetric H. Its rows are orthogonal, of squared length σ.

    The eigenvectors (x, y) of [[Re H, Im H], [Im H, −Re H]] for σ ≥ 0 give the columns x + iy of U
    in H = UΣUᵀ, with their phases and for repeated σ too, which those of HH* do not.

    >>> root = takagi(np.array([[0, 1j], [1j, 0]]))
    >>> np.allclose(root.T @ root, [[0, 1j], [1j, 0]])
    True
    """
    size, real, imaginary = matrices.shape[-1], matrices.real, matrices.imag
    values, vectors = np.linalg.eigh(np.block([[real, imaginary], [imaginary, -real]]))
    columns = vectors[..., :size, size:] + 1j * vectors[..., size:, size:]
    return np.asarray((columns * np.sqrt(values[..., None, size:].clip(0))).mT)


@dataclass(frozen=True)
class RandomReceptance:
    """The thesis' VᵀGV can create energy. A passive sample is Re(VᵀGV) − i WᵀGW, with WᵀW = −Im H.

    Both have the mean H, and they agree where H is diagonal and so is G.
    """

    root: Array
    """V, of shape (frequencies, size, size)."""
    loss: Array | None

    @classmethod
    def of(cls, receptance: Array, passive: bool = True) -> Self:
        root = takagi(receptance)
        if not passive:
            return cls(root, None)
        values, vectors = np.linalg.eigh(-receptance.imag)
        loss = from_spectrum(np.sqrt(values.clip(0)), vectors)
        # Of all W, the one that is turned most like V, so that both parts move together.
        left, _, right = np.linalg.svd((root.real - root.imag) @ loss)
        return cls(root, left @ right @ loss)

    def sample(self, germs: Array, rows: Array | slice = slice(None)) -> Array:
        """Shape (draws, frequencies, rows, rows), for each G."""

        def transformed(factor: Array) -> Array:
            frequencies, size, count = (factor := factor[..., rows]).shape
            flat = factor.transpose(1, 0, 2).reshape(size, -1)
            right = (germs @ flat).reshape(len(germs), size, frequencies, count)
            return np.asarray(factor.mT @ right.transpose(0, 2, 1, 3))

        samples = transformed(self.root)
        if self.loss is not None:
            samples.imag = -transformed(self.loss)
        return samples

    def scatter_per_dispersion(self) -> Array:
        """The δ of (4.13) over that of G, from cov(Gᵢⱼ, Gₖₗ) = (δᵢₖδⱼₗ + δᵢₗδⱼₖ) δ² / (n + 1)."""

        def moment(product: Array) -> Array:
            return np.asarray(
                (np.linalg.trace(product) ** 2 + np.sum(product * product.mT, axis=(1, 2))).real
            )

        mean, variance = self.root.mT @ self.root, moment(self.root @ self.root.conj().mT)
        if self.loss is not None:
            variance = (variance + moment(mean)) / 2 + moment(self.loss.mT @ self.loss)
        return np.asarray(
            np.sqrt(variance / (mean.shape[1] + 1) / np.sum(abs(mean) ** 2, axis=(1, 2)))
        )
