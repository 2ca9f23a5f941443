"""Specimens from a user's table: of matrices, or of stress-strain pairs."""

import re
from collections.abc import Iterable

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.materials import given_bounds
from stochflow.homogenization.methods.elasticity import VOIGT
from stochflow.homogenization.methods.identification import identify
from stochflow.homogenization.results import Specimens
from stochflow.homogenization.settings import Measurements
from stochflow.numerics.arrays import Array
from stochflow.numerics.symmetric import entry_names, is_positive_definite, unpack
from stochflow.runtime.reading.cells import SUMMARY
from stochflow.runtime.reading.labels import HOLDS_TEXT, group_names, why_not_readings
from stochflow.runtime.reading.table import Table
from stochflow.runtime.reading.values import complete

COLUMN = re.compile(r"([^\W\d_]+?)[ _]?([1-9xyz])[_,]?([1-9xyz]) ?([(\[].*)?", re.IGNORECASE)
NAMING = r"(specimen|sample|coupon|test.?piece)[\W_]*(id|name|number|nr|no|label)?\W*", "name", "id"
ABOUT_A_READING = re.compile(r".*(case|load|test|step|note|comment|time|date).*", re.IGNORECASE)
STRESS = {"s", "sig", "sigma", "stress", "tau", "σ", "τ"}
STRAIN = {"e", "eps", "epsilon", "strain", "ε"}
ENGINEERING_SHEAR = {"g", "gamma", "γ"}
STRAIN_UNITS = {
    r"|-|1|strain|(\w+)/\1": 1,
    r"%|percent|pct": 1e-2,
    r"‰|mm/m|m(illi)?(strain|e|ε)": 1e-3,
    r"([uµμ]|micro ?)(m/m|in/in|strains?|e|ε)?|ppm": 1e-6,
}
Place = tuple[int, int]


def _components(table: Table, symbols: Iterable[str]) -> dict[Place, str]:
    """The columns such as c12 or sigma_xy, by row and column from 0."""
    found: dict[Place, str] = {}
    for name in table.columns:
        if (match := COLUMN.fullmatch(name)) and match[1].lower() in symbols:
            i, j = (
                "xyz".index(k) if k.isalpha() else int(k) - 1
                for k in match.group(2, 3)
                for k in k.lower()
            )
            if (i, j) in found:
                raise InputError(
                    f"{table.path}: '{found[i, j]}' and '{name}' are one component; remove one"
                )
            found[i, j] = name
    return found


def _names(table: Table) -> list[str] | None:
    """From the column with the likeliest name or, failing that, from one of text."""
    named = [name for each in NAMING for name in table.columns if re.fullmatch(each, name, re.I)]
    named += [
        name
        for name in table.columns
        if why_not_readings(table, name) == HOLDS_TEXT and not ABOUT_A_READING.fullmatch(name)
    ]
    if not named:
        return None
    names = group_names(table, named[0]).ffill().fillna("")  # sheets name a group of rows once
    if (is_summary := names.str.fullmatch(SUMMARY)).any():
        raise table.fault(named[0], int(is_summary.argmax()), "is no specimen; delete that row")
    return names.tolist()


def read_matrices(table: Table) -> Specimens:
    columns = _components(table, {"c"})
    size = max(map(max, columns), default=0) + 1
    entries = []
    for name, (i, j) in zip(entry_names(size), np.transpose(np.triu_indices(size)), strict=True):
        twins = [columns[place] for place in {(i, j), (j, i)} if place in columns]
        if not twins:
            raise InputError(
                f"{table.path} has no column '{name}'; it needs c11, c12, … of the upper triangle"
            )
        values = [complete(table, twin) for twin in sorted(twins)]
        if (differ := np.abs(values[0] - values[-1]) > 1e-6 * np.abs(values).max()).any():
            raise table.fault(
                max(twins),
                int(differ.argmax()),
                f"differs from '{min(twins)}'; make the matrix symmetric",
            )
        entries.append(values[0])
    matrices = unpack(np.transpose(entries))
    if not (regular := is_positive_definite(matrices)).all():
        raise InputError(
            f"{table.path}, {table.place(int(regular.argmin()))}: the matrix is not positive "
            "definite; correct it or delete the row"
        )
    names = _names(table) or list(map(table.place, range(len(table))))
    return Specimens([f"{table.path}, {name}" for name in names], matrices)


def _strain_unit(table: Table, name: str) -> float:
    unit = table.unit(name)
    for pattern, size in STRAIN_UNITS.items():
        if re.fullmatch(pattern, unit, re.IGNORECASE):
            return size
    raise InputError(
        f"{table.path}: '{name}' has the unknown unit '{unit}'; write %, µm/m or mm/m, or none"
    )


def _stresses_and_strains(table: Table, shear: str | None) -> tuple[Array, Array]:
    stress, strain, gamma = (
        {tuple(sorted(place)): name for place, name in _components(table, symbols).items()}
        for symbols in (STRESS, STRAIN, ENGINEERING_SHEAR)
    )
    is_volume = any(place in stress for place in [(0, 2), (1, 2)])
    stresses, strains = [], []
    for place in VOIGT[3 if is_volume else 2]:
        axes, name = "xyz"[place[0]] + "xyz"[place[1]], gamma.get(place, strain.get(place))
        is_shear = place[0] != place[1]
        if place not in stress or name is None:
            wanted = "s" if place not in stress else "g" if is_shear else "e"
            raise InputError(
                f"{table.path} has no column '{wanted}{axes}'; add it, with zeros if nothing acts "
                "there"
            )
        stresses.append(complete(table, stress[place]))
        strains.append(_strain_unit(table, name) * complete(table, name))
        if is_shear and place not in gamma:
            if shear is None and strains[-1].any():
                raise InputError(
                    f"{table.path}: '{name}' could be the engineering shear strain or half of it; "
                    "set `shear: engineering` or `shear: tensor`"
                )
            strains[-1] *= 2 if shear == "tensor" else 1
    if len(units := {table.unit(name) for name in stress.values()} - {""}) > 1:
        raise InputError(
            f"{table.path} has stresses in {' and '.join(sorted(units))}; convert them to the "
            "bounds' units"
        )
    return np.transpose(stresses), np.transpose(strains)


def read_pairs(table: Table, settings: Measurements) -> Specimens:
    """Rows with one name are one specimen's readings. Without names, all rows are."""
    stresses, strains = _stresses_and_strains(table, settings.shear)
    bounds = given_bounds(settings, stresses.shape[1])
    assert bounds is not None  # the config's validation asks for them
    groups: dict[str, list[int]] = {}
    for row, name in enumerate(_names(table) or [""] * len(table)):
        groups.setdefault(f"{table.path}, specimen {name}" if name else str(table.path), []).append(
            row
        )
    found = []
    for name, rows in groups.items():
        if not (stresses[rows].any() and strains[rows].any()):
            raise InputError(f"{name}: every stress or every strain is zero; add a loaded reading")
        found.append(each := identify(strains[rows], stresses[rows], bounds))
        if each.misfit > np.hypot(each.free_misfit, 3 * each.free_misfit + 0.01):
            raise InputError(
                f"{name} lies outside the bounds, as the best stiffness within them misses its "
                f"stresses by {each.misfit:.0%}; check the units, and that strains are not in "
                "percent"
            )
    entries = np.array(entry_names(stresses.shape[1]))
    details = {
        "load_cases": [each.load_cases for each in found],
        "misfit": [each.misfit for each in found],
        "undetermined": [" ".join(entries[each.undetermined]) for each in found],
    }
    return Specimens(list(groups), np.array([each.stiffness for each in found]), details)
