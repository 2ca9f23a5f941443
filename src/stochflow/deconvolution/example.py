"""Simulated episodes, for `simulate` and for `stochflow init`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from stochflow.deconvolution.methods.calibration import Pair
from stochflow.deconvolution.methods.choices import ModelName
from stochflow.deconvolution.methods.simulate import episode, mean_response
from stochflow.deconvolution.settings import Averaged, Simulation
from stochflow.errors import InputError
from stochflow.numerics.distributions import marginal
from stochflow.runtime.columns import Columns, floats, stacked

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
    simulated: true  # labels the results; delete it for real readings
    input_units: g/dL
    output_units: g/dL
    # population: scram  # or wristas, in place of training
    # gain: 3000  # with a preset, for readings in other units: the steady reading per g/dL
    # method: posterior  # or pooled, the thesis' method
    # level: 0.75
"""


def simulated_tables(
    simulation: Simulation, model: ModelName, streams: Callable[[int], np.random.Generator]
) -> tuple[Columns, Columns]:
    """The training and the signals."""
    if simulation.mean_of:
        pair = _mean_pair(simulation.mean_of, model, streams(0))
        return _table([pair], True), _table([pair], False)
    return (
        simulated_table(simulation.training, streams(0), True),
        simulated_table(simulation.signals, streams(1), False),
    )


def _mean_pair(sensors: Averaged, model: ModelName, rng: np.random.Generator) -> Pair:
    first, other = rng.standard_normal((2, sensors.draws))
    second = sensors.correlation * first + np.sqrt(1 - sensors.correlation**2) * other
    q1, q2 = (
        marginal(law).from_normal(scores) if isinstance(law, dict) else np.full(len(scores), law)
        for law, scores in ((sensors.q1, first), (sensors.q2, second))
    )
    if min(q1.min(), q2.min()) <= 0:
        raise InputError("`mean_of` drew a q1 or q2 that is not positive; give laws that are")
    return mean_response(q1, q2, held=model == "one-parameter")


def simulated_table(count: int, rng: np.random.Generator, is_training: bool) -> dict[str, Any]:
    name = "lab" if is_training else "night"
    return _table([episode(f"{name} {k + 1}", rng).pair for k in range(count)], is_training)


def _table(pairs: Sequence[Pair], is_training: bool) -> Columns:
    """Breath and skin are read at different times, so a row holds one of them."""
    groups = []
    for pair in pairs:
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
