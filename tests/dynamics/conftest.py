"""One-piece models, written without the library's elements, modes or coupling."""

import numpy as np
import pytest
import pyuff

from stochflow.config import validate_config
from stochflow.dynamics.model import Model

E, DENSITY, RADIUS = 2e11, 7850, 0.025
AREA, INERTIA = np.pi * RADIUS**2, np.pi * RADIUS**4 / 4


def _beam(nodes):
    """Stiffness and mass by Gauss quadrature of the cubics through each element's end values."""
    stiffness, mass = np.zeros((2, 2 * len(nodes), 2 * len(nodes)))
    points, weights = np.polynomial.legendre.leggauss(4)
    for k, h in enumerate(np.diff(nodes)):
        cubics = np.linalg.inv(
            [[1, 0, 0, 0], [0, 1, 0, 0], [1, h, h**2, h**3], [0, 1, 2 * h, 3 * h**2]]
        )
        x, own = h * (points + 1) / 2, slice(2 * k, 2 * k + 4)
        shapes, bends = (
            np.polynomial.polynomial.polyval(x, np.polynomial.polynomial.polyder(cubics, n))
            for n in (0, 2)
        )
        stiffness[own, own] += E * INERTIA * (bends * weights * h / 2) @ bends.T
        mass[own, own] += DENSITY * AREA * (shapes * weights * h / 2) @ shapes.T
    return stiffness, mass


@pytest.fixture(scope="session")
def beam():
    return _beam


@pytest.fixture(scope="session")
def steel():
    return {"E": E, "density": DENSITY, "radius": RADIUS}


@pytest.fixture(scope="session")
def inverse():
    def receptance(stiffness, mass, hertz, viscous=0):
        omega = 2 * np.pi * np.reshape(hertz, (-1, 1, 1))
        return np.linalg.inv(stiffness - omega**2 * mass + 1j * omega * viscous)

    return receptance


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    """From a study's keys to its model, through the config and the stored tables."""
    monkeypatch.chdir(tmp_path)

    def prepare(substructures, **keys):
        first = {"part": next(iter(substructures)), "dof": 1}
        study = {
            "loads": first,
            "outputs": first,
            "frequencies": {"start": 1, "stop": 300, "step": 1},
        }
        study |= {"kind": "dynamics", "substructures": substructures, **keys}
        Model.prepare(validate_config({"studies": {"s": study}}).studies["s"]).write(tmp_path / "m")
        return Model.read(tmp_path / "m")

    return prepare


@pytest.fixture
def uff(tmp_path):
    def write(name, hertz, matrices, dofs, quantity=8, **keys):
        """One triangle. Each dof is a node and a direction."""
        sets = [
            {
                "type": 58,
                "binary": 0,
                "func_type": 4,
                "abscissa_spacing": 1,
                "abscissa_spec_data_type": 18,
            }
            | {"ordinate_spec_data_type": quantity, "orddenom_spec_data_type": 13}
            | dict(
                zip(
                    ["rsp_node", "rsp_dir", "ref_node", "ref_dir"],
                    [*dofs[i], *dofs[j]],
                    strict=True,
                )
            )
            | {
                "x": np.array(hertz, float),
                "data": matrices[:, i, j].copy(),
                "rsp_ent_name": "NONE",
                "ref_ent_name": "NONE",
                **keys,
            }
            for i, j in zip(*np.tril_indices(len(dofs)), strict=True)
        ]
        pyuff.UFF(str(tmp_path / name)).write_sets(sets, mode="overwrite")
        return name

    return write
