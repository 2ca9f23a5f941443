"""The specimens, and the cantilever under each study's law."""

from collections.abc import Mapping

import numpy as np

from stochflow.homogenization.figures import density
from stochflow.homogenization.results import read_microstructure
from stochflow.homogenization.stored import read_cantilever
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import ACCENT, DATA, MODEL, MUTED, legend_above, panels


def specimens(study: Stored) -> Made:
    images = read_microstructure(study.path(".staged/microstructure")).images[:2]
    figure, axes = panels(1, len(images), 3.4)
    for axis, image in zip(axes, images, strict=True):
        axis.imshow(image, "Greys", interpolation="none", extent=(0, 1, 0, 1))
        axis.set(title=f"{np.mean(image > 0):.2%} inclusions", xlabel="x", ylabel="y")
        axis.spines[:].set_visible(True)
    return Made(figure)


def cantilever(study: Stored) -> Made:
    beam = study.notes("cantilever")
    length, half, (x, y) = beam["length"], beam["height"] / 2, beam["mesh"]
    figure, (axis,) = panels(height=2.5)
    axis.vlines(x, -half, half, MODEL, lw=0.6, label="Nine-node elements")
    axis.hlines(y, 0, length, MODEL, lw=0.6)
    axis.fill_between([-length / 40, 0], -half, half, color=MUTED, lw=0, label="Clamped")
    heights = np.linspace(-half, half)
    traction = length * (1 + (1 - (heights / half) ** 2) / 12)
    axis.plot(traction, heights, "--", color=ACCENT, label=f"Shear of {beam['load']:g} N in all")
    axis.annotate(
        "", (1.03 * length, -half / 2), (1.03 * length, half / 2), arrowprops={"arrowstyle": "->"}
    )
    axis.set(xlabel="x (m)", ylabel="y (m)", aspect="equal")
    legend_above(figure, axis)
    return Made(figure)


def _beside_ticks(means: Mapping[str, float]) -> dict[str, float]:
    return {f"{name}, {end} tick": means[name] for name in means for end in ("first", "last")}


def energy(*studies: Stored, laws: list[str]) -> Made:
    beams = [read_cantilever(study.path("cantilever")) for study in studies]
    figure, axes = panels(len(beams), 2, 2.2 * len(beams))
    for law, beam, (left, right) in zip(laws, beams, axes.reshape(-1, 2), strict=True):
        density(left, "Trace of the stiffness", "Pa", beam["trace"])
        density(right, "Mean strain energy density", "J/m³", beam["energy"])
        left.set_title(law, loc="left")
    means = {
        "Trace (10¹¹ Pa)": beams[0]["trace"].mean() / 1e11,
        "Energy (10⁻¹¹ J/m³)": beams[0]["energy"].mean() / 1e-11,
    }
    return Made(figure, _beside_ticks(means))


def deflection(*studies: Stored, laws: list[str]) -> Made:
    beams = [read_cantilever(study.path("cantilever")) for study in studies]
    stations = beams[0]["stations"]
    places = {"Near the root": 0, "At the middle": len(stations) // 2 - 1, "At the tip": -1}
    figure, axes = panels(1 + len(beams), 3, 1.9 * (1 + len(beams)))
    for axis in axes[:3]:
        axis.remove()
    line = figure.add_subplot(axes[0].get_gridspec()[0, :])
    rows = zip(laws, beams, axes[3:].reshape(-1, 3), (MODEL, DATA), ("-", ":"), strict=True)
    for law, beam, row, colour, dashes in rows:
        mean = beam["deflections"].mean(axis=0) / 1e-9
        line.plot([0, *stations], [0, *mean], dashes, color=colour, label=law)
        for axis, place in zip(row, places.values(), strict=True):
            density(axis, "Deflection", "m", beam["deflections"][:, place])
            axis.set_title(f"{law}, x = {stations[place]:.4g} m")
    line.set(xlabel="x (m)", ylabel="Mean deflection (nm)", xmargin=0)
    line.legend()
    mean = beams[0]["deflections"].mean(axis=0) / 1e-9
    return Made(figure, _beside_ticks({f"{k} (nm)": mean[at] for k, at in places.items()}))
