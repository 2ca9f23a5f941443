"""The asymptotic interval of Das 2008, sections 2.2.4, 2.3.4 and 2.3.5: h(λ̂) ~ N(h, h′ᵀ F⁻¹ h′).

It takes the modes and the box as known and the realizations as independent.
"""

from dataclasses import replace

import numpy as np
from scipy import special

from stochflow.field.methods.chain import Fit
from stochflow.field.methods.intervals import (
    SHARES_OF_DATA,
    Intervals,
    record_memory,
    relative_variances,
)
from stochflow.numerics.arrays import Array

STEP = 0.01  # standard errors, for the central differences of eq. 2.36


def fisher_intervals(fit: Fit, level: float) -> Intervals:
    """Differences are taken along F's eigenvectors, where the variances simply add."""
    density, count = fit.maximum_entropy(), len(fit.realizations)

    def estimates(change: Array) -> tuple[Array, Array]:
        moved = replace(density, multipliers=density.multipliers + change)
        # Not standardized: that would undo the very changes of mean and variance being measured.
        model = replace(fit.model, expansion=moved.expand(fit.recipe.basis, fit.recipe.order))
        return model.coefficients(), model.moments()

    eigenvalues, directions = np.linalg.eigh(count * density.information())
    coefficients, moments = (
        np.zeros_like(fit.model.coefficients()),
        np.zeros_like(fit.model.moments()),
    )
    for change in (STEP * directions / np.sqrt(eigenvalues)).T:
        for total, up, down in zip(
            (coefficients, moments), estimates(change), estimates(-change), strict=True
        ):
            total += ((up - down) / (2 * STEP)) ** 2

    factor = special.ndtri((1 + level) / 2)
    shares = np.array(SHARES_OF_DATA)
    variances = relative_variances(moments, coefficients, np.ones(1), fit.model.std())
    return Intervals(
        coefficient_margins=factor * np.sqrt(coefficients),
        weight_margins=np.zeros(1),
        moments=fit.model.moments() + np.multiply.outer([-factor, factor], np.sqrt(moments)),
        memory=record_memory(fit.realizations, fit.reduction),
        realizations=np.round(shares * count),
        shrinkage=factor * np.sqrt(variances / shares[:, None]),
    )
