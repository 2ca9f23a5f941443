"""Solving the windows of a microstructure, shared among ranks."""

from collections.abc import Mapping, Sequence
from math import ceil, prod
from typing import Any

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.methods.apparent import (
    Apparent,
    apparent_stiffness,
    pores_meet_edge,
    volume_fractions,
)
from stochflow.homogenization.methods.windows import Window, count_windows, windows
from stochflow.homogenization.results import Microstructure, Specimens
from stochflow.numerics.resampling import Mapper, in_turn

MOST_SPECIMENS, MOST_SPECIMEN_PIXELS = 200_000, 40_000_000
PIXELS_PER_BLOCK = 2**17


def cut(found: Microstructure, side: int | None, refine: int = 1) -> list[Window]:
    for name, shape in zip(found.names, found.shapes, strict=True):
        if not count_windows(shape, side):
            raise InputError(
                f"{name} has a side of {min(shape)} pixels; lower `window` from {side}"
            )
        if prod(refine * (side or pixels) for pixels in shape) > MOST_SPECIMEN_PIXELS:
            raise InputError(
                f"{name}: a specimen is limited to {MOST_SPECIMEN_PIXELS:,} pixels; cut it into "
                f"smaller ones with `window`{', or lower `refine`' * (refine > 1)}"
            )
    if sum(count_windows(shape, side) for shape in found.shapes) > MOST_SPECIMENS:
        raise InputError(f"a study is limited to {MOST_SPECIMENS:,} specimens; raise `window`")
    return windows(found.shapes, side)


def name_of(found: Microstructure, window: Window) -> str:
    name = found.names[window.image]
    if window.shape == found.images[window.image].shape:
        return name
    corner = ", ".join(f"{axis} {at}" for axis, at in zip("xyz", window.origin[::-1], strict=False))
    return f"{name} at {corner}"


def solve(
    found: Microstructure,
    chosen: Sequence[Window],
    solver: Mapping[str, Any],
    mapper: Mapper,
    as_bound: bool = False,
) -> Specimens:
    """Ranks share blocks of small windows, or the load cases of a few large ones.

    `as_bound` takes the stiffness under uniform traction as zero where pores meet the edge.
    """
    pixels = sum(prod(solver["refine"] * side for side in each.shape) for each in chosen)
    count = min(ceil(pixels / PIXELS_PER_BLOCK), len(chosen))
    outer, inner = (in_turn, mapper) if len(chosen) < 4 else (mapper, in_turn)

    def one(window: Window) -> Apparent:
        image, phases = window.cut(found.images), found.stiffnesses
        if as_bound and solver["boundary"] == "subc" and pores_meet_edge(image, phases):
            return Apparent(np.zeros_like(phases[0]), 0)
        try:
            return apparent_stiffness(image, phases, **solver, mapper=inner)
        except InputError as error:
            raise type(error)(f"{name_of(found, window)}: {error}") from None

    def block(number: int) -> list[Apparent]:
        return list(
            map(one, chosen[number * len(chosen) // count : (number + 1) * len(chosen) // count])
        )

    solved = [each for results in outer(block, count) for each in results]
    fractions = [volume_fractions(window.cut(found.images), len(found.labels)) for window in chosen]
    labels = (f"fraction_{label}" for label in found.labels)
    details = dict(zip(labels, np.transpose(fractions), strict=True))
    details["iterations"] = np.array([each.iterations for each in solved])
    names = [name_of(found, window) for window in chosen]
    return Specimens(names, np.array([each.stiffness for each in solved]), details)
