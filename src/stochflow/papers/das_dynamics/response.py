"""The frame's first output: its statistics over the band, and its law at one frequency."""

import numpy as np
from scipy import stats

from stochflow.dynamics.figures import FREQUENCY, probability_plot
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.columns import Columns, grouped
from stochflow.runtime.style import ACCENT, DATA, MODEL, MUTED, legend_above, panels, plain

SIGNIFICANCE = 0.01


def _first_output(study: Stored, table: str) -> tuple[str, Columns]:
    name, own = next(iter(grouped(study.columns(table), "output").items()))
    return plain(name), own


def statistics(study: Stored) -> Made:
    """The thesis takes the mean and the standard deviation of the complex response."""
    name, own = _first_output(study, "response")
    x, std = own["frequency"], np.sqrt(own["std"] ** 2 + own["mean"] ** 2 - own["coherent"] ** 2)
    figure, (axis,) = panels(height=3.2)
    axis.fill_between(
        x, own["min"], own["max"], color=MUTED, alpha=0.25, lw=0, label="Least to greatest draw"
    )
    axis.plot(x, own["coherent"], color=MODEL, label="Magnitude of the mean")
    axis.plot(x, std, ":", color=ACCENT, label="Standard deviation")
    axis.plot(x, own["nominal"], color=DATA, lw=0.7, label="Mean system")
    axis.set(xlabel=FREQUENCY, ylabel=f"|{name}| (m)", yscale="log", xmargin=0)
    legend_above(figure, axis)
    is_outside = (own["nominal"] < own["min"]) | (own["nominal"] > own["max"])
    return Made(figure, {"Width of the band outside the draws (Hz)": is_outside @ np.gradient(x)})


def probability(study: Stored, probe: int, logarithm: bool = False) -> Made:
    """`probe` counts through the study's `probes`, from 1."""
    name, own = _first_output(study, "samples")
    frequency = np.unique(own["frequency"])[probe - 1]
    magnitudes = own["magnitude"][own["frequency"] == frequency]
    values = np.log(magnitudes) if logarithm else magnitudes
    figure, (axis,) = panels(height=3.0, wide=False)
    label, unit = (f"ln(|{name}| / m)", "") if logarithm else (f"|{name}|", "m")
    probability_plot(axis, values, label, unit)
    chance = stats.shapiro(values).pvalue
    axis.set(title=f"{frequency:g} Hz; Shapiro-Wilk p = {chance:.1g}", ylabel="Probability")
    return Made(figure, {"A normal law fits (1) or does not (0)": float(chance > SIGNIFICANCE)})
