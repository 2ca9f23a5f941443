"""Three-dimensional axes."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from stochflow.numerics.arrays import Array
from stochflow.papers.das_measurements.scaled import GRID
from stochflow.runtime.style import panels

COLOUR_MAP = "viridis"


def boxes(labels: tuple[str, str, str], count: int = 1) -> tuple[Figure, Any]:
    """Over the square [−1, 1]²."""
    figure, axes = panels(1, count, 3.1, wide=count > 1, subplot_kw={"projection": "3d"})
    for axis in axes:
        axis.set(xlabel=labels[0], ylabel=labels[1], zlabel=labels[2])
        axis.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        axis.set_box_aspect(None, zoom=0.85)  # or the vertical axis' label is cut off
        axis.tick_params(pad=0)
    return figure, axes


def surface(axis: Any, density: Array, top: float) -> None:
    mesh = np.meshgrid(GRID, GRID, indexing="ij")
    axis.plot_surface(*mesh, density, cmap=COLOUR_MAP, vmin=0, vmax=top, lw=0, antialiased=False)
    axis.set_zlim(0, top)
