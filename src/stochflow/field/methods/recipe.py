"""What to fit. The config takes its defaults from here, so this module imports no NumPy."""

from dataclasses import dataclass
from math import ceil, comb
from typing import Literal

from stochflow.errors import InputError

DensityName = Literal["conditional", "marginals", "maxent", "mixture"]
Grouping = Literal["consecutive", "dependence"]
Regimes = Literal["activity", "level"]
BasisName = Literal["hermite", "legendre"]
Trend = Literal["none", "mean", "linear"]

KEPT_VARIANCE = 0.99
KEPT_POINT_VARIANCE = 0.95
MOST_COEFFICIENTS = 50_000_000
MOST_MAXENT_MODES = 4


@dataclass(frozen=True)
class Recipe:
    """A density and an order. Every field is the config key of the same name."""

    density: DensityName
    order: int = 1
    basis: BasisName = "hermite"
    components: int = 1
    regimes: Regimes = "activity"
    moments: int = 4
    mixed_moments: int = 3
    margin: float | None = None
    bins: int | None = None
    block: int = 2
    grouping: Grouping = "consecutive"

    @property
    def label(self) -> str:
        if self.density != "mixture":
            return f"{self.density}, order {self.order}"
        return (
            f"mixture of {self.components} by {self.regimes}" if self.components > 1 else "normal"
        )

    def coefficient_count(self, modes: int, points: int) -> int:
        if self.density == "marginals":
            return points * (self.order + 1)
        size = min(self.block, modes) if self.density == "conditional" else modes
        terms = 1 + ceil(modes / size) * (comb(size + self.order, size) - 1)
        return points * self.components * terms

    def check_size(self, modes: int, points: int) -> None:
        if self.density == "maxent":
            check_maxent_modes(modes)
        if (count := self.coefficient_count(modes, points)) > MOST_COEFFICIENTS:
            raise InputError(
                f"the model ({self.label}) would have {count:,} coefficients and the limit is "
                f"{MOST_COEFFICIENTS:,}; lower `modes`, `order` or `components`"
            )


def check_maxent_modes(modes: int) -> None:
    if modes > MOST_MAXENT_MODES:
        raise InputError(
            f"`density: maxent` can integrate over at most {MOST_MAXENT_MODES} modes, not {modes}; "
            "use `density: auto`, `mixture` or `conditional`"
        )
