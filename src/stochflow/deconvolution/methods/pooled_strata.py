"""A pooled population for the whole training, and one for each stratum."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.pooled import Pooled, fit_and_tune
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.population import Strata
from stochflow.numerics.arrays import Array


@dataclass(frozen=True)
class PooledStrata:
    scheme: Scheme
    step: float
    names: list[str]
    """The whole population has the empty name."""
    values: Array
    weights: Array

    @cached_property
    def populations(self) -> dict[str, Pooled]:
        rows = zip(self.names, self.values, self.weights, strict=True)
        return {name: Pooled(self.scheme, own, self.step, weights) for name, own, weights in rows}


def fit_strata(
    pairs: Sequence[Pair], strata: Strata, scheme: Scheme, weights: Array | None = None
) -> PooledStrata:
    fits = [
        fit_and_tune([pair for pair in pairs if name in ("", pair.stratum)], own, scheme, weights)
        for name, own in strata.populations.items()
    ]
    values, tuned = (np.array([vars(fit)[key] for fit in fits]) for key in ("values", "weights"))
    return PooledStrata(scheme, strata.overall.step, list(strata.populations), values, tuned)
