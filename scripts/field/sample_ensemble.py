"""Draw from the models of resampled data, so that the samples carry the model's uncertainty."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from stochflow.field.methods.bootstrap import Bootstrap
from stochflow.field.results import read_fit
from stochflow.runtime import parallel
from stochflow.runtime.blocks import Blocks
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_names, read_units, write_table


def main(step: Step) -> None:
    names, draws = read_names(step.inputs["realizations"]), step.settings["draws"]
    units = read_units(step.inputs["realizations"])
    # Resamples take the negative streams, and blocks of draws the others.
    bootstrap = Bootstrap(read_fit(step.inputs), lambda number: step.rng(-1 - number))
    model_of = lru_cache(1)(lambda number: bootstrap.replicate(number, copula=True).model)
    count = min(step.settings["replicates"], draws // 2)
    shares = [Blocks((draws + number) // count, len(names)) for number in range(count)]
    blocks = [
        (k, share.rows(block)) for k, share in enumerate(shares) for block in range(share.count)
    ]

    def write(part: Path, block: int) -> None:
        replicate, rows = blocks[block]
        values = model_of(replicate).sample(rows, step.rng(block)).T.copy()
        write_table(
            part,
            dict(zip(names, values, strict=True)) | {"replicate": np.full(rows, replicate)},
            unit_of=units,
        )

    parallel.write_parts(step, step.outputs["ensemble"], write, len(blocks))


if __name__ == "__main__":
    run(main)
