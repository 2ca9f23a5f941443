"""The thesis' own routes to a maximum-entropy chaos, against the default ones (Das 2008, 2.4)."""

from dataclasses import dataclass

import numpy as np

from stochflow.field.methods.chain import Fit
from stochflow.field.methods.maxent import fit_moment_by_moment
from stochflow.numerics.chaos import project
from stochflow.numerics.metropolis import metropolis_in_box

CHAINS = 2170
MOST_STANDARD_ERRORS = 5.0


@dataclass(frozen=True)
class CrossCheck:
    name: str
    value: float
    limit: float


def cross_check(fit: Fit, rng: np.random.Generator) -> list[CrossCheck]:
    density, basis = fit.maximum_entropy(), fit.model.expansion.basis
    scores = fit.reduction.scores(fit.realizations)
    targets = density.features(scores).mean(axis=0)
    sequential = fit_moment_by_moment(scores, density)
    change = sequential.multipliers - density.multipliers
    divergence = change @ (sequential.moments() - density.moments())

    # Started at the data, a chain needs no luck to find the bulk of a wide box.
    starts = scores[rng.integers(len(scores), size=CHAINS)]
    box = density.lower, density.upper
    draws = metropolis_in_box(density.log_density, starts, box, rng).points
    moment_errors = np.sqrt(np.diag(density.information()) / CHAINS)
    moment_gaps = (density.features(draws).mean(axis=0) - targets) / moment_errors

    uniform = np.clip(density.tabulated().to_uniform(draws), 1e-12, 1 - 1e-12)
    germ, weights = basis.family.quantile(uniform), np.full(CHAINS, 1 / CHAINS)
    sampled = project(basis, germ, weights, draws).coefficients
    exact = density.expand(basis.name, basis.order).coefficients[0, 0]
    # High powers have such heavy tails that a sample cannot estimate their standard errors.
    low = basis.indices.sum(axis=1) <= 2
    errors = np.sqrt((basis(germ.T) ** 2 @ draws**2 / CHAINS - sampled**2)[low] / CHAINS)
    coefficient_gaps = (sampled - exact)[low] / errors
    return [
        CrossCheck("Largest moment residual", density.residual(scores), 1e-8),
        CrossCheck("Moment-by-moment fit: symmetric cross-entropy", abs(divergence), 1e-8),
        CrossCheck(
            "Metropolis-Hastings: largest moment gap, in standard errors",
            np.abs(moment_gaps).max(),
            MOST_STANDARD_ERRORS,
        ),
        CrossCheck(
            "Metropolis-Hastings: largest coefficient gap up to order 2, in standard errors",
            np.abs(coefficient_gaps).max(),
            MOST_STANDARD_ERRORS,
        ),
    ]
