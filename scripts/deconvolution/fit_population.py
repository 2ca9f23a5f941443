"""Fit the population to the training episodes, or take a preset."""

from stochflow.deconvolution.descriptions import fit_table, member_table
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.methods.presets import preset
from stochflow.deconvolution.methods.training import train
from stochflow.deconvolution.preparation import common_units, training_pairs
from stochflow.deconvolution.records import fingerprints, read_records
from stochflow.deconvolution.results import write_pairs
from stochflow.deconvolution.settings import Training
from stochflow.deconvolution.units import BREATH
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import write_object, write_table


def main(step: Step) -> None:
    is_pooled, settings = step.settings.pop("method") == "pooled", Training(**step.settings)
    model, paths = Model(settings.model, settings.distance or 1), step.inputs["tables"]
    if paths:
        records = read_records(paths, settings)
        units = common_units(records, model)
        pairs = training_pairs(
            [each.converted(units) for each in records], model, settings, is_pooled
        )
        strata, members = train(pairs, model)
    else:
        population = preset(settings.population or "wristas", settings.gain, settings.gain_spread)
        units = {"time": "h", "input": BREATH, "output": None if settings.gain else BREATH}
        strata, pairs, members = Strata.of(population, {}), [], []
    write_object(step.outputs["model"], strata, units=units, inputs=fingerprints(paths))
    write_pairs(step.outputs["pairs"], pairs)
    write_table(step.outputs["parameters"], member_table(pairs, members, strata))
    write_table(step.outputs["fits"], fit_table(members))


if __name__ == "__main__":
    run(main)
