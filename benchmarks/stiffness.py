"""Homogenization: solves and draws against their peers, on one thread, and how a solve scales."""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import muSpectre
import numpy as np
from scipy import stats

from benchmarks.measure import Result, fastest, race, run_study
from stochflow.homogenization.methods.apparent import apparent_stiffness
from stochflow.homogenization.methods.elasticity import VOIGT, in_plane, isotropic
from stochflow.homogenization.methods.inclusions import random_inclusions
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.numerics.symmetric import pack, unpack
from stochflow.numerics.wishart import Wishart

MATERIALS = [(1.0, 0.3), (10.0, 0.3)]
PHASES = np.array([isotropic(*material) for material in MATERIALS])
ACCURACY = 1e-5


def specimen(side, dimension):
    return random_inclusions((side,) * dimension, 0.3, 8, np.random.default_rng(side))


def ours(image, **options):
    phases = PHASES if image.ndim == 3 else in_plane(PHASES, "strain")
    return apparent_stiffness(image, phases, **options).stiffness


def muspectre(image, tolerance, cases=None):
    """Its spectral discretization, the faster of its two, with one linear solve per load case."""
    dimension, pairs = image.ndim, VOIGT[image.ndim]
    cell = muSpectre.Cell(image.shape, [1.0] * dimension, muSpectre.Formulation.small_strain)
    family = getattr(muSpectre.material, f"MaterialLinearElastic1_{dimension}d")
    materials = [family.make(cell, str(k), *material) for k, material in enumerate(MATERIALS)]
    for pixel, phase in enumerate(image.ravel().tolist()):
        materials[phase].add_pixel(pixel)
    cell.initialise()
    silent = muSpectre.Verbosity.Silent
    solver, rows = muSpectre.solvers.KrylovSolverCG(cell, tolerance, 10_000, silent), []
    for i, j in pairs[:cases]:
        strain = np.zeros((dimension, dimension))
        strain[i, j] = strain[j, i] = 1 if i == j else 0.5
        result = muSpectre.solvers.newton_cg(cell, strain, solver, 1e3, 1e3, silent)
        stress = result.stress.reshape(-1, dimension, dimension).mean(axis=0)
        rows.append([stress[pair] for pair in pairs])
    return np.array(rows)
