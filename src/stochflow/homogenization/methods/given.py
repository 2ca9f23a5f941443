"""A law from its moments, with no specimens (Das 2008, section 5.3.2).

The log-determinants are those of the thesis: E ln det(C − lower) and E ln det(upper − C).
"""

import numpy as np
from scipy import special

from stochflow.errors import InputError
from stochflow.homogenization.methods.beta import Beta, log_dets
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.kummer_fit import fit_kummer_beta
from stochflow.homogenization.methods.laws import Bounded
from stochflow.homogenization.methods.logit_fit import LEAST_SPREAD, match_moments
from stochflow.homogenization.methods.logit_normal import LogitNormal, expit_differences
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import from_spectrum, log_det, pack, unpack
from stochflow.numerics.wishart import Wishart

SIDES = "lower_log_det", "upper_log_det"
MOST_MISMATCH = 0.05  # in standard deviations


def _unit_mean(mean: Array, bounds: Bounds) -> Array:
    if bounds.touches(mean):
        raise InputError("the `mean` is not strictly between the bounds; correct either")
    return bounds.to_unit(mean)


def _refuse_past_jensen(key: str, value: float, limit: float) -> None:
    if value >= limit:
        raise InputError(
            f"`{key}` is {value:.6g}, but by Jensen's inequality no law with this `mean` reaches "
            f"{limit:.6g}; give the moments with more digits, or give the specimens"
        )


def wishart_from_moments(mean: Array, mean_log_det: float) -> Wishart:
    _refuse_past_jensen("log_det", mean_log_det, float(log_det(mean)))
    return Wishart.from_log_det(mean, mean_log_det)


def beta_from_moments(sides: Array, bounds: Bounds) -> Bounded:
    size, target = len(bounds.root), sides - 2 * log_det(bounds.root)
    if np.logaddexp(*target / size) >= 0:
        raise InputError(
            f"no matrix between these bounds has both this `{SIDES[0]}` and this `{SIDES[1]}`; "
            "check their units, which are those of the bounds"
        )
    return Bounded(Beta.from_log_dets(target, size), bounds)


def kummer_beta_from_moments(
    mean: Array, sides: Array, bounds: Bounds, rng: np.random.Generator
) -> Bounded:
    unit, shift = _unit_mean(mean, bounds), 2 * log_det(bounds.root)
    for key, value, limit in zip(SIDES, sides, log_dets(unit) + shift, strict=True):
        _refuse_past_jensen(key, value, limit)
    fit = fit_kummer_beta(unit, sides - shift, rng)
    if fit.mismatch > MOST_MISMATCH:
        raise InputError(
            f"no Kummer-beta law has this `mean`, `{SIDES[0]}` and `{SIDES[1]}`: the nearest is "
            f"off by {fit.mismatch:.2g} standard deviations; give `std` in place of the two"
        )
    return Bounded(fit.law, bounds)


def logit_normal_from_moments(
    mean: Array, covariance: Array, bounds: Bounds, rng: np.random.Generator
) -> Bounded:
    """`covariance` is of the upper triangle's entries. The start is exact for small scatter."""
    floor = LEAST_SPREAD * bounds.entry_ranges
    covariance = covariance + np.diag(floor**2 + 1e-9 * np.diag(covariance))
    values, vectors = np.linalg.eigh(_unit_mean(mean, bounds))
    logits = special.logit(values)
    changes = bounds.to_unit(bounds.lower + unpack(np.linalg.cholesky(covariance).T))
    changes = vectors @ (vectors.T @ changes @ vectors / expit_differences(logits)) @ vectors.T
    start = LogitNormal(pack(from_spectrum(logits, vectors)), pack(changes).T)
    law = Bounded(match_moments(start, pack(mean), covariance, bounds, rng), bounds)

    entries, stds = pack(law.sample(40_000, rng)), np.sqrt(np.diag(covariance))
    misses = np.abs([entries.mean(axis=0) - pack(mean), entries.std(axis=0) - stds]) / stds
    if (miss := misses[:, stds > 10 * floor].max(initial=0)) > MOST_MISMATCH:
        raise InputError(
            f"the bounds leave too little room for this scatter: the nearest law is off by "
            f"{miss:.2g} standard deviations; lower the scatter or widen the bounds"
        )
    return law
