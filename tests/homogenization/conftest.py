import numpy as np
import pytest

from stochflow.homogenization.methods.apparent import apparent_stiffness
from stochflow.homogenization.methods.classical import reuss_voigt
from stochflow.homogenization.methods.elasticity import in_plane, isotropic
from stochflow.homogenization.methods.inclusions import random_inclusions


@pytest.fixture(scope="session")
def alloy():
    """The phases of Das 2008, section 5.4."""
    return in_plane(np.array([isotropic(73e9, 0.33), isotropic(730e9, 0.15)]))


@pytest.fixture(scope="session")
def bounds(alloy):
    return reuss_voigt(np.array([[0.99, 0.01], [0.95, 0.05]]), alloy)


@pytest.fixture(scope="session")
def specimens(alloy):
    rng = np.random.default_rng(5)
    images = [random_inclusions((32, 32), rng.uniform(0.028, 0.032), 0, rng) for _ in range(100)]
    return np.array([apparent_stiffness(image, alloy).stiffness for image in images])
