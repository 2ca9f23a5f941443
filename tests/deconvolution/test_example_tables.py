"""The stand-ins for the breath readings of Sirlanci 2018, and how they are made."""

from dataclasses import dataclass

import numpy as np
import pytest

from stochflow.deconvolution.methods import simulate
from stochflow.runtime.settings import EXAMPLES


@dataclass(frozen=True)
class Group:
    episodes: list[int]
    mean: tuple[float, float]
    covariance: tuple[float, float, float]
    is_skin_higher: bool | None = None
    """The thesis' strata go by which of the two peaks is higher."""


@dataclass(frozen=True)
class Trial:
    groups: list[Group]
    breath_minutes: int
    skin_minutes: int
    hours: int
    scales: tuple[float, float]
    """The range of an episode's breath alcohol, over that of `simulate.breath`."""
    days: int = 0
    """Over which one wearer's episodes are spread."""


# The populations are those that the thesis fits. It gives none for the ten subjects left out.
TABLES = {
    "alcohol_one_wearer": Trial(
        [
            Group([1, 2, 4, 6, 7, 8, 11], (0.3944, 1.0860), (0.0179, 0.0066, 0.1727), False),
            Group([3, 5, 9, 10], (2.0657, 1.5094), (0.4797, 0.0091, 0.2883), True),
        ],
        *(30, 5, 12, (0.3, 0.9), 18),
    ),
    "alcohol_wristas": Trial(
        [
            Group(
                [1, 5, 9, 12, 13, 16, 17, 20, 21, 24, 26],
                *((0.6397, 1.0424), (0.0596, 0.0013, 0.1287), False),
            ),
            Group([2, 14, 15, 22], (1.4571, 1.9290), (0.1636, 0.0044, 0.4017), True),
        ],
        *(15, 5, 14, (0.8, 0.8)),
    ),
    "alcohol_scram": Trial(
        [Group([1, 8, 9, 10, 20, 21, 22, 23], (0.3462, 0.5618), (0.0140, 0.0067, 0.0361))],
        *(30, 30, 16, (1.2, 1.2)),
    ),
    "alcohol_scram_others": Trial(
        [Group([2, 3, 4, 5, 6, 7, 11, 12, 13, 14], (1.5, 1.3), (0.4, 0, 0.2))],
        *(30, 30, 16, (1.2, 1.2)),
    ),
}
LEAST_PARAMETER = 0.1


def _curves(trial, group, rng):
    """Breath and skin by the minute, drawn until they belong to the group."""
    times, (first, both, second) = simulate.MINUTE * np.arange(60 * trial.hours), group.covariance
    while True:
        q = rng.multivariate_normal(group.mean, [[first, both], [both, second]], method="cholesky")
        if q.min() > LEAST_PARAMETER:
            breath = rng.uniform(*trial.scales) * simulate.breath(times, rng)
            skin = simulate.skin(breath, q)
            if group.is_skin_higher in (None, skin.max() > breath.max()):
                return breath, skin


def table_text(name):
    trial, rng = TABLES[name], np.random.default_rng(list(name.encode()))
    numbers = {each: k for k, group in enumerate(trial.groups) for each in group.episodes}
    days = np.linspace(0, max(trial.days - 1, 0), len(numbers)).round()
    lines = ["# Simulated", "episode,time (h),brac (g/dL),tac (g/dL),group"]
    for (episode, k), day in zip(sorted(numbers.items()), days, strict=True):
        breath, skin = _curves(trial, trial.groups[k], rng)
        blown = rng.normal(breath, simulate.BREATH_NOISE).clip(0) * (breath > 0.002)
        worn = rng.normal(skin, simulate.SKIN_NOISE)
        for minute in range(0, len(skin), trial.skin_minutes):
            reading = "" if minute % trial.breath_minutes else f"{blown[minute]:.3f}"
            time, group = 24 * day + minute / 60, "" if minute else k + 1
            lines.append(f"{episode},{time:.3f},{reading},{worn[minute]:.4f},{group}")
    return "\n".join([*lines, ""])


@pytest.mark.parametrize("name", TABLES)
def test_the_stand_ins_are_what_their_populations_give(name):
    assert (EXAMPLES / f"{name}.csv").read_text() == table_text(name)
