"""The natural frequencies of joined parts, without damping."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from stochflow.dynamics.methods.coupling import Point
from stochflow.dynamics.methods.modal import MASSLESS
from stochflow.dynamics.methods.receptance import Sample
from stochflow.numerics.arrays import Array

REDUNDANT = 1e-10


def natural_frequencies(
    samples: Sequence[Sample], links: Sequence[tuple[Point, Point]], shift: float, draw: int = 0
) -> Array:
    """Circular and ascending, with a zero per rigid-body mode, and most exact near `shift`."""
    stiffness, mass = (
        np.concatenate([vars(each)[name][draw % len(vars(each)[name])] for each in samples])
        for name in ("stiffness", "mass")
    )
    gaps = link_gaps([each.shapes[draw % len(each.shapes)] for each in samples], links)
    if (is_loose := (stiffness == 0) & (mass == 0)).any():  # these close gaps at no cost
        gaps = _unit_rows(gaps)
        gaps = linalg.null_space(gaps[:, is_loose].T).T @ gaps[:, ~is_loose]
        stiffness, mass = stiffness[~is_loose], mass[~is_loose]
    if not gaps.size:
        return np.sort(np.sqrt(stiffness[mass > 0] / mass[mass > 0]))
    norms = stiffness + shift**2 * mass
    gaps = _unit_rows(gaps / np.sqrt(norms))
    allowed = linalg.null_space(gaps, REDUNDANT)
    if not allowed.size:
        return np.zeros(0)
    rigid = np.count_nonzero(stiffness == 0)
    rigid -= np.linalg.matrix_rank(gaps[:, stiffness == 0], 1e-8) if rigid else 0
    shares = np.linalg.eigvalsh((allowed.T * (shift**2 * mass / norms)) @ allowed)[::-1]
    squares = shift**2 * (1 / shares[shares > MASSLESS * shares[0].clip(0)] - 1).clip(0)
    squares[:rigid] = 0
    return np.asarray(np.sqrt(squares))


def link_gaps(shapes: Sequence[Array], links: Sequence[tuple[Point, Point]]) -> Array:
    """How far each mode of each part opens each link."""
    starts = np.cumsum([0, *(each.shape[1] for each in shapes)])
    gaps = np.zeros((len(links), starts[-1]))
    for row, link in zip(gaps, links, strict=True):
        for (part, point), sign in zip(link, (1, -1), strict=True):
            row[starts[part] : starts[part + 1]] += sign * shapes[part][point]
    return gaps


def _unit_rows(matrix: Array) -> Array:
    return np.asarray(matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-300))


def summits(curve: Array) -> Array:
    """The places of its peaks, highest first. An end counts only if there is no other."""
    inner = 1 + np.flatnonzero((curve[1:-1] > curve[:-2]) & (curve[1:-1] >= curve[2:]))
    if not len(inner):
        return np.array([curve.argmax()])
    return inner[np.argsort(-curve[inner], kind="stable")]


def peaks(magnitudes: Array) -> Array:
    """The resonances that stand out from noise, in curves of shape (outputs, frequencies)."""
    from scipy import ndimage, signal  # slow to import

    scaled = magnitudes / (magnitudes.max(axis=1, keepdims=True) + 1e-300)
    curve = np.log(scaled.sum(axis=0) + 1e-300)
    jitter = ndimage.percentile_filter(abs(curve - ndimage.median_filter(curve, 3)), 75, 21)
    return np.asarray(signal.find_peaks(curve, prominence=0.2 + 15 * jitter)[0])
