"""What a dynamics study found, from its tables, and the checks on it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.dynamics.measured import Measurement
from stochflow.dynamics.methods.natural import summits
from stochflow.dynamics.methods.parts import MeasuredPart, Part
from stochflow.dynamics.model import Model
from stochflow.dynamics.part_settings import Substructure
from stochflow.dynamics.preparation import Reduced
from stochflow.numerics.arrays import ratio
from stochflow.runtime import tables
from stochflow.runtime.columns import grouped
from stochflow.runtime.report import Check, finite_or_none

Findings = dict[str, Any]
MOST_SHOWN = 12


def gather(paths: Mapping[str, Path]) -> Findings:
    model, response = Model.read(paths["model"]), tables.read_columns(paths["response"])
    contributions, dispersions = (
        grouped(tables.read_columns(paths[name]), "part")
        for name in ("contributions", "dispersions")
    )
    moving_first = sorted(
        grouped(response, "output").items(), key=lambda item: not item[1]["nominal"].any()
    )
    shares = {
        name: float(own["share"][own["output"] == moving_first[0][0]].mean())
        for name, own in contributions.items()
    }
    parts = {
        name: _part(settings, part, prepared)
        | {
            "share": shares[name] if any(shares.values()) else None,
            "frf_dispersion": float(np.median(dispersions[name]["dispersion"])),
        }
        for (name, settings), part, prepared in zip(
            model.structure.substructures.items(),
            model.assembly().parts,
            model.prepared,
            strict=True,
        )
    }
    modes = list(map(finite_or_none, tables.read_rows(paths["modes"])))
    highest = {
        name: {
            key: float(own[key][summits(own["nominal"])[0]])
            for key in ("frequency", "nominal", "mean", "lower", "upper")
        }
        for name, own in moving_first[:MOST_SHOWN]
    }
    band = model.frequencies[[0, -1]].tolist()
    return {
        "band": band,
        "is_random": bool(response["std"].any()),
        "parts": parts,
        "rigid_body_modes": sum(not row["frequency"] for row in modes),
        "modes_in_band": sum(
            band[0] <= row["frequency"] <= band[1] and row["frequency"] > 0 for row in modes
        ),
        "modes": [row for row in modes if row["frequency"]][:MOST_SHOWN],
        "highest": highest,
        "mean_error": float(np.quantile(ratio(response["mean_error"], response["mean"]), 0.9)),
        "reach": min(model.reach / band[1], 1e6) if band[1] else 1e6,
        "inputs": tables.read_notes(paths["model"] / "frequencies.parquet")["inputs"],
    }


def _part(settings: Substructure, part: Part, prepared: Reduced | Measurement) -> Findings:
    if isinstance(part, MeasuredPart):
        law = {"dispersion": {"frf": part.dispersion} if part.dispersion else {}, "random": []}
    else:
        random = [
            "places" if name.startswith("at ") else settings.as_written(name)
            for name in part.properties.names
        ]
        law = {
            "dispersion": {name: each for name, each in part.dispersion.items() if each},
            "random": list(dict.fromkeys(random)),
        }
    if isinstance(prepared, Measurement):
        return {
            "dof": prepared.real.shape[1],
            "modes": None,
            "rigid_body_modes": None,
            "activity": prepared.activity,
        } | law
    modal = prepared.modal
    return {
        "dof": prepared.size,
        "modes": len(modal.frequencies),
        "rigid_body_modes": int(np.sum(modal.frequencies == 0)),
    } | law


def checks(findings: Findings) -> list[Check]:
    found = []
    if findings["reach"] < 1e6:
        advice = "Modes just above the band are missing or static; raise `modes`, or leave it out."
        found.append(
            Check(
                "The parts' modes hold up to this multiple of the top frequency",
                findings["reach"],
                1.5,
                advice,
                at_least=True,
            )
        )
    if findings["is_random"]:
        advice = (
            "Rare draws hit a resonance and decide the mean; use the median and the band, add "
            "damping, or raise `draws`."
        )
        found.append(
            Check(
                "Error of the mean, at nine frequencies in ten",
                100 * findings["mean_error"],
                15,
                advice,
                "%",
            )
        )
    if measured := [each["activity"] for each in findings["parts"].values() if "activity" in each]:
        advice = (
            "Noise or a wrong sign makes the FRFs active, and coupling can then show false "
            "peaks; check the drive points."
        )
        found.append(
            Check(
                "Energy that measured FRFs create, over what they absorb",
                100 * max(measured),
                25,
                advice,
                "%",
            )
        )
    return found
