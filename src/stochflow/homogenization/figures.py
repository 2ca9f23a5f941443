"""The figures of a homogenization study, drawn from its stored tables."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from stochflow.homogenization.methods.choices import LAW_TITLES, SPREAD_TOLERANCE
from stochflow.homogenization.methods.elasticity import DIMENSION, young_modulus
from stochflow.homogenization.results import read_microstructure
from stochflow.homogenization.stored import Stored, modulus_name
from stochflow.numerics.arrays import Array, evenly_chosen
from stochflow.numerics.symmetric import entry_names, pack
from stochflow.runtime.style import (
    ACCENT,
    COLOURS,
    DATA,
    MODEL,
    MUTED,
    legend_above,
    panels,
    plain,
    plain_log_ticks,
)

MOST_MARKERS, MOST_LEGEND_ENTRIES, MOST_SHOWN_PIXELS = 1000, 8, 1200


class HomogenizationFigures:
    def __init__(self, stored: Stored, settings: Mapping[str, Any]) -> None:
        self.stored, self.specimens = stored, stored.specimens.matrices
        self.source = "Simulated specimens" if settings["inclusions"] else "Specimens"
        self.units = plain(settings["units"] or "units of the input")
        self.modulus = modulus_name(settings, stored.size).removeprefix("The ").capitalize()
        self.level = settings["level"]
        self.tails = [(1 - self.level) / 2, (1 + self.level) / 2]

    def drawings(self) -> dict[str, Callable[[], Figure | None]]:
        specimens = self.microstructure, self.directions, self.moduli, self.scatter
        return {
            draw.__name__: draw
            for draw in (*specimens, self.entries, self.spread, self.energy, self.deflection)
        }

    def microstructure(self) -> Figure | None:
        if "microstructure" not in self.stored.inputs:
            return None
        found, names = (
            read_microstructure(self.stored.inputs["microstructure"]),
            self.stored.notes["phase_names"],
        )
        shown = [(found.names[k], found.images[k]) for k in evenly_chosen(len(found.images), 3)]
        colours = [
            *["#E8E8E8", *COLOURS][: len(names)],
            *colormaps["turbo"](np.linspace(0, 1, max(len(names) - 7, 0))),
        ]
        figure, axes = panels(1, len(shown), 3.2 if len(shown) == 1 else 2.8, wide=len(shown) > 1)
        for axis, (name, image) in zip(axes, shown, strict=True):
            title = plain(name.rpartition("/")[2])
            if image.ndim == 3:
                title, image = f"{title}, z = {len(image) // 2}", image[len(image) // 2]
            stride = max(image.shape) // MOST_SHOWN_PIXELS + 1
            axis.imshow(
                image[::stride, ::stride],
                ListedColormap(colours),
                vmin=-0.5,
                vmax=len(names) - 0.5,
                interpolation="none",
                extent=(0, image.shape[1], image.shape[0], 0),
            )
            axis.set(title=title, xlabel="x (pixels)", ylabel="y (pixels)")
        shares = self.stored.specimens.fractions.mean(axis=0)
        patches = [
            Patch(color=colours[k], label=f"{plain(names[k], 18)}: {shares[k]:.1%}")
            for k in np.argsort(-shares)[:MOST_LEGEND_ENTRIES]
        ]
        figure.legend(handles=patches, loc="outside lower center", ncols=2 * min(len(shown), 2))
        return figure

    def directions(self) -> Figure | None:
        if "moduli" not in self.stored.inputs and "misfit" not in self.stored.specimens.details:
            return None
        angles, dimension = np.linspace(0, 180, 91), DIMENSION[self.stored.size]
        planes = [(0, 1), (1, 2), (0, 2)][: 2 * dimension - 3]
        figure, axes = panels(1, len(planes), 2.7, wide=dimension == 3, sharey=True)
        for axis, (first, second) in zip(axes, planes, strict=True):
            vectors = np.zeros((len(angles), dimension))
            vectors[:, first], vectors[:, second] = (
                np.cos(np.radians(angles)),
                np.sin(np.radians(angles)),
            )
            if len(self.stored.samples):
                band = np.quantile(
                    young_modulus(self.stored.samples[:4000], vectors), self.tails, axis=0
                )
                axis.fill_between(
                    angles,
                    *band,
                    color=MODEL,
                    alpha=0.25,
                    lw=0,
                    label=f"{100 * self.level:g}% of samples",
                )
            curves = young_modulus(self.specimens[evenly_chosen(len(self.specimens), 20)], vectors)
            lines = axis.plot(angles, curves.T, color=DATA, lw=1.1 if len(curves) < 4 else 0.4)
            lines[0].set_label(self.source)
            axis.set(
                xlabel=f"Angle from {'xyz'[first]} toward {'xyz'[second]} (°)",
                xticks=range(0, 181, 45),
            )
        axes[0].set_ylabel(f"{self.modulus} ({self.units})")
        legend_above(figure, axes[0])
        return figure

    def moduli(self) -> Figure | None:
        if not (rows := self.stored.rows("moduli")):
            return None
        fractions = self.stored.specimens.fractions
        phase = int(np.argmax(fractions.std(axis=0) - 1e-9 * fractions.mean(axis=0)))
        order = np.argsort(fractions[:, phase])[evenly_chosen(len(fractions), MOST_MARKERS)]
        shares = fractions[order, phase]
        is_curve = np.sum(fractions.any(axis=0)) <= 2 and np.ptp(shares) > 0
        style = (
            {"ls": "-"}
            if is_curve
            else {"ls": "", "marker": "_", "ms": 24 if len(order) < 4 else 5}
        )
        pairs = {
            "Reuss, Voigt": ("reuss", "voigt", MUTED),
            "Hashin-Shtrikman": ("hs_lower", "hs_upper", ACCENT),
        }
        figure, axes = panels(1, 2, 2.8)
        for axis, modulus in zip(axes, ("bulk", "shear"), strict=True):
            own = [row for row in rows if row["modulus"] == modulus]
            axis.plot(
                shares,
                [own[k]["value"] for k in order],
                "o",
                color=DATA,
                ms=2.5,
                zorder=3,
                label=self.source,
            )
            for label, (*sides, colour) in pairs.items():
                if sides[0] in own[0]:
                    values = [[own[k][side] for side in sides] for k in order]
                    axis.plot(shares, values, color=colour, **style)[0].set_label(label)
            name = plain(self.stored.notes["phase_names"][phase])
            axis.set(
                xlabel=f"Volume fraction of {'phase ' * name.isdigit()}{name}",
                ylabel=f"{modulus.title()} modulus ({self.units})",
            )
            axis.xaxis.set_major_locator(MaxNLocator(5))
        legend_above(figure, axes[0])
        return figure

    def scatter(self) -> Figure | None:
        sides, counts, scatters = self.stored.scatter
        if not np.any(scatters > 1e-9):
            return None
        figure, (values, relative) = panels(1, 2, 2.7)
        for side, traces in self.stored.traces_by_side.items():
            shown = traces[evenly_chosen(len(traces), MOST_MARKERS)]
            values.plot(
                np.full(len(shown), side),
                shown,
                "_",
                color=DATA,
                alpha=0.4 if len(shown) > 1 else 1,
                ms=7,
            )
        means = {side: traces.mean() for side, traces in self.stored.traces_by_side.items()}
        values.plot(list(means), list(means.values()), "o-", color=MODEL, label="Mean")
        values.set(ylabel=f"Trace of the stiffness ({self.units})")
        errors = 100 * scatters / np.sqrt(2 * (counts - 1))
        relative.errorbar(
            sides, 100 * scatters, errors, fmt="o", color=DATA, lw=0.7, label="± one standard error"
        )
        if law := self.stored.scatter_law:
            ends = np.array([sides[-3:][0], max(means)])
            relative.plot(ends, 100 * law.at(ends), color=ACCENT, label=f"Slope {law.slope:.2f}")
        relative.set(yscale="log", ylabel="Scatter of the trace (%)")
        relative.set_ylim(60 * scatters[scatters > 1e-9].min(), 180 * scatters.max())
        plain_log_ticks(relative.yaxis)
        for axis in values, relative:
            axis.set(xscale="log", xlabel="Side of the window (pixels)")
            plain_log_ticks(axis.xaxis)
        legend_above(figure, values, relative)
        return figure

    def entries(self) -> Figure | None:
        if not len(self.stored.samples):
            return None
        names = entry_names(self.stored.size)
        on_diagonal = [k for k, name in enumerate(names) if name[1] == name[2]]
        shown = range(len(names)) if len(names) <= 6 else on_diagonal[:6]
        figure, axes = panels(-(-len(shown) // 3), 3, 0.4 + 1.8 * -(-len(shown) // 3))
        for axis, entry in zip(axes, shown, strict=False):
            samples, data = (pack(each)[:, entry] for each in (self.stored.samples, self.specimens))
            span = density(axis, names[entry], self.units, samples, data)
            if len(data):
                bins = int(np.clip(np.sqrt(len(data)) * 1.5, 5, 40))
                axis.hist(data, bins, span, density=True, color=MUTED, alpha=0.5, label=self.source)
        for axis in axes[len(shown) :]:
            axis.remove()
        legend_above(figure, axes[0])
        return figure

    def spread(self) -> Figure | None:
        if not (rows := [row for row in self.stored.rows("comparison") if row["converged"]]):
            return None
        names = entry_names(self.stored.size)
        figure, [axis] = panels(height=2.6, wide=len(names) > 6)
        axis.axhspan(1 - SPREAD_TOLERANCE, 1 + SPREAD_TOLERANCE, color=MUTED, alpha=0.2, lw=0)
        for row in rows:
            number, label = list(LAW_TITLES).index(row["law"]), LAW_TITLES[row["law"]]
            style = {"color": COLOURS[number], "mfc": "none", "label": label}
            axis.plot(names, row["spread_ratios"], "os^v"[number], **style)
        axis.set(yscale="log", xlabel="Entry", ylabel="Standard deviation, law / specimens")
        axis.set_ylim(min(0.45, axis.get_ylim()[0]), max(2.2, axis.get_ylim()[1]))
        plain_log_ticks(axis.yaxis)
        axis.tick_params("x", labelrotation=90 if len(names) > 21 else 0)
        legend_above(figure, axis)
        return figure

    def energy(self) -> Figure | None:
        """Figure 5.4 of the thesis."""
        if not (beam := self.stored.cantilever) or not len(self.stored.samples):
            return None
        figure, axes = panels(1, 2, 2.3)
        labels = {"trace": "Trace of the stiffness", "energy": "Mean strain energy density"}
        for axis, (name, label) in zip(axes, labels.items(), strict=True):
            density(axis, label, self.units, beam[name])
        return figure

    def deflection(self) -> Figure | None:
        """Figure 5.5 of the thesis."""
        if not (beam := self.stored.cantilever):
            return None
        stations, is_random = np.append(0, beam["stations"]), len(self.stored.samples) > 0
        deflections = np.pad(beam["deflections"], [(0, 0), (1, 0)])
        figure, axes = panels(1 + is_random, 3, 4.2 if is_random else 2.3)
        for axis in axes[:3]:
            axis.remove()
        line = figure.add_subplot(axes[0].get_gridspec()[0, :])
        line.plot(stations, deflections.mean(axis=0), color=MODEL, label="Mean")
        line.set(xlabel="x (unit of length)", ylabel="Deflection (unit of length)")
        if is_random:
            band = np.quantile(deflections, self.tails, axis=0)
            line.fill_between(
                stations,
                *band,
                color=MODEL,
                alpha=0.25,
                lw=0,
                label=f"{100 * self.level:g}% of samples",
            )
            line.legend()
        for axis, station in zip(axes[3:], (1, len(stations) // 2, -1), strict=False):
            density(axis, "Deflection", "unit of length", deflections[:, station])
            axis.set(title=f"x = {stations[station]:.4g}")
        return figure


def density(
    axis: Any, label: str, unit: str, samples: Array, also: Array | None = None
) -> tuple[float, float]:
    """A histogram without its farthest tails, over a span that also holds other values."""
    values = np.append(np.quantile(samples, [0.001, 0.999]), [] if also is None else also)
    size = np.abs(values).max() + 1e-200
    span = values.min() - 1e-9 * size, values.max() + 1e-9 * size
    counts, edges = np.histogram(samples, int(np.clip(np.sqrt(len(samples)) / 2, 5, 50)), span)
    axis.stairs(
        counts / len(samples) / np.diff(edges),
        edges,
        color=MODEL,
        lw=1.1,
        zorder=3,
        label="Samples",
    )
    # Matplotlib's own multiplier would run into the label.
    exponent = int(np.floor(np.log10(size))) * (not 0.01 <= size < 1e4)
    axis.xaxis.set_major_formatter(
        lambda value, _: f"{value / 10.0**exponent:.6g}".replace("-", "−")
    )
    axis.xaxis.set_major_locator(MaxNLocator(4))
    unit = f"$10^{{{exponent}}}$ " * bool(exponent) + unit
    axis.yaxis.set_major_formatter(lambda value, _: f"{value * 10.0**exponent:.6g}")
    axis.set(xlabel=f"{label} ({unit})", ylabel="Probability density")
    return span
