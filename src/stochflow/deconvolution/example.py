"""Simulated episodes, for `simulate` and for `stochflow init`."""

from typing import Any

import numpy as np

from stochflow.deconvolution.methods.simulate import episode
from stochflow.runtime.columns import floats, stacked

TRAINING, SIGNALS = "simulated_training.csv", "simulated_signals.csv"
CONFIG = f"""\
# Run with: stochflow run deconvolution.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  nights:  # its results go to results/nights/
    kind: deconvolution
    signals: {SIGNALS}  # simulated; put your tables, or SCRAM or Skyn exports, here
    training: {TRAINING}  # episodes with breath readings too
    input_units: g/dL
    output_units: g/dL
    # population: scram  # or wristas, in place of training
    # gain: 3000  # with a preset, for readings in other units: the steady reading per g/dL
    # method: posterior  # or pooled, the thesis' method
    # level: 0.75
"""


def simulated_table(count: int, rng: np.random.Generator, is_training: bool) -> dict[str, Any]:
    """Breath and skin are read at different times, so a row holds one of them."""
    groups = []
    for number in range(1, count + 1):
        pair = episode(f"{'lab' if is_training else 'night'} {number}", rng).pair
        own = {"episode": pair.name, "input": np.nan, "output": np.nan}
        groups.append(own | {"time": pair.outputs.times, "output": pair.outputs.values})
        if is_training:
            groups.append(own | {"time": pair.inputs.times, "input": pair.inputs.values})
    return stacked(
        groups,
        {"episode": str, **floats("time", *["input"] * is_training, "output")},
    )


def starter_files() -> dict[str, bytes]:
    files, rng = {"deconvolution.yaml": CONFIG}, np.random.default_rng(0)
    for name, count in (TRAINING, 12), (SIGNALS, 3):
        columns = simulated_table(count, rng, is_training=name == TRAINING)
        rows = (
            ",".join([label, *("" if np.isnan(value) else f"{value:.4f}" for value in values)])
            for label, *values in zip(*columns.values(), strict=True)
        )
        files[name] = "\n".join(
            ["# Simulated alcohol in g/dL, by the hour", ",".join(columns), *rows, ""]
        )
    return {name: text.encode() for name, text in files.items()}
