"""The laws that a random matrix can have."""

from dataclasses import dataclass

import numpy as np

from stochflow.homogenization.methods.beta import Beta
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.choices import LawName
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.homogenization.methods.logit_normal import LogitNormal
from stochflow.numerics.arrays import Array
from stochflow.numerics.wishart import Wishart

UnitLaw = LogitNormal | KummerBeta | Beta
FAMILIES: dict[LawName, type[UnitLaw | Wishart]] = {
    "logit-normal": LogitNormal,
    "kummer-beta": KummerBeta,
    "beta": Beta,
    "wishart": Wishart,
}


@dataclass(frozen=True)
class Bounded:
    """A law of U, stretched between bounds (5.17)."""

    unit: UnitLaw
    bounds: Bounds

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.bounds.from_unit(self.unit.sample(count, rng))


Law = Bounded | Wishart


@dataclass(frozen=True)
class Candidate:
    name: LawName
    law: Law | None
    """None if the fit did not converge."""
    spread_ratios: Array
    """Each entry's standard deviation over the specimens'; NaN where these do not vary."""
    mean_error: float
    """The largest, in the specimens' standard deviations."""
    score: float
    """Mean log density of held-out U; NaN if there are too few specimens to hold any out."""

    @property
    def spread_error(self) -> float:
        return float(np.nanmax(np.abs(self.spread_ratios - 1))) if self.law else np.inf
