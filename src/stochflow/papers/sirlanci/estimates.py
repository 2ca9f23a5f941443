"""Section 7.3: the readings, and the breath alcohol that is estimated from them."""

from typing import Any

import numpy as np

from stochflow.papers.exhibit import Made, Stored
from stochflow.papers.sirlanci.drinking import Drinking, episodes_of, populations_of, unit
from stochflow.runtime.style import ACCENT, DATA, MODEL, legend_above, panels, plain


def _alcohol(study: Stored) -> str:
    units = dict.fromkeys(unit(study, side) for side in ("input", "output"))
    return f"Alcohol ({', '.join(units)})"


def record(study: Stored) -> Made:
    figure, (axis,) = panels(height=2.6)
    dates = study.columns("episodes")["start"]
    # With dates, each episode has its own clock; with plain numbers, they share one.
    offsets = np.nan_to_num((dates - dates.min()) / np.timedelta64(1, "h"))
    episodes = episodes_of(study)
    for each, offset in zip(episodes, offsets, strict=True):
        skin, breath = ((offset + each.start + own.times) / 24 for own in (each.skin, each.breath))
        axis.plot(skin, each.skin.values, color=MODEL, lw=0.6, label="TAC")
        axis.plot(breath, each.breath.values, ".", color=ACCENT, ms=2.5, label="BrAC")
        top = breath[each.breath.values.argmax()], max(*each.skin.values, *each.breath.values)
        axis.annotate(plain(each.name), top, (0, 4), textcoords="offset points", ha="center")
    axis.set(xlabel="Time (days)", ylabel=_alcohol(study), ymargin=0.08)
    legend_above(figure, axis)
    return Made(figure)


def _draw(axis: Any, episode: Drinking, level: float) -> None:
    own, skin, breath = episode.estimate, episode.skin, episode.breath
    band = f"{level:.0%} band"
    axis.plot(breath.times, breath.values, "o", color=ACCENT, ms=2.2, zorder=3, label="BrAC")
    axis.plot(skin.times, skin.values, ".", color=MODEL, ms=2, label="TAC")
    axis.plot(own["time"], own["mean"], color=DATA, label="Estimated BrAC")
    axis.fill_between(own["time"], own["lower"], own["upper"], fc=DATA, alpha=0.15, label=band)
    axis.plot(own["time"], own["output"], "--", color=DATA, lw=0.8, label="Its TAC")
    axis.set_title(f"Episode {plain(episode.label, 14)}")


def training(study: Stored, columns: int = 4) -> Made:
    episodes = [each for each in episodes_of(study) if not each.is_held_out]
    rows = -(-len(episodes) // columns)
    figure, axes = panels(rows, columns, 0.9 + 1.6 * rows, sharey=True)
    for axis, episode in zip(axes, episodes, strict=False):
        _draw(axis, episode, study.settings["level"])
    for axis in axes[::columns]:
        axis.set_ylabel(_alcohol(study))
    for axis in axes[: len(episodes)][-columns:]:
        axis.set_xlabel("Time (h)")
    for axis in axes[len(episodes) :]:
        axis.remove()
    legend_above(figure, axes[0])
    values = {
        f"{name}: {symbol}": weight
        for name, own in populations_of(study).items()
        for symbol, weight in zip(["r₁", "r₂"], own["weights"], strict=True)
    }
    return Made(figure, values)


def held_out(*studies: Stored) -> Made:
    """A row per study."""
    held = [[each for each in episodes_of(study) if each.is_held_out] for study in studies]
    figure, axes = panels(len(held), len(held[0]), 0.9 + 1.6 * len(held), sharex="col", sharey=True)
    for study, episodes, row in zip(studies, held, axes.reshape(len(held), -1), strict=True):
        for axis, episode in zip(row, episodes, strict=True):
            _draw(axis, episode, study.settings["level"])
        form = "u(t, q)" if study.settings["depends_on_q"] else "u(t)"
        population = "stratified" if study.settings["strata"] else "total"
        row[0].set_ylabel(f"{form}, {population}\n{_alcohol(study)}")
    for axis in row:
        axis.set_xlabel("Time (h)")
    legend_above(figure, axes[0])
    return Made(figure)
