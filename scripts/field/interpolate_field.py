"""Carry the coefficients and the samples over to unmeasured points."""

import numpy as np

from stochflow.field.methods.interpolation import leave_one_out
from stochflow.field.positions import check_weights, locate
from stochflow.field.preprocess import point_names
from stochflow.field.results import FittedField, read_model, write_coefficients
from stochflow.field.settings import Interpolation
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import parts, read_matrix, read_notes, write_batches


def main(step: Step) -> None:
    settings, notes = Interpolation(**step.settings), read_notes(step.inputs["realizations"])
    sensors, segment, targets = notes["sensors"], notes["segment"], list(settings.interpolate or {})
    located, positions, by_sensor = locate(sensors, settings)
    check_weights(len(sensors) * segment, len(targets) * segment)
    weights = np.kron(np.eye(len(sensors))[:, located] @ by_sensor, np.eye(segment))
    measured = read_model(step.inputs["model"])
    units = dict.fromkeys(targets, measured.units.get(sensors[0]))
    field = FittedField(point_names(targets, segment), measured.model.combined(weights), units)
    write_coefficients(step.outputs["coefficients"], field)

    series = read_matrix(step.inputs["realizations"]).reshape(-1, len(sensors), segment)
    shares = leave_one_out(positions, series[:, located])
    blocks = (weights.T @ read_matrix(part).T for part in parts(step.inputs["samples"]))
    write_batches(
        step.outputs["samples"],
        (dict(zip(field.points, block, strict=True)) for block in blocks),
        units,
        targets=targets,
        leave_one_out=np.median(shares) if shares.size else None,
    )


if __name__ == "__main__":
    run(main)
