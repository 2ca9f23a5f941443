"""Measured frequency responses, from UFF dataset 58 or a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stochflow.dynamics.part_settings import Substructure
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array

Dof = tuple[int, int]
"""A node and a direction."""
DERIVATIVES = {"receptance": 0, "mobility": 1, "accelerance": 2}
UFF_QUANTITIES, UFF_FRF, GRAVITY = {8: "receptance", 11: "mobility", 12: "accelerance"}, 4, 9.80665
SAME_LINE = 1e-5  # a UFF file has six digits of a frequency
COLUMNS = "frequency", "response", "reference", "real", "imag"


@dataclass(frozen=True)
class Curve:
    path: Path
    frequencies: Array
    values: Array
    quantity: str

    def receptance(self, wanted: Array) -> Array:
        """On measured lines only: between them, a resonance cannot be known."""
        middles = (self.frequencies[1:] + self.frequencies[:-1]) / 2
        lines = middles.searchsorted(wanted)
        if (is_off := abs(self.frequencies[lines] - wanted) > SAME_LINE * wanted).any():
            raise InputError(
                f"{self.path} has no line at {wanted[is_off.argmax()]:g} Hz, as its "
                f"{len(self.frequencies)} lines run from "
                f"{self.frequencies[0]:g} to {self.frequencies[-1]:g} Hz; choose `frequencies` "
                "among them"
            )
        if self.quantity != "receptance" and not wanted[0]:
            raise InputError(
                f"{self.quantity} gives no displacement at 0 Hz; start `frequencies` above zero"
            )
        if not np.isfinite(values := self.values[lines]).all():
            raise InputError(
                f"{self.path} lacks a value at {wanted[np.isfinite(values).argmin()]:g} Hz; "
                "complete it"
            )
        return np.asarray(values / (2j * np.pi * wanted) ** DERIVATIVES[self.quantity])


Curves = dict[tuple[Dof, Dof], Curve]


def read_curves(paths: Sequence[Path], part: Substructure) -> Curves:
    """By response and reference."""
    curves: Curves = {}
    for path in paths:
        reader = _uff if path.suffix.lower() in {".uff", ".unv", ".uf", ".uff58"} else _table
        for response, reference, curve in reader(path, part):
            if (response, reference) in curves or np.any(np.diff(curve.frequencies) <= 0):
                raise InputError(
                    f"{path} repeats the FRF from {named(reference)} to {named(response)}; keep "
                    "one, or list `specimens`"
                )
            curves[response, reference] = curve
    if not curves:
        raise InputError(f"{paths[0]} holds no FRF (dataset 58, function type 4); export it again")
    return curves


def named(dof: Dof) -> str:
    return f"node {dof[0]}, direction {dof[1]}" if dof[1] else f"dof {dof[0]}"


def _uff(path: Path, part: Substructure) -> Iterator[tuple[Dof, Dof, Curve]]:
    import pyuff

    try:
        file = pyuff.UFF(str(path))
        sets = [file.read_sets(k) for k, kind in enumerate(file.get_set_types()) if kind == 58]
    except Exception as error:  # pyuff raises no other kind
        raise InputError(
            f"{path} cannot be read ({error}); export it again as dataset 58"
        ) from None
    for each in (each for each in sets if each["func_type"] == UFF_FRF):
        if not (quantity := part.quantity or UFF_QUANTITIES.get(each["ordinate_spec_data_type"])):
            raise InputError(f"{path} does not say what its FRFs measure; set `quantity`")
        if len(each["x"]) != len(each["data"]) or not np.iscomplexobj(each["data"]):
            raise InputError(
                f"{path} has an FRF that is cut short or has no phase; export it again"
            )
        is_in_g = str(each["ordinate_axis_units_lab"]).lower().partition("/")[0].strip("() ") == "g"
        factor = (-1) ** ((each["rsp_dir"] < 0) + (each["ref_dir"] < 0)) * (
            GRAVITY if is_in_g else 1
        )
        response, reference = (
            (int(each[f"{side}_node"]), abs(int(each[f"{side}_dir"]))) for side in ("rsp", "ref")
        )
        yield response, reference, Curve(path, each["x"], factor * each["data"], quantity)


def _table(path: Path, part: Substructure) -> Iterator[tuple[Dof, Dof, Curve]]:
    """A table of one FRF needs no `response` and `reference`."""
    from stochflow.runtime.reading.names import find_name
    from stochflow.runtime.reading.table import read_table  # slow to import
    from stochflow.runtime.reading.values import numbers

    table = read_table(path, part)
    names = {
        name.casefold()
        .partition("(")[0]
        .partition("[")[0]
        .strip()
        .replace("imaginary", "imag"): name
        for name in table.columns
    }
    is_single = not {"response", "reference"} & set(names)
    frequency, response, reference, real, imaginary = (
        np.ones(len(table))
        if is_single and key in COLUMNS[1:3]
        else numbers(table, names[find_name(key, list(names), f"{path} has no column")])
        for key in COLUMNS
    )
    if (unit := table.unit(names["frequency"])).lower() not in ("", "-", "hz"):
        raise InputError(f"{path} has frequencies in {unit}; convert them to Hz")
    if (is_bad := np.isnan(frequency) | (response % 1 != 0) | (reference % 1 != 0)).any():
        raise InputError(
            f"{path}, {table.place(int(is_bad.argmax()))}: the frequency or a dof is missing or "
            "not whole; correct it"
        )
    order = np.lexsort([frequency, reference, response])
    for rows in np.split(
        order, np.flatnonzero(np.diff(response[order]) ** 2 + np.diff(reference[order]) ** 2) + 1
    ):
        curve = Curve(
            path, frequency[rows], real[rows] + 1j * imaginary[rows], part.quantity or "receptance"
        )
        yield (int(response[rows[0]]), 0), (int(reference[rows[0]]), 0), curve
