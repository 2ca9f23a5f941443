"""Fit the population to the training episodes, or take a preset."""

from stochflow.deconvolution.descriptions import fit_table, member_table
from stochflow.deconvolution.preparation import fit_population, fitted_pairs
from stochflow.deconvolution.privacy import Wearers
from stochflow.deconvolution.records import read_records
from stochflow.deconvolution.results import write_pairs
from stochflow.deconvolution.settings import Training
from stochflow.runtime.files import fingerprints
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_object, write_table


def main(step: Step) -> None:
    keys, paths = dict(step.settings), step.inputs["tables"]
    is_pooled, settings = keys.pop("method") == "pooled", Training(**keys)
    strata, units, pairs, members = fit_population(
        read_records(paths, settings), settings, is_pooled
    )
    write_object(
        step.outputs["model"], strata, units=units, inputs=fingerprints(paths, Wearers().anonymous)
    )
    write_pairs(step.outputs["pairs"], pairs, settings.held_out or [])
    write_table(
        step.outputs["parameters"], member_table(fitted_pairs(pairs, settings), members, strata)
    )
    write_table(step.outputs["fits"], fit_table(members))


if __name__ == "__main__":
    run(main)
