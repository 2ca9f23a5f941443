"""The natural frequencies of joined parts, without damping."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from stochflow.dynamics.methods.coupling import Point
from stochflow.dynamics.methods.modal import MASSLESS
from stochflow.dynamics.methods.parts import Sample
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
    if not links:
        return np.sort(np.sqrt(stiffness[mass > 0] / mass[mass > 0]))
    starts = np.cumsum([0, *(each.mass.shape[1] for each in samples)])
    gaps = np.zeros((len(links), len(mass)))
    for row, link in zip(gaps, links, strict=True):
        for (part, point), sign in zip(link, (1, -1), strict=True):
            shapes = samples[part].shapes
            row[starts[part] : starts[part + 1]] += sign * shapes[draw % len(shapes), point]
    norms = stiffness + shift**2 * mass
    gaps /= np.sqrt(norms)
    gaps /= np.linalg.norm(gaps, axis=1, keepdims=True) + 1e-300
    allowed = linalg.null_space(gaps, REDUNDANT)
    if not allowed.size:
        return np.zeros(0)
    rigid = np.count_nonzero(stiffness == 0)
    rigid -= np.linalg.matrix_rank(gaps[:, stiffness == 0], 1e-8) if rigid else 0
    shares = np.linalg.eigvalsh((allowed.T * (shift**2 * mass / norms)) @ allowed)[::-1]
    squares = shift**2 * (1 / shares[shares > MASSLESS * shares[0].clip(0)] - 1).clip(0)
    squares[:rigid] = 0
    return np.asarray(np.sqrt(squares))


def summits(curve: Array) -> Array:
    """The places of its local maxima, highest first. An end counts only if there is no other."""
    inner = 1 + np.flatnonzero((curve[1:-1] > curve[:-2]) & (curve[1:-1] >= curve[2:]))
    return inner[np.argsort(-curve[inner], kind="stable")] if len(inner) else curve.argmax(keepdims=True)


def peaks(magnitudes: Array) -> Array:
    """The resonances that stand out from noise, in curves of shape (outputs, frequencies)."""
    from scipy.signal import find_peaks  # slow to import

    scaled = magnitudes / (magnitudes.max(axis=1, keepdims=True) + 1e-300)
    return np.asarray(find_peaks(np.log(scaled.sum(axis=0) + 1e-300), prominence=0.2)[0])
