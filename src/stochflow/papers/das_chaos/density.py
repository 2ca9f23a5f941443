"""The maximum-entropy density: its multipliers, its Fisher information and a marginal."""

from math import factorial, prod

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from scipy import stats

from stochflow.field.methods.maxent import MaxEntropy
from stochflow.papers.das_chaos.example import Example, difference
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import ACCENT, COLOURS, DATA, MODEL, legend_above, panels


def _estimate(example: Example, density: MaxEntropy) -> dict[str, float]:
    """In the form exp(−λ · monomials − ξ) of eq. 2.23."""
    constants, matrix = example.features
    moments, entropy = density.moments(), density.entropy()
    fitted = example.monomial_moments(moments)
    return {f"λ{j}": value for j, value in enumerate(-density.multipliers @ matrix, 1)} | {
        "ξ": entropy + density.multipliers @ (moments - constants),
        "moment difference (%)": difference(fitted, example.moments(example.scores)),
        "entropy": entropy,
    }


def multipliers(study: Stored) -> Made:
    example = Example(study)
    fits = {"at once": example.density, "sequential": example.routes.sequential}
    columns = {name: _estimate(example, density) for name, density in fits.items()}
    rows = [
        {"quantity": key} | {name: column[key] for name, column in columns.items()}
        for key in columns["at once"]
    ]
    values = {f"{name}: {key}": each[key] for name, each in columns.items() for key in each}
    values["symmetric cross-entropy"] = example.density.divergence(example.routes.sequential)
    return Made(rows, values)


def information(study: Stored, imagined_realizations: float) -> Made:
    example = Example(study)
    powers, inverse = example.powers, np.linalg.inv(example.features[1])
    products = powers[:, None] + powers
    known = (products[:, :, None] == powers).all(axis=-1).any(axis=-1)
    exact = inverse @ example.density.information() @ inverse.T
    sampled = np.where(known, exact, np.cov(example.monomials(example.routes.ends).T))

    figure, (axis,) = panels(wide=False, height=3.6)
    edges, colours = np.arange(len(powers) + 1) + 0.5, ["0.92", MODEL]
    axis.pcolormesh(edges, edges, known, cmap=ListedColormap(colours), edgecolor="white", lw=0.4)
    ticks = np.arange(1, len(powers) + 1, 3)
    axis.set(xlabel="Moment $s$", ylabel="Moment $r$", xticks=ticks, yticks=ticks, aspect="equal")
    axis.invert_yaxis()
    labels = f"Unknown ({np.sum(~known)})", f"Known ({known.sum()})"
    patches = [Patch(color=colour) for colour in colours]
    figure.legend(patches, labels, loc="outside upper center", ncols=2)

    bound = _coefficient_bound(study) * np.sqrt(len(example.data) / imagined_realizations)
    return Made(
        figure,
        {
            "known elements": known.sum(),
            "all chains against quadrature (%)": difference(sampled, exact),
            "95% bound on the first point's coefficients": bound,
        },
    )


def _coefficient_bound(study: Stored) -> float:
    """The norm of the intervals' half-widths, for Hermite polynomials of variance α!.

    The norm of a normal vector exceeds that no more often than one coefficient leaves its interval.
    """
    table = study.columns("coefficients")
    margins = (table["upper"] - table["value"])[table["point"] == table["point"][0]]
    variances = [prod(map(factorial, term["degrees"])) for term in study.rows("terms")]
    return float(np.sqrt(np.sum(margins**2 / variances)))


def marginal(study: Stored) -> Made:
    """Of the last variable."""
    example = Example(study)
    figure, (axis,) = panels(wide=False, height=3)
    exact = example.density.tabulated().values
    while exact.ndim > 1:
        exact = np.trapezoid(exact, axis=0)
    grid, fine = np.linspace(0, 1, len(exact)), np.linspace(0, 1, 200)
    axis.plot(grid, exact / np.trapezoid(exact, grid), color=MODEL, label="Maximum entropy")
    samples = {
        "Measurements": (example.scores, DATA, ":"),
        "Chains": (example.first_ends, ACCENT, "--"),
        "Chaos": (example.routes.chaos_draws, COLOURS[2], "-."),
    }
    for label, (scores, colour, line) in samples.items():
        estimate = stats.gaussian_kde(example.on_cube(scores)[:, -1])
        axis.plot(fine, estimate(fine), line, color=colour, label=label)
    axis.set(xlabel=f"$z_{example.reduction.count}$", ylabel="Probability density")
    axis.set(xlim=(0, 1), ylim=(0, None))
    legend_above(figure, axis)
    moments = example.moments(example.routes.chaos_draws), example.moments(example.scores)
    terms = len(example.routes.coefficients)
    return Made(figure, {"chaos: moment difference (%)": difference(*moments), "terms": terms})
