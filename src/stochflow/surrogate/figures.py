"""The figures of a surrogate study, drawn from stored tables."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from stochflow.numerics.arrays import Array, tensor_grid
from stochflow.numerics.rational import Surrogate
from stochflow.runtime import tables
from stochflow.runtime.models.outputs import base_name
from stochflow.runtime.style import (
    ACCENT,
    DATA,
    MODEL,
    MUTED,
    legend_above,
    panels,
    plain,
    with_unit,
)
from stochflow.surrogate.findings import shares, worst_first
from stochflow.surrogate.layout import Layout
from stochflow.surrogate.methods.gaps import filled
from stochflow.surrogate.methods.grid import Grid, along_axes
from stochflow.surrogate.methods.spectrum import sizes_by_degree

MOST_PANELS = 3
LEAST = 1e-17  # stands for zero on a logarithmic axis


def drawings(
    inputs: Mapping[str, Path], settings: Mapping[str, Any]
) -> dict[str, Callable[[], Figure | None]]:
    layout = Layout.of(settings)
    if "fits" not in inputs:
        return {"nodes": lambda: nodes(layout)}
    own = FitFigures(inputs, layout, settings["choice"] == "paper")
    return {
        draw.__name__: draw
        for draw in (own.response, own.surface, own.outputs, own.front, own.spectrum)
    }


def _scale(layout: Layout, k: int) -> str:
    return "log" if layout.box.logarithmic[k] else "linear"


def nodes(layout: Layout) -> Figure:
    figure, axes = panels(len(layout.variables), 1, 0.7 * len(layout.variables))
    for k, (axis, x) in enumerate(zip(axes, layout.axes, strict=True)):
        axis.plot(x, 0 * x, "o", color=DATA)
        axis.set(xscale=_scale(layout, k), xlabel=plain(layout.variables[k]), yticks=[])
        axis.spines["left"].set_visible(False)
    return figure


class FitFigures:
    def __init__(self, inputs: Mapping[str, Path], layout: Layout, is_papers: bool) -> None:
        self.inputs, self.layout, self.is_papers = inputs, layout, is_papers
        self.surrogate = tables.read_object(inputs["model"], Surrogate)
        self.fits, self.runs = (tables.read_columns(inputs[name]) for name in ("fits", "runs"))
        self.order, self.units = worst_first(self.fits), tables.read_units(inputs["runs"])
        self.worst = int(self.order[0])

    def _label(self, name: str) -> str:
        return with_unit(plain(name), self.units.get(base_name(name)))

    def _name(self, output: int) -> str:
        return self._label(self.surrogate.outputs[output])

    def _data(self, output: int) -> Array:
        return self.runs[self.surrogate.outputs[output]].reshape(self.layout.grid.shape)

    def _whole(self, output: int) -> Array:
        return filled(self.layout.grid, self._data(output))[0]

    def _varied(self, output: int, count: int) -> tuple[list[int], tuple[Any, ...]]:
        """The variables with the largest steps, and the index of their most varied section."""
        values = self._whole(output)
        steps = [np.abs(np.diff(values, axis=k)) for k in range(values.ndim)]
        ranked = np.argsort(
            [-each.max(axis=k).mean() for k, each in enumerate(steps)], kind="stable"
        )
        free = sorted(ranked[:count].tolist())
        spread = values.std(axis=tuple(free), keepdims=True)
        place = np.unravel_index(spread.argmax(), spread.shape)
        return free, tuple(slice(None) if k in free else at for k, at in enumerate(place))

    def _section(self, output: int, index: tuple[Any, ...], count: int) -> tuple[Array, Array, str]:
        """Points and the surrogate's values there, and the words for the variables held fixed."""
        layout = self.layout
        axes = [
            np.linspace(-1, 1, count) if isinstance(at, slice) else x[[at]]
            for x, at in zip(layout.grid.axes, index, strict=True)
        ]
        points = layout.box.from_unit(tensor_grid(*axes))
        held = [
            f"{plain(name, 10)} = {x:.3g}"
            for name, x, own in zip(layout.variables, points[0], axes, strict=True)
            if len(own) == 1
        ]
        title = "\n".join(", ".join(held[k : k + 2]) for k in range(0, len(held), 2))
        return points, self.surrogate.only(output)(points)[:, 0], title

    def response(self) -> Figure:
        shown = self.order[:MOST_PANELS].tolist()
        figure, axes = panels(1, len(shown), 2.7)
        for axis, output in zip(axes, shown, strict=True):
            (k,), index = self._varied(output, 1)
            points, values, title = self._section(output, index, 1500)
            x, data, whole = (
                self.layout.axes[k],
                self._data(output)[index],
                self._whole(output)[index],
            )
            line = Grid(x.shape)
            bases = line.bases_at([np.linspace(-1, 1, len(points))])
            polynomial = whole[0] + along_axes(bases, line.project(whole - whole[0]))
            axis.plot(points[:, k], polynomial, color=MUTED, lw=0.6, label="Collocation")
            axis.plot(points[:, k], values, color=MODEL, label="Surrogate")
            axis.plot(x, data, "o", color=DATA, ms=2.5, label="Runs")
            if (failed := np.isnan(data)).any():
                axis.plot(
                    x[failed], whole[failed], "x", color=ACCENT, ms=5, label="Failed, filled in"
                )
            if self.fits["pole"][output]:
                axis.set_ylim(whole.min() - np.ptp(whole), whole.max() + np.ptp(whole))
            axis.set(xscale=_scale(self.layout, k), xlabel=self._label(self.layout.variables[k]))
            axis.set_ylabel(self._name(output))
            axis.set_title(title, loc="right")
        legend_above(figure, *axes)
        return figure

    def surface(self) -> Figure | None:
        if len(self.layout.variables) < 2:
            return None
        free, index = self._varied(self.worst, 2)
        points, values, title = self._section(self.worst, index, 240)
        x, y, values = (each.reshape(240, 240) for each in (*points.T[free], values))
        figure, (axis,) = panels(1, 1, 2.9, wide=False)
        whole = self._whole(self.worst)[index]
        colours = {"vmin": whole.min(), "vmax": whole.max(), "cmap": "cividis"}
        mesh = axis.pcolormesh(x, y, values, rasterized=True, **colours)
        figure.colorbar(mesh, label=self._name(self.worst))
        grid, failed = (
            tensor_grid(*(self.layout.axes[k] for k in free)),
            np.isnan(self._data(self.worst)[index]).ravel(),
        )
        axis.plot(*grid[~failed].T, "o", color="white", mec="black", ms=1.8, mew=0.25)
        axis.plot(*grid[failed].T, "x", color=ACCENT)
        for side, k in zip("xy", free, strict=True):
            axis.set(
                **{
                    f"{side}scale": _scale(self.layout, k),
                    f"{side}label": self._label(self.layout.variables[k]),
                }
            )
        axis.set_title(title)
        return figure

    def outputs(self) -> Figure | None:
        if len(self.order) <= MOST_PANELS:
            return None
        figure, (errors, degrees) = panels(1, 2, 2.3)
        errors.semilogy(shares(self.fits).clip(LEAST), "o", ms=2.5, label="Estimated")
        if not np.isnan(self.fits["measured_mean_error"]).any():
            measured = shares(self.fits, "measured_mean_error").clip(LEAST)
            errors.semilogy(measured, "x", color=DATA, ms=3, label="Measured")
            legend_above(figure, errors)
        errors.set(xlabel="Output, from 0", ylabel="Mean error / range")
        degrees.plot(self.fits["L"], "o", ms=2.5)
        degrees.set(xlabel="Output, from 0", ylabel="Denominator's degree L")
        for scale in errors.xaxis, degrees.xaxis, degrees.yaxis:
            scale.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        return figure

    def front(self) -> Figure | None:
        table = tables.read_columns(self.inputs["candidates"])
        names, counts = np.unique(table["output"], return_counts=True)
        searched = set(names[counts > 1])
        outputs = (self.surrogate.outputs[k] for k in self.order)
        if (name := next((each for each in outputs if each in searched), None)) is None:
            return None
        own = {key: column[table["output"] == name] for key, column in table.items()}
        planes = [("misfit", "excursion", "Misfit at the nodes", "Excursion between the nodes")]
        planes = planes * (not self.is_papers) + [("e_L2", "e_SI", "$e_{L2}$", "$e_{SI}$")]
        figure, axes = panels(1, len(planes), 2.9)
        poles, chosen = own["pole"].astype(bool), own["chosen"]
        members = np.argsort(own["front"])[-own["front"].max() :]
        orders = ", ".join(str(own[key][chosen][0]) for key in "MKL")
        for axis, (first, second, *labels) in zip(axes, planes, strict=True):
            x, y = (own[key].clip(own[key][own[key] > 0].min(initial=1)) for key in (first, second))
            # Collocation's e_L2 is rounding, and would squeeze all others against the edge.
            shown = ~poles & (x > 1e-11 * np.median(x))
            axis.loglog(x[shown], y[shown], ".", color=MUTED, ms=3, mew=0, label="Candidates")
            joined = "o-" if axis is axes[0] else "o"
            axis.plot(x[members], y[members], joined, color=MODEL, ms=3, label="Front")
            ring = {"color": DATA, "mfc": "none", "ms": 9, "label": f"Chosen: ({orders})"}
            axis.plot(x[chosen], y[chosen], "o", **ring)
            axis.set(xlim=axis.get_xlim(), ylim=axis.get_ylim(), xlabel=labels[0], ylabel=labels[1])
            axis.plot(
                x[poles],
                y[poles],
                "x",
                color=ACCENT,
                ms=2.5,
                mew=0.4,
                zorder=1,
                label="With a pole",
            )
            axis.set_title(plain(name))
        legend_above(figure, *axes)
        return figure

    def spectrum(self) -> Figure | None:
        values = self._whole(self.worst)
        if not np.ptp(values):
            return None
        figure, (axis,) = panels(1, 1, 2.4, wide=False)
        spectra = sizes_by_degree(self.layout.grid, (values - values.min()) / np.ptp(values))
        for name, sizes in zip(self.layout.variables, spectra, strict=True):
            # The larger of two neighbours, since symmetry may empty every other degree.
            envelope = np.maximum(sizes[1:], np.pad(sizes[1:], (1, 0), "reflect")[:-1]).clip(LEAST)
            axis.semilogy(np.arange(1, len(sizes)), envelope, ".-", label=plain(name, 14))
        axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        axis.set(xlabel="Degree", ylabel="Legendre coefficient / range")
        axis.set_title(plain(self.surrogate.outputs[self.worst]))
        legend_above(figure, axis)
        return figure
