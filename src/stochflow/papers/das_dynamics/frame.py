"""The frame, and the dispersion of its rods' FRFs."""

import numpy as np

from stochflow.dynamics.figures import FREQUENCY
from stochflow.dynamics.model import Model
from stochflow.dynamics.sketch import sketch
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.columns import grouped
from stochflow.runtime.style import legend_above, panels, plain


def outline(study: Stored) -> Made:
    figure = sketch(Model.read(study.folder / "model").structure)
    assert figure is not None  # the frame has few enough parts to draw
    modes = study.columns("modes")["frequency"]
    nearest = (modes[abs(modes - probe).argmin()] for probe in study.settings["probes"])
    return Made(figure, {f"Resonance {k} (Hz)": each for k, each in enumerate(nearest, 1)})


def dispersions(study: Stored) -> Made:
    parts = study.settings["substructures"]
    figure, (axis,) = panels(height=2.8, wide=False)
    levels: dict[str, float] = {}
    for name, own in grouped(study.columns("dispersions"), "part").items():
        if "rod" in parts[name]:
            dashes = ("-", "--", ":")[len(levels) // 2 % 3]  # some curves nearly coincide
            axis.plot(own["frequency"], own["dispersion"], dashes, label=plain(name))
            levels[f"Dispersion of {name}"] = float(np.mean(own["dispersion"]))
    axis.set(xlabel=FREQUENCY, ylabel=r"Dispersion of the FRFs, $\delta_H$", xmargin=0)
    legend_above(figure, axis)
    return Made(figure, levels)
