"""Simulated specimens: a matrix, label 0, with random inclusions, label 1 (Das 2008, 5.4.1)."""

import numpy as np

from stochflow.numerics.arrays import Array, tensor_grid


def random_inclusions(
    shape: tuple[int, ...], fraction: float, radius: float, rng: np.random.Generator
) -> Array:
    """Discs or balls, which may overlap and wrap around the edges. A radius under one gives single
    pixels, as in the thesis. The last inclusion is cut short to meet the fraction to a pixel."""
    image = np.zeros(shape, dtype=np.uint8)
    offsets = tensor_grid(*[np.arange(-int(radius), int(radius) + 1)] * len(shape))
    distances = np.linalg.norm(offsets, axis=1)
    offsets = offsets[np.argsort(distances, kind="stable")[: np.sum(distances <= radius)]]
    missing = round(fraction * image.size)
    while missing:
        count = max(missing, image.size // 100) // len(offsets) + 1
        points = rng.integers(shape, size=(count, 1, len(shape))) + offsets
        pixels = np.ravel(np.ravel_multi_index(tuple(np.moveaxis(points, -1, 0)), shape, "wrap"))
        pixels = pixels[np.sort(np.unique(pixels, return_index=True)[1])]
        new = pixels[image.flat[pixels] == 0][:missing]
        image.flat[new] = 1
        missing -= len(new)
    return image
