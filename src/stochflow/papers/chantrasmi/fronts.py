"""Figures 2 to 7: the candidates for a jump, and some members of their front."""

from typing import Any

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.columns import Columns
from stochflow.runtime.style import ACCENT, DATA, MODEL, legend_above, panels
from stochflow.surrogate.results import load

MEASURES = {"xlabel": "$e_{L2}$", "ylabel": "$e_{SI}$", "xscale": "log", "yscale": "log"}
RING = {"color": DATA, "mfc": "none", "ms": 8, "mew": 0.7}


def _members(table: Columns) -> Array:
    return np.asarray(np.argsort(table["front"])[-table["front"].max() :])


def _orders(row: dict[str, Any]) -> str:
    return f"({row['M']}, {row['K']}, {row['L']})"


def _name(axis: Any, place: tuple[float, float], text: str, offset: tuple[int, int]) -> None:
    line = {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "shrinkB": 1}
    axis.annotate(text, place, offset, textcoords="offset points", ha="center", arrowprops=line)


def candidates(first: Stored, *others: Stored) -> Made:
    table, (figure, axes) = first.columns("candidates"), panels(1, 2, 3.1)
    x, y, degree, members = table["e_L2"], table["e_SI"], table["L"], _members(table)
    families = {
        "Collocation, L = 0": (degree == 0, DATA, "s"),
        "Odd L": (degree % 2 == 1, ACCENT, "^"),
        "Even L": ((degree % 2 == 0) & (degree > 0), MODEL, "o"),
    }
    for axis, title, shown in zip(axes, ["(a)", "(b)"], [x >= 0, x < 1e-3], strict=True):
        for label, (own, colour, marker) in families.items():
            axis.plot(x[own & shown], y[own & shown], marker, c=colour, ms=2.5, mew=0, label=label)
        axis.plot(x[members], y[members], "o", label="Front", **RING)
        axis.set(title=title, **MEASURES)
    for (row,) in (each.rows("fits") for each in (first, *others)):
        offset = 12, -28 if row["e_SI"] > 1 else 28
        _name(axes[1], (row["e_L2"], row["e_SI"]), _orders(row), offset)
    legend_above(figure, *axes)
    # Whether both of two coinciding approximants stay on the front is a matter of rounding.
    steps = np.abs(np.diff(np.log([x[members], y[members]]))).max(axis=0)
    return Made(figure, {"distinct members of the front": 1 + np.sum(steps > 0.01)})


def front(study: Stored) -> Made:
    table, (figure, (axis,)) = study.columns("candidates"), panels(height=3)
    x, y, degree, members = table["e_L2"], table["e_SI"], table["L"], _members(table)
    poles = table["pole"][members].astype(bool)
    collocation = np.argmax(np.where(degree == 0, table["M"], 0))
    axis.plot(x[members], y[members], "o-", color=MODEL, label="Front")
    axis.plot(x[members[poles]], y[members[poles]], "x", color=ACCENT, ms=7, label="With a pole")
    axis.plot(x[collocation], y[collocation], "s", label="Collocation", **RING)
    axis.set(**MEASURES)
    axis.margins(0.06, 0.15)
    for place, row in enumerate(members, 1):
        _name(axis, (x[row], y[row]), f"P{place}", (8, 11) if place % 2 else (-8, -17))
    legend_above(figure, axis)
    rational = members[~poles & (degree[members] > 0)][0]
    values = {
        "members of the front": len(members),
        "L of the first member": degree[members[0]],
        "e_SI of collocation": y[collocation],
        "e_L2 of collocation": x[collocation],
        "collocation's e_SI over the first pole-free ratio's": y[collocation] / y[rational],
    }
    return Made(figure, values)


def solutions(*studies: Stored) -> Made:
    figure, axes = panels(2, -(-len(studies) // 2), 4.2, sharex=True, sharey=True)
    poles = 0
    for axis, study, letter in zip(axes, studies, "abcdefgh", strict=False):
        (row,), (nodes, data) = study.rows("fits"), study.matrix("runs").T
        x = np.linspace(nodes[0], nodes[-1], 2000)
        axis.plot(x, load(study.folder)(x[:, None]), color=MODEL, label="Approximant")
        axis.plot(nodes, data, "o", color=DATA, ms=2.5, label="Data")
        member = "" if study.settings["orders"] else f"P{row['front']}: "
        poles += bool(member and row["pole"])
        axis.set_title(f"({letter}) {member}{_orders(row)}" + ", with a pole" * row["pole"])
        reach = 0.4 * np.ptp(data)
        axis.set(xlabel="x", ylabel="f(x)", ylim=(data.min() - reach, data.max() + reach))
        axis.label_outer()
    legend_above(figure, *axes)
    return Made(figure, {"members shown that have a pole": poles})
