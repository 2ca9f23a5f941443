import numpy as np
import pytest

from stochflow.deconvolution.methods import simulate
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.training import train


@pytest.fixture(scope="session")
def training():
    rng = np.random.default_rng(18)
    return [simulate.episode(f"lab {k}", rng) for k in range(30)]


@pytest.fixture(scope="session")
def pairs(training):
    return [each.pair for each in training]


@pytest.fixture(scope="session")
def trained(pairs):
    return train(pairs, Model())[0].overall
