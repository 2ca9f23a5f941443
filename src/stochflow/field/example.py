"""Simulated inputs, for `data: {simulate: …}` and for `stochflow init`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.field.methods import simulate
from stochflow.field.settings import Simulation
from stochflow.runtime.files import atomic
from stochflow.runtime.step import Step
from stochflow.runtime.tables import write_table

THERMISTORS = {
    "thermistor_chain": (simulate.thermistor_chain, simulate.CHAIN_DEPTHS),
    "shelf_chain": (simulate.shelf_chain, simulate.SHELF_DEPTHS),
}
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


def write_simulated(path: Path, simulation: Simulation, step: Step) -> None:
    """A file, or a folder with one for each record."""
    if simulation.records == 1:
        _write_record(path, simulation, step, 0)
        return
    with atomic(path) as folder:
        folder.mkdir()
        for record in range(simulation.records):
            _write_record(folder / f"chain_{record + 1:02}.parquet", simulation, step, record)


def _write_record(path: Path, simulation: Simulation, step: Step, record: int) -> None:
    """A known population goes in its notes."""
    if simulation.seed is None:
        rng = replace(step, name="simulate_field").rng(record)
    else:
        rng = np.random.default_rng([simulation.seed, record])
    if simulation.simulate in THERMISTORS:
        write_table(path, _chain_columns(simulation, rng), simulated=True)
        return
    field = simulate.lognormal_field(rng)
    values, mean = field.sample(simulation.rows, rng, simulation.matched), field.mean()
    columns = {f"y{number}": column for number, column in enumerate(values.T.copy(), 1)}
    population = {"positions": field.positions, "mean": mean, "std": simulate.VARIATION * mean}
    write_table(path, columns, simulated=True, population=population)


def _chain_columns(simulation: Simulation, rng: np.random.Generator) -> dict[str, Any]:
    chain, depths = THERMISTORS[simulation.simulate]
    readings = chain(simulation.rows, rng).T.copy()
    times = np.datetime64("2000-01-01T00:00:00") + 60 * np.arange(simulation.rows)
    return {"time": times} | {
        f"T_{depth:g}": column for depth, column in zip(depths, readings, strict=True)
    }


def starter_files() -> dict[str, bytes]:
    simulation = Simulation(simulate="thermistor_chain", rows=2200)
    columns = _chain_columns(simulation, np.random.default_rng(0))
    rows = [columns, *zip(*columns.values(), strict=True)]
    table = "".join(",".join(map(str, row)) + "\n" for row in rows)
    title = "# Simulated temperatures in degrees Celsius, at depths in metres\n"
    return {"field.yaml": CONFIG.encode(), SAMPLE_FILE: (title + table).encode()}
