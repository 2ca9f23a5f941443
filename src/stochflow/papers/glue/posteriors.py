"""The posteriors and predictions of the three examples."""

import numpy as np

from stochflow.calibration.figures import Figures
from stochflow.calibration.results import series_of
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.columns import grouped
from stochflow.runtime.models.outputs import base_name
from stochflow.runtime.style import ACCENT, DATA, MUTED, legend_above, panels, plain_log_ticks

METHODS = {"marginal": "Enhanced GLUE", "metropolis": "MCMC", "glue": "GLUE"}


def method_name(method: str) -> str:
    return METHODS.get(method, method.capitalize())


def _figures(study: Stored) -> Figures:
    tables = {name: study.path(name) for name in ("samples", "parameters", "predictions")}
    return Figures(tables, study.settings)


def corner(study: Stored) -> Made:
    figure = _figures(study).corner()
    assert figure, "a corner plot takes two unknowns"
    return Made(figure)


def bands(study: Stored) -> Made:
    figure = _figures(study).bands()
    figure.axes[0].set_yscale("log")
    plain_log_ticks(figure.axes[0].yaxis)
    return Made(figure)


def marginals(*studies: Stored) -> Made:
    names = studies[0].columns("parameters")["parameter"]
    figure, axes = panels(1, len(names), 2.2)
    for axis, name in zip(axes, names, strict=True):
        draws = [study.columns("samples")[name] for study in studies]
        edges = np.histogram_bin_edges(np.concatenate(draws), 30)
        for study, own in zip(studies, draws, strict=True):
            label = method_name(study.settings["method"])
            axis.stairs(np.histogram(own, edges, density=True)[0], edges, label=label)
        axis.set(xlabel=_figures(studies[0]).label(name))
    axes[0].set_ylabel("Posterior density")
    legend_above(figure, *axes)
    return Made(figure)


def response(study: Stored, prior: Stored, output: int) -> Made:
    name = list(study.settings["observed"])[output]
    own, labels = series_of(study.columns("predictions"))["", name], _figures(study)
    statistics = grouped(prior.columns("statistics"), "statistic")["mean"]
    wanted = study.settings["observed"][name] or name
    before = statistics["value"][[base_name(each) == wanted for each in statistics["output"]]]
    figure, (axis,) = panels(height=2.8)
    x, reach = own["position"], np.abs([own["lower"], own["upper"]] - own["median"])
    axis.plot(x, before[own["row"]], "--", color=MUTED, label="Mean under the prior")
    label = f"Posterior median, with {100 * study.settings['level']:g}% of new readings"
    axis.errorbar(x, own["median"], reach, fmt="s-", color=ACCENT, capsize=2, label=label)
    axis.plot(x, own["observed"], "D", color=DATA, label="Readings")
    axis.set(xlabel=labels.along, ylabel=labels.label(name))
    legend_above(figure, axis)
    return Made(figure)
