"""Cutting images into specimens, and how their scatter falls as they grow."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from stochflow.numerics.arrays import Array, ratio, tensor_grid

SMALLEST_SIDE, FEWEST_WINDOWS, MOST_WINDOWS = 4, 4, 64
PIXELS_PER_SIDE = 2**21  # bounds the cost of one more point on the curve


@dataclass(frozen=True)
class Window:
    image: int
    origin: tuple[int, ...]
    shape: tuple[int, ...]

    def cut(self, images: Sequence[Array]) -> Array:
        ends = np.add(self.origin, self.shape)
        return images[self.image][tuple(map(slice, self.origin, ends))]


def count_windows(shape: Sequence[int], side: int | None) -> int:
    return prod(pixels // side for pixels in shape) if side else 1


def windows(
    shapes: Sequence[tuple[int, ...]], side: int | None, most: int | None = None
) -> list[Window]:
    """Row by row, leaving out what is left at the far edges. Without a side, the whole images."""
    if side is None:
        return [Window(image, (0,) * len(shape), shape) for image, shape in enumerate(shapes)]
    places = np.vstack(
        [
            tensor_grid(np.array([image]), *[side * np.arange(pixels // side) for pixels in shape])
            for image, shape in enumerate(shapes)
        ]
    )
    if most is not None and most < len(places):
        # Even steps could fall in with the rows and pick one column.
        places = places[np.sort(np.random.default_rng(0).choice(len(places), most, replace=False))]
    return [
        Window(image, tuple(origin), (side,) * len(origin)) for image, *origin in places.tolist()
    ]


def compared_sides(shapes: Sequence[tuple[int, ...]]) -> list[int]:
    """Up to five sides, halving from the largest that gives a few windows."""
    longest = max(map(min, shapes))
    sides = [longest >> halvings for halvings in range(longest.bit_length())]
    sides = [s for s in sides if s >= SMALLEST_SIDE and s ** len(shapes[0]) <= PIXELS_PER_SIDE / 8]
    enough = [s for s in sides if sum(count_windows(each, s) for each in shapes) >= FEWEST_WINDOWS]
    return enough[4::-1]


def compared_windows(shapes: Sequence[tuple[int, ...]], side: int) -> list[Window]:
    affordable = PIXELS_PER_SIDE // side ** len(shapes[0])
    return windows(shapes, side, min(max(affordable, FEWEST_WINDOWS), MOST_WINDOWS))


@dataclass(frozen=True)
class ScatterLaw:
    """Relative scatter = exp(intercept) side^slope (Kanit et al. 2003)."""

    slope: float
    intercept: float

    def at(self, sides: Array) -> Array:
        return np.asarray(np.exp(self.intercept) * sides**self.slope)

    def side_for(self, scatter: float) -> float:
        return float(np.exp((np.log(scatter) - self.intercept) / self.slope))


def unconstrained(sides: Array, scatters: Array, whole: float, dimension: int) -> Array:
    """The scatter of windows in an endless material, from that in images of a set volume fraction.

    As in sampling without replacement, their variance is short by their share of an image. That of
    whole images says nothing, and becomes zero.
    """
    return ratio(scatters, np.sqrt(1 - np.minimum(sides / whole, 1) ** dimension))


def scatter_law(sides: Array, counts: Array, scatters: Array) -> ScatterLaw | None:
    """Of the three largest sides, since it levels off below the size of the features. None unless
    the scatter clearly falls."""
    usable = np.flatnonzero(scatters > 1e-9)[-3:]
    if len(usable) < 2:
        return None
    logs, weights = np.log([sides[usable], scatters[usable]]), np.sqrt(counts[usable] - 1)
    slope, intercept = np.polyfit(logs[0], logs[1], 1, w=weights)
    return ScatterLaw(float(slope), float(intercept)) if slope < -0.25 else None
