"""The parameters of a study: from its `parameters`, from a calibration's samples, or from both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stochflow.design.methods.priors import Given, Prior, Sampled
from stochflow.design.settings import Choosing
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array, evenly_chosen
from stochflow.numerics.distributions import Independent
from stochflow.runtime.models.runner import Solver
from stochflow.runtime.tables import read_matrix, read_names

MOST_SAMPLES = 20_000


@dataclass(frozen=True)
class Unknowns:
    names: list[str]
    constants: Mapping[str, float]
    prior: Prior

    def point(self, given: Mapping[str, float]) -> Array:
        """The prior's mean, but for the given values."""
        point, (low, high) = self.prior.moments[0].copy(), self.prior.support
        for name, value in given.items():
            if name not in self.names:
                raise InputError(f"`at` names `{name}`; choose from {', '.join(self.names)}")
            if not low[k := self.names.index(name)] <= value <= high[k]:
                raise InputError(f"`at` puts `{name}` outside its prior; correct it")
            point[k] = value
        return point


def unknowns_of(
    settings: Choosing, solvers: Sequence[Solver], samples: Path | None, rng: np.random.Generator
) -> Unknowns:
    law, takes_any = Independent.of(settings.parameters), any(each.takes_any for each in solvers)
    taken = list(dict.fromkeys(name for each in solvers for name in each.arguments))
    for name in settings.parameters:
        if name not in taken and not takes_any:
            raise InputError(
                f"the parameter `{name}` is not used by "
                f"{' or '.join(each.label for each in solvers)}, whose arguments are "
                f"{', '.join(taken) or 'none'}; correct its name, or remove it"
            )
    if samples is None:
        return Unknowns(law.names, law.constants, Given(law))
    values = read_matrix(samples)
    columns = dict(
        zip(read_names(samples), values[evenly_chosen(len(values), MOST_SAMPLES)].T, strict=True)
    )
    used = {
        name: own
        for name, own in columns.items()
        if name not in settings.parameters
        and (name in taken or (takes_any and not name.startswith("noise")))
    }
    varying = {name: own for name, own in used.items() if np.ptp(own)}
    if not varying:
        raise InputError(
            f"the model takes none of the parameters that '{settings.prior}' calibrates "
            f"({', '.join(columns)}); give its arguments their names, and leave them out of "
            "`parameters`"
        )
    fixed = {name: float(own[0]) for name, own in used.items() if name not in varying}
    calibrated = np.column_stack(list(varying.values()))
    return Unknowns(
        [*varying, *law.names],
        fixed | dict(law.constants),
        Sampled.of(np.hstack([calibrated, law.sample(len(calibrated), rng)])),
    )
