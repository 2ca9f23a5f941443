"""Coupled dynamics: coupling against batched NumPy and SDynPy, large parts and memory."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from scipy import sparse

from benchmarks.measure import Result, fastest, race, run_study
from stochflow.dynamics.methods.coupling import Coupling
from stochflow.runtime.files import EXAMPLES

DRAWS, LINES, SIZE, CHUNK = 575, 300, 30, 23
FRAME = yaml.safe_load((EXAMPLES / "frame.yaml").read_text("utf-8"))["studies"]["frame"]


def receptances(rng: np.random.Generator) -> np.ndarray:
    """Of two damped parts, with shape (parts, draws, frequencies, dof, dof)."""
    shapes, natural = (
        rng.normal(size=(2, CHUNK, 1, SIZE, SIZE)),
        rng.uniform(5, 600, (2, CHUNK, 1, 1, SIZE)),
    )
    hertz = np.arange(1.0, LINES + 1)[:, None, None]
    return (shapes / (natural**2 * (1 + 0.01j) - hertz**2)) @ shapes.mT


def coupling(joined: int) -> Iterator[Result]:
    """The response at all 60 dof to one force. Both sides get the FRFs in their own layout."""
    parts, repeats = receptances(np.random.default_rng(0)), DRAWS // CHUNK
    joints = [[(0, k), (1, k)] for k in range(joined)]
    ours = Coupling(
        joints, [((0, joined), 1.0)], [(part, k) for part in (0, 1) for k in range(SIZE)]
    )
    own = list(np.ascontiguousarray(parts.transpose(0, 3, 4, 1, 2)))
    first, second, c = *parts, slice(joined)

    def batched() -> np.ndarray:
        forces = np.linalg.solve(first[..., c, c] + second[..., c, c], first[..., c, joined, None])
        moved = [first[..., joined, None] - first[..., c] @ forces, second[..., c] @ forces]
        return np.concatenate(moved, axis=-2)[..., 0]

    exact = batched()

    def error(found: np.ndarray) -> float:
        return abs(found - exact[: len(found)]).max() / abs(exact).max()

    def coupled() -> np.ndarray:
        return ours.response(own).transpose(1, 2, 0)

    yield race(
        f"Coupling at {joined} of 60 dof, over batched NumPy",
        2,
        coupled,
        {"NumPy": batched},
        error,
        1e-9,
    )
    seconds, (theirs, found) = (
        repeats * fastest(coupled)[0],
        fastest(sdynpy_coupling(parts[:, 0], joined)),
    )
    detail = f"{seconds:.3g} s for {DRAWS} draws; SDynPy {DRAWS * theirs:.3g} s, from one"
    yield Result(
        "  over SDynPy",
        DRAWS * theirs / seconds,
        100,
        detail=detail,
        accurate=error(found[None]) < 1e-8,
    )


def sdynpy_coupling(parts: np.ndarray, joined: int):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    import sdynpy

    dofs = sdynpy.coordinate_array(np.arange(1, 2 * SIZE + 1), 1)
    whole = np.zeros((2 * SIZE, 2 * SIZE, LINES), complex)
    whole[:SIZE, :SIZE], whole[SIZE:, SIZE:] = parts.transpose(0, 2, 3, 1)
    pairs = sdynpy.coordinate.outer_product(dofs, dofs)
    frfs = sdynpy.data_array(
        sdynpy.data.FunctionTypes.FREQUENCY_RESPONSE_FUNCTION,
        np.arange(1.0, LINES + 1),
        whole,
        pairs,
    )
    links = np.stack([dofs[:joined], dofs[SIZE : SIZE + joined]], axis=-1).view(type(dofs))
    return lambda: frfs.substructure_by_coordinate(links).ordinate[:, joined].T


def large_part(name: str, nodes: tuple[int, ...], per_node: int) -> Result:
    """A free lattice whose nodes are tied to all their neighbours, as in a finite-element mesh."""
    stiffness, mass = 0, 1
    for count in nodes:
        steps = sparse.diags_array([1.0, -1.0], offsets=[0, 1], shape=(count - 1, count))
        own_mass = (abs(steps).T @ abs(steps) + sparse.diags_array(abs(steps).sum(axis=0))) / 6
        stiffness = (
            sparse.kron(stiffness, own_mass) + sparse.kron(mass, steps.T @ steps)
            if sparse.issparse(mass)
            else steps.T @ steps
        )
        mass = sparse.kron(mass, own_mass) if sparse.issparse(mass) else own_mass
    within = np.eye(per_node) + 0.2 * np.ones((per_node, per_node))
    top, size = 1.2 / max(nodes), mass.shape[0] * per_node
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        sparse.save_npz(folder / "k.npz", sparse.csr_array(sparse.kron(stiffness, within)))
        sparse.save_npz(folder / "m.npz", sparse.csr_array(sparse.kron(mass, np.eye(per_node))))
        part = {"stiffness": "k.npz", "mass": "m.npz", "damping": 0.02, "dispersion": 0.1}
        keys = {"loads": {"part": "p", "dof": 1}, "outputs": {"part": "p", "dof": size}}
        keys["frequencies"] = {"start": top / 300, "stop": top, "step": top / 300}
        seconds, peaks = run_study(
            folder, 1, kind="dynamics", substructures={"p": part}, draws=200, **keys
        )
        lowest = pd.read_parquet(folder / "results/study/modes.parquet")["frequency"][per_node]
    angle = np.pi / (max(nodes) - 1)
    miss = abs(2 * np.pi * lowest / np.sqrt(6 * (1 - np.cos(angle)) / (2 + np.cos(angle))) - 1)
    detail = f"{seconds:.0f} s in all; first frequency off by {miss:.1g}"
    return Result(
        f"A {name} of {size:,} dof, MB",
        max(peaks.values()),
        at_most=2000,
        detail=detail,
        accurate=miss < 1e-6,
    )


def frame(draws: int) -> float:
    with tempfile.TemporaryDirectory() as path:
        return run_study(Path(path), 1, **FRAME | {"draws": draws})[1]["sample_response"]


def results() -> Iterator[Result]:
    yield large_part("plate", (92, 92), 6)
    yield large_part("solid", (26, 26, 25), 3)
    fewer, more = frame(3000), frame(20_000)
    yield Result(
        "Peak memory, 20,000 draws over 3,000", more / fewer, at_most=1.15, detail=f"{more:.0f} MB"
    )
