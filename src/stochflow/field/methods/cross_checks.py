"""The thesis' own routes to a maximum-entropy chaos, against the default ones (Das 2008, 2.4)."""

from dataclasses import dataclass

import numpy as np

from stochflow.field.methods.chain import Fit
from stochflow.field.methods.routes import Routes

MOST_STANDARD_ERRORS = 5.0


@dataclass(frozen=True)
class CrossCheck:
    name: str
    value: float
    limit: float


def cross_check(fit: Fit, routes: Routes) -> list[CrossCheck]:
    density, basis = fit.maximum_entropy(), fit.model.expansion.basis
    scores, chains, first = (
        fit.reduction.scores(fit.realizations),
        len(routes.ends),
        len(routes.germ),
    )
    blocks = np.array_split(routes.ends, chains // first)
    moments = sum(density.features(block).sum(axis=0) for block in blocks) / chains
    moment_errors = np.sqrt(np.diag(density.information()) / chains)
    moment_gaps = (moments - density.features(scores).mean(axis=0)) / moment_errors

    sampled, exact = routes.coefficients, density.expand(basis.name, basis.order).coefficients[0, 0]
    # High powers have such heavy tails that a sample cannot estimate their standard errors.
    low = basis.indices.sum(axis=1) <= 2
    squares = basis(routes.germ.T) ** 2 @ routes.ends[:first] ** 2 / first
    coefficient_gaps = (sampled - exact)[low] / np.sqrt((squares - sampled**2)[low] / first)
    divergence = density.divergence(routes.sequential)
    return [
        CrossCheck("Largest moment residual", density.residual(scores), 1e-8),
        CrossCheck("Moment-by-moment fit: symmetric cross-entropy", divergence, 1e-8),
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
