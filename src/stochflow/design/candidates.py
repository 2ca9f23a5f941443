"""The table of possible sensors: the model's arguments, the noise and the designs asked for."""

from collections.abc import Mapping, Sequence

import numpy as np

from stochflow.design.methods.noise import Noise
from stochflow.design.methods.problem import Design
from stochflow.design.settings import Choosing, Correlation
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.reading.table import Table
from stochflow.runtime.reading.values import complete

MOST_CANDIDATES = 200_000


def column(table: Table, wanted: str) -> Array:
    return complete(table, table.name(wanted))


def arguments(model: UserModel, table: Table, filled: Sequence[str]) -> dict[str, Array]:
    """The columns that the model takes, which must have no gaps."""
    return {
        name: complete(table, table.name(model.settings.rename.get(name, name)), values)
        for name, values in model.data(table, filled).items()
    }


def wanted_designs(settings: Choosing, table: Table) -> int | list[Design]:
    count = len(table)
    if count > MOST_CANDIDATES:
        raise InputError(f"{table.path} has over {MOST_CANDIDATES:,} candidates; thin them out")
    if settings.designs:
        if (last := max(map(max, settings.designs))) >= count:
            raise InputError(
                f"`designs` names row {last}, but {table.path} has rows 0 to {count - 1}; correct "
                "it"
            )
        return [tuple(design) for design in settings.designs]
    if settings.sensors is None or settings.sensors > count:
        raise InputError(
            f"`sensors` asks for {settings.sensors}, but {table.path} has only {count} candidates; "
            "choose fewer, or add rows (repeat one to allow two sensors there)"
        )
    return settings.sensors


def noise_of(
    level: float | str, correlation: Correlation | None, table: Table, data: Mapping[str, Array]
) -> Noise:
    std = column(table, level) if isinstance(level, str) else np.full(len(table), level)
    if (std <= 0).any():
        problem = "is not above zero; give that sensor's noise, or its resolution"
        raise table.fault(table.name(str(level)), int((std <= 0).argmax()), problem)
    if not correlation or not correlation.length:
        return Noise(std, correlation.share if correlation else 0.0)
    axes = [column(table, name) for name in correlation.along or []] or list(data.values())
    if not axes:
        raise InputError("the candidates' places are unknown; name them in `correlation.along`")
    places = np.column_stack(axes) / correlation.length
    _, firsts, groups = np.unique(places.round(12), axis=0, return_index=True, return_inverse=True)
    if correlation.share == 1 and len(firsts) < len(places):
        row = int((firsts[groups] != np.arange(len(places))).argmax())
        raise InputError(
            f"{table.path}, {table.place(row)}: this candidate lies where an earlier one does, so "
            "their errors would be one; give `correlation` a `share` below 1"
        )
    return Noise(std, correlation.share, places)
