"""A study's drinking episodes, each on a clock that starts at its first skin reading."""

from dataclasses import dataclass
from typing import Any

from stochflow.deconvolution.methods.series import Series
from stochflow.papers.exhibit import Stored
from stochflow.runtime.columns import Columns, grouped
from stochflow.runtime.style import plain


@dataclass(frozen=True)
class Drinking:
    name: str
    is_held_out: bool
    start: float
    breath: Series
    skin: Series
    estimate: Columns

    @property
    def label(self) -> str:
        return self.name + "*" * self.is_held_out


def episodes_of(study: Stored) -> list[Drinking]:
    estimates, found = grouped(study.columns("estimates"), "episode"), []
    for name, rows in grouped(study.columns("pairs"), "episode").items():
        start, own = rows["time"][rows["side"] == "output"][0], estimates[name]
        both = Series(rows["time"] - start, rows["value"])
        breath, skin = (both[rows["side"] == side] for side in ("input", "output"))
        estimate = own | {"time": own["time"] - start}
        found.append(Drinking(name, bool(rows["held_out"][0]), start, breath, skin, estimate))
    return found


def unit(study: Stored, side: str = "input") -> str:
    return plain(study.summary["units"][side] or "its units")


def populations_of(study: Stored) -> dict[str, dict[str, Any]]:
    """Those that its estimates use: the whole, or the strata in the order of their names."""
    pooled = study.summary["pooled"]
    groups = {f"group {k}": own for k, (_, own) in enumerate(sorted(pooled["strata"].items()), 1)}
    return groups or {"total": pooled}
