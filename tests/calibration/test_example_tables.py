"""How the examples' readings were simulated."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

from stochflow.examples import crack_growth, crop_yield, jump_inversion, solder_joint, spring_life
from stochflow.runtime.columns import Columns
from stochflow.runtime.files import EXAMPLES


def _at(model: Callable[..., Any], *arguments: Any) -> Any:
    return model(*map(np.asarray, arguments))


def _spring(rng: np.random.Generator) -> Columns:
    amplitude, mean = np.repeat([[560, 450, 340], [250, 600, 900]], 3, axis=1)
    lives = _at(spring_life.life, 1500, 1900, -0.0725, amplitude, mean)
    return {"amplitude": amplitude, "mean": mean, "cycles": rng.lognormal(np.log(lives), 0.3)}


def _crack(rng: np.random.Generator) -> Columns:
    lengths = _at(crack_growth.length, 3.8, np.log(1.5e-10), cycles := 100 * np.arange(1, 25))
    return {"cycles": cycles, "length": rng.normal(lengths + 0.002, 0.0005)}


def _solder(rng: np.random.Generator) -> Columns:
    exact = _at(solder_joint.response, 0.6, -0.4, 0.3, 0.4, phase := np.arange(1, 13) / 12)
    noises = {"displacement": 0.4, "stress": 1}
    return {"phase": phase} | {name: rng.normal(exact[name], noises[name]) for name in exact}


def _crop(rng: np.random.Generator, dose: np.ndarray) -> Columns:
    harvests = _at(crop_yield.harvest, 10, 0.035, 150, dose := dose.round())
    return {"dose": dose, "harvest": rng.normal(harvests, 0.4).round(2)}


def _crop_sets(rng: np.random.Generator, count: int) -> Columns:
    doses = np.tile(np.linspace(0, 245, count), 100)
    return {"set": np.repeat(np.arange(1, 101), count)} | _crop(rng, doses)


def _diffusion(rng: np.random.Generator) -> Columns:
    values = _at(jump_inversion.diffusion, -0.8, x := np.linspace(-0.8, 0.8, 9))
    return {"x": x, "u": rng.normal(values, 0.5**0.5)}


TABLES: dict[str, Callable[[np.random.Generator], Columns]] = {
    "spring_life": _spring,
    "crack_growth": _crack,
    "solder_joint": _solder,
    "crop_yield_50": lambda rng: _crop_sets(rng, 50),
    "crop_yield_6": lambda rng: _crop_sets(rng, 6),
    "crop_yield_fresh": lambda rng: _crop(rng, rng.uniform(0, 245, 1000)),
    "jump_step": lambda rng: {"reading": rng.normal(1, 0.1, 1)},
    "jump_diffusion": _diffusion,
}


def table_text(name: str) -> str:
    """The content of the example's CSV file."""
    columns = TABLES[name](np.random.default_rng(list(name.encode())))
    rows = (
        ",".join(f"{value:.6g}" for value in row) for row in zip(*columns.values(), strict=True)
    )
    return "\n".join(["# Simulated; the config states the truth", ",".join(columns), *rows, ""])


@pytest.mark.parametrize("name", TABLES)
def test_the_example_tables_are_what_their_truth_gives(name):
    assert (EXAMPLES / f"{name}.csv").read_text() == table_text(name)
