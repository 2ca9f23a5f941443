"""An outline of an assembly: each part is a level line, but for rods that join two others."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from stochflow.dynamics.part_settings import Substructure
from stochflow.dynamics.settings import Point, Structure
from stochflow.numerics.distributions import Independent
from stochflow.runtime.style import ACCENT, COLOURS, DATA, MODEL, MUTED, legend_above, panels, plain

MOST_LEVELS, MOST_NUMBERED = 20, 6


class _Layout:
    def __init__(self, structure: Structure) -> None:
        self.structure, self.parts = structure, structure.substructures
        self.lengths = {
            name: _mean(part.member.length) for name, part in self.parts.items() if part.member
        }
        self.longest = max(self.lengths.values(), default=1.0)
        self.spans = {
            name: ends
            for name, part in self.parts.items()
            if part.rod and (ends := self._joined_ends(name))
        }
        self.levels = {
            name: -k for k, name in enumerate(name for name in self.parts if name not in self.spans)
        }

    def share(self, point: Point) -> float:
        """How far along its part a point is drawn."""
        part = self.parts[point.part]
        if part.member and point.at is not None:
            return _mean(point.at) / self.lengths[point.part]
        if part.member:
            return (point.dof - 1) // (2 if part.beam else 1) / (part.member.elements or 1)
        order = sorted(
            {(each.node or 0, each.dof) for each in self.structure.points_of(point.part)}
        )
        return (order.index((point.node or 0, point.dof)) + 0.5) / len(order)

    def _joined_ends(self, rod: str) -> list[Point] | None:
        ends = {
            round(self.share(point), 9): other
            for joint in self.structure.joints
            for point in joint
            for other in joint
            if point.part == rod and not self.parts[other.part].rod
        }
        return [ends[0], ends[1]] if {0, 1} <= set(ends) and ends[0].part != ends[1].part else None

    def place(self, point: Point) -> Any:
        if point.part in self.spans:
            first, last = map(self.place, self.spans[point.part])
            return first + self.share(point) * (last - first)
        return np.array(
            [
                self.share(point) * self.lengths.get(point.part, self.longest),
                self.levels[point.part],
            ]
        )


def _mean(law: Any) -> float:
    return Independent.of({"x": law}).means["x"]


def _is_lumped(part: Substructure) -> bool:
    given = part.stiffness or part.mass
    return bool(given and given.rows and np.size(given.rows) == 1)


def _note(axis: Any, text: str, place: Any, offset: tuple[int, int], colour: str) -> None:
    axis.annotate(text, place, offset, textcoords="offset points", color=colour, va="center")


def sketch(structure: Structure) -> Figure | None:
    layout = _Layout(structure)
    if len(layout.levels) > MOST_LEVELS:
        return None
    figure, (axis,) = panels(height=0.9 + 0.65 * len(layout.levels))
    for name, level in layout.levels.items():
        member, length = layout.parts[name].member, layout.lengths.get(name, layout.longest)
        style = (
            {"color": DATA, "linewidth": 2.5}
            if member
            else {"color": MUTED, "linewidth": 12, "alpha": 0.4}
        )
        points = [] if member else structure.points_of(name)
        if _is_lumped(layout.parts[name]):
            axis.plot(length / 2, level, "s", markersize=20, mew=0, color=MUTED, alpha=0.4)
        else:
            axis.plot([0, length], [level, level], solid_capstyle="butt", **style)
            for point in points * (len(points) <= MOST_NUMBERED):
                number = f"{point.node}:" * (point.node is not None) + str(point.dof)
                _note(axis, number, layout.place(point), (5, -14), MUTED)
        axis.annotate(
            plain(name, 16),
            (0, level),
            (-10, 0),
            textcoords="offset points",
            ha="right",
            va="center",
        )
        for x, end in zip((0, length), member.ends if member else (), strict=False):
            if end != "free":
                axis.plot(
                    x,
                    level,
                    "^" if end == "pinned" else "s",
                    color=MUTED,
                    markersize=9,
                    label=end.capitalize(),
                    zorder=1,
                )
    for name, ends in layout.spans.items():
        line = np.array(list(map(layout.place, ends)))
        axis.plot(*line.T, color=MODEL, linewidth=1.6)
        _note(axis, plain(name, 10), line.mean(axis=0), (4, 0), MODEL)
    for joint in structure.joints:
        axis.plot(
            *np.transpose(list(map(layout.place, joint))),
            "o:",
            color=MODEL,
            markersize=4,
            label="Joint",
        )
    for load in structure.loads:
        is_moment = bool(layout.parts[load.part].beam) and load.dof % 2 == 0
        x, y = layout.place(load)
        marker, label = (
            (r"$\circlearrowleft$", "Moment") if is_moment else (r"$\downarrow$", "Force")
        )
        axis.plot(
            x,
            y + (-0.2 if is_moment else 0.2),
            linestyle="",
            marker=marker,
            markersize=11,
            markeredgewidth=0.3,
            color=ACCENT,
            label=label,
        )
    for output in structure.outputs:
        axis.plot(
            *layout.place(output),
            "o",
            markersize=10,
            markerfacecolor="none",
            color=COLOURS[2],
            label="Output",
        )
        if len(structure.outputs) <= MOST_NUMBERED:
            _note(axis, plain(output.label, 16), layout.place(output), (7, 13), COLOURS[2])
    axis.set(
        ylim=(0.5 - len(layout.levels), 0.5), xlim=(-0.2 * layout.longest, 1.05 * layout.longest)
    )
    axis.set_axis_off()
    legend_above(figure, axis)
    return figure
