"""The Metropolis-Hastings chains."""

import numpy as np

from stochflow.field.methods.routes import STEPS
from stochflow.papers.das_chaos.example import Example, difference
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import DATA, MODEL, legend_above, panels


def burn_in(study: Stored) -> Made:
    example = Example(study)
    measured, first = example.moments(example.scores), len(example.first_ends)
    norms = np.linalg.norm(example.monomial_moments(example.routes.trace), axis=1)
    figure, (axis,) = panels(wide=False)
    axis.axvspan(0, STEPS - 1, color="0.92", lw=0, label="Burn-in")
    axis.plot(1 + np.arange(len(norms)), norms, color=MODEL, lw=0.8, label=f"{first:,} chains")
    axis.axhline(np.linalg.norm(measured), color=DATA, ls="--", lw=0.8, label="Measurements")
    axis.set(xlabel="Step", ylabel="Norm of the moment vector", xlim=(0, len(norms)))
    legend_above(figure, axis)

    rates = 100 * example.routes.acceptance
    values = {
        f"{chains} chains: {name} acceptance (%)": value
        for chains, own in {"first": rates[:first], "all": rates}.items()
        for name, value in {
            "mean": own.mean(),
            "std": own.std(),
            "largest": own.max(),
            "smallest": own.min(),
        }.items()
    }
    gap = difference(example.moments(example.first_ends), measured)
    return Made(figure, values | {"first chains: moment difference (%)": gap})
