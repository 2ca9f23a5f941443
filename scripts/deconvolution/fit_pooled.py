"""Fit the thesis' pooled populations, and tune their weights."""

import numpy as np

from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.pooled_strata import fit_strata
from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.results import read_pairs
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_object, write_object


def main(step: Step) -> None:
    strata, keys = read_object(step.inputs["model"], Strata), dict(step.settings)
    weights = keys.pop("weights")
    scheme, pairs = Scheme.of(strata.overall.model, **keys), read_pairs(step.inputs["pairs"])
    pooled = fit_strata(pairs, strata, scheme, weights and np.array(weights))
    write_object(step.outputs["pooled"], pooled)


if __name__ == "__main__":
    run(main)
