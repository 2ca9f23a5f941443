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
CHAINS = 2170
MOST_TERMS, MOST_QUADRATURE_POINTS = 10_000, 300_000  # of one block of variables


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

    def block_size(self, modes: int) -> int:
        return min(self.block, modes) if self.density == "conditional" else modes

    def coefficient_count(self, modes: int, points: int) -> int:
        if self.density == "marginals":
            return points * (self.order + 1)
        size = self.block_size(modes)
        terms = 1 + ceil(modes / size) * (comb(size + self.order, size) - 1)
        return points * self.components * terms

    def check_size(self, modes: int, points: int) -> None:
        if self.density == "maxent":
            check_maxent_modes(modes)
        if self.density in ("maxent", "conditional"):
            _check_projection(self.block_size(modes), self.order)
        if (count := self.coefficient_count(modes, points)) > MOST_COEFFICIENTS:
            raise InputError(
                f"the model ({self.label}) would have {count:,} coefficients and the limit is "
                f"{MOST_COEFFICIENTS:,}; lower `modes`, `order` or `components`"
            )


def quadrature_nodes(variables: int, order: int) -> int:
    """Per variable."""
    return max({1: 96, 2: 32, 3: 16}.get(variables, 12), order + 4)


def _check_projection(variables: int, order: int) -> None:
    terms, points = comb(variables + order, order), quadrature_nodes(variables, order) ** variables
    if terms > MOST_TERMS or points > MOST_QUADRATURE_POINTS:
        raise InputError(
            f"order {order} in {variables} modes needs {terms:,} chaos terms and {points:,} "
            f"quadrature points, and the limits are {MOST_TERMS:,} and "
            f"{MOST_QUADRATURE_POINTS:,}; lower `order` or `modes`"
        )


def check_maxent_modes(modes: int) -> None:
    if modes > MOST_MAXENT_MODES:
        raise InputError(
            f"`density: maxent` can integrate over at most {MOST_MAXENT_MODES} modes, not {modes}; "
            "use `density: auto`, `mixture` or `conditional`"
        )
