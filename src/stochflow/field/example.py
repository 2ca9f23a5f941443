"""Simulated inputs, for `data: {simulate: …}` and for `stochflow init`."""

from typing import Any

import numpy as np

from stochflow.field.methods.simulate import CHAIN_DEPTHS, lognormal_field, thermistor_chain
from stochflow.field.settings import Simulation

SAMPLE_FILE = "simulated_thermistors.csv"
CONFIG = f"""\
# Run with: stochflow run field.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  chain:  # its results go to results/chain/
    kind: field
    data: {SAMPLE_FILE}  # simulated; put your CSV, TSV, xlsx or Parquet file here
    time: time  # the column of times
    segment: 11  # rows per realization; without `time` and `segment`, each row is one
    detrend: linear  # none, mean or linear
    units: °C
    # columns: [T_26, T_31, T_36]  # by default, every column of readings
    # density: auto  # or mixture, conditional, marginals, maxent
    # draws: 10000
"""


def simulated_columns(simulation: Simulation, rng: np.random.Generator) -> dict[str, Any]:
    if simulation.simulate == "lognormal_field":
        values = lognormal_field(rng).sample(simulation.rows, rng)
        return {f"y{number}": column for number, column in enumerate(values.T.copy(), 1)}
    readings = thermistor_chain(simulation.rows, rng).T.copy()
    times = np.datetime64("2000-01-01T00:00:00") + 60 * np.arange(simulation.rows)
    return {"time": times} | {
        f"T_{depth:g}": column for depth, column in zip(CHAIN_DEPTHS, readings, strict=True)
    }


def starter_files() -> dict[str, bytes]:
    simulation = Simulation(simulate="thermistor_chain", rows=2200)
    columns = simulated_columns(simulation, np.random.default_rng(0))
    rows = [columns, *zip(*columns.values(), strict=True)]
    table = "".join(",".join(map(str, row)) + "\n" for row in rows)
    title = "# Simulated temperatures in degrees Celsius, at depths in metres\n"
    return {"field.yaml": CONFIG.encode(), SAMPLE_FILE: (title + table).encode()}
