"""Bend a cantilever of each sampled material or, where there is no law, of each specimen's."""

from pathlib import Path

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.methods.cantilever import Cantilever
from stochflow.homogenization.methods.elasticity import DIMENSION, in_plane
from stochflow.homogenization.results import read_specimens
from stochflow.homogenization.settings import Beam
from stochflow.numerics.symmetric import is_positive_definite, unpack
from stochflow.runtime import parallel
from stochflow.runtime.blocks import Blocks
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import MatrixRows, write_table


def main(step: Step) -> None:
    beam = Beam(**step.settings["cantilever"] or {})
    matrices = read_specimens(step.inputs["specimens"]).matrices
    matrices = matrices[is_positive_definite(matrices, 1e-6)]
    drawn = MatrixRows(step.inputs["samples"]) if "samples" in step.inputs else None
    if matrices.shape[-1] not in DIMENSION:
        raise InputError("a cantilever needs a 3 × 3 or 6 × 6 stiffness; remove `cantilever`")
    cantilever = Cantilever.build(beam.length, beam.height, beam.load)
    blocks = Blocks(
        min(len(drawn), beam.draws) if drawn else len(matrices), width=cantilever.load.size * 4
    )

    def write(part: Path, block: int) -> None:
        start, stop = block * blocks.size, block * blocks.size + blocks.rows(block)
        own = unpack(drawn.between(start, stop)) if drawn else matrices[start:stop]
        deflections, energies = cantilever.bend(in_plane(own, step.settings["plane"]))
        columns = {"trace": np.trace(own, axis1=1, axis2=2), "energy": energies}
        names = [*(f"deflection@{x:.4g}" for x in cantilever.stations[:-1]), "tip"]
        columns |= dict(zip(names, deflections.T.copy(), strict=True))
        write_table(
            part, columns, stations=cantilever.stations, mesh=cantilever.edges, **dict(beam)
        )

    parallel.write_parts(step, step.outputs["cantilever"], write, max(blocks.count, 1))


if __name__ == "__main__":
    run(main)
