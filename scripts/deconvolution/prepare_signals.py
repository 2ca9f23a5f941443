"""Clean the signals and cut them into episodes."""

import numpy as np

from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.preparation import cleaned, signal_units
from stochflow.deconvolution.privacy import Wearers
from stochflow.deconvolution.records import read_records
from stochflow.deconvolution.results import READINGS, timestamps
from stochflow.deconvolution.settings import Signals
from stochflow.deconvolution.units import HOURS
from stochflow.runtime.columns import stacked
from stochflow.runtime.files import fingerprints
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_notes, read_object, write_table


def main(step: Step) -> None:
    settings, strata = Signals(**step.settings), read_object(step.inputs["model"], Strata)
    records, known = read_records(step.inputs["tables"], settings), read_notes(step.inputs["model"])
    units = signal_units(records, strata, known["units"])
    groups = []
    for record in (each.converted(units) for each in records):
        start = np.datetime64("NaT" if record.origin is None else round(1000 * record.origin), "ms")
        labels = {"record": record.name, "stratum": record.stratum}
        moments = timestamps(start, record.outputs.times * HOURS[units["time"] or "h"])
        groups.append(cleaned(record, strata, settings) | labels | {"timestamp": moments})
    write_table(
        step.outputs["readings"],
        stacked(groups, READINGS),
        unit_of=units,
        units=units,
        least_noise=max(record.least_noise for record in records),
        inputs=known["inputs"] | fingerprints(step.inputs["tables"], Wearers().anonymous),
    )


if __name__ == "__main__":
    run(main)
