"""The densities that the samples miss most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from stochflow.numerics.arrays import Array
from stochflow.numerics.scores import squared_error
from stochflow.papers.das_measurements import surfaces
from stochflow.papers.das_measurements.scaled import GRID, Scaled, interpolated
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import DATA, MODEL, legend_above, panels

SAMPLE_BINS = 25


@dataclass(frozen=True)
class _Worst:
    labels: list[str]
    densities: dict[str, Array]
    """The data's and the samples', by title."""
    errors: dict[str, float]


def _worst(variables: Scaled, groups: Sequence[Array] | Array) -> _Worst:
    def densities(group: Array) -> tuple[Array, Array]:
        target = interpolated(variables.data[:, group], variables.bins)
        return target, interpolated(variables.samples[:, group], SAMPLE_BINS)

    errors = [squared_error(*densities(group)[::-1]) for group in groups]
    group = groups[int(np.argmax(errors))]
    titles = f"{len(variables.data):,} realizations", f"{len(variables.samples):,} chaos samples"
    return _Worst(
        [f"$z_{{{variable + 1}}}$" for variable in group],
        dict(zip(titles, densities(group), strict=True)),
        {"largest density error (%)": max(errors), "smallest density error (%)": min(errors)},
    )


def pair_surfaces(study: Stored) -> Made:
    variables = Scaled(study)
    worst = _worst(variables, variables.pairs)
    figure, axes = surfaces.boxes((worst.labels[0], worst.labels[1], "Probability density"), 2)
    for axis, (title, density) in zip(axes, worst.densities.items(), strict=True):
        surfaces.surface(axis, density, np.max(list(worst.densities.values())))
        axis.set_title(title)
    return Made(figure, worst.errors)


def pair_contours(study: Stored) -> Made:
    variables = Scaled(study)
    worst = _worst(variables, variables.pairs)
    figure, axes = panels(1, 2, 3.3, sharex=True, sharey=True)
    levels = MaxNLocator(8).tick_values(0, np.max(list(worst.densities.values())))
    for axis, (title, density) in zip(axes, worst.densities.items(), strict=True):
        filled = axis.contourf(GRID, GRID, density.T, levels, cmap="Blues")
        axis.contour(GRID, GRID, density.T, levels[1:], colors=DATA, linewidths=0.3)
        axis.set(title=title, xlabel=worst.labels[0], aspect="equal")
        axis.locator_params(nbins=4)
    axes[0].set_ylabel(worst.labels[1])
    figure.colorbar(filled, ax=axes, label="Probability density", shrink=0.85)
    return Made(figure)


def marginal(study: Stored) -> Made:
    variables = Scaled(study)
    worst = _worst(variables, np.flatnonzero(np.ptp(variables.data, axis=0))[:, None])
    figure, (axis,) = panels(wide=False)
    styles = {"color": DATA, "ls": "--"}, {"color": MODEL}
    for (title, density), style in zip(worst.densities.items(), styles, strict=True):
        axis.plot(GRID, density, label=title, **style)
    axis.set(xlabel=worst.labels[0], ylabel="Probability density", xlim=(-1, 1), ylim=(0, None))
    axis.locator_params(axis="x", nbins=5)
    legend_above(figure, axis)
    return Made(figure, worst.errors)
