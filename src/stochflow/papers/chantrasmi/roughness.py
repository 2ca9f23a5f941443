"""Figure 8 and Table 1: the data's roughness against the number of nodes."""

from typing import Any

import numpy as np

from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.columns import grouped
from stochflow.runtime.style import panels


def curves(study: Stored, outputs: list[str]) -> Made:
    table, values = grouped(study.columns("convergence"), "output"), {}
    figure, axes = panels(1, len(outputs))
    for axis, name, letter in zip(axes, outputs, "abcd", strict=False):
        nodes, roughness = table[name]["nodes"], table[name]["roughness"]
        axis.plot(nodes, roughness, "o-", clip_on=False)
        axis.set(xlabel="Nodes N", ylabel="Data roughness", title=f"({letter}) {name}", ylim=0)
        values[f"{name}: steps in N that raise it"] = np.sum(np.diff(roughness) > 0)
        values[f"{name}: steps in N that lower it"] = np.sum(np.diff(roughness) < 0)
    return Made(figure, values)


def table(study: Stored, outputs: dict[str, str]) -> Made:
    """`outputs` gives the heading of each."""
    rows: dict[int, dict[str, Any]] = {}
    values: dict[str, float] = {}
    for fit in study.rows("convergence"):
        if heading := outputs.get(fit["output"]):
            own = {f"DR, {heading}": fit["roughness"], f"L, {heading}": fit["L"]}
            rows.setdefault(fit["nodes"], {"N": fit["nodes"]}).update(own)
            values |= {f"{name}, N = {fit['nodes']}": value for name, value in own.items()}
    return Made(list(rows.values()), values)
