"""Populations for users with no breath data. Their coverage has not been validated.

The diffusivities are the thesis' (data sets 3 and 2). Its gains, 0.56 and 1.33, come from a few
chosen subjects, with a spread that its method cannot determine; the first makes real records
impossible. So each gain here lies halfway, in logarithms, between the thesis' and the 1 of a
device on the breath's scale, and is given a wide spread. The rest is assumed.
"""

from dataclasses import replace

import numpy as np

from stochflow.deconvolution.methods.bouts import USUAL_POWERS
from stochflow.deconvolution.methods.choices import GAIN_SPREAD, PresetName
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.noise import Noise
from stochflow.deconvolution.methods.population import Population
from stochflow.numerics.student import Student

SENSORS = {
    "scram": (0.3462, 0.5618**0.5, Noise(floor=0.003, relative=0.3, memory=1.5, spread=0.6)),
    "wristas": (0.8515, 1.3286**0.5, Noise(floor=0.002, relative=0.2, memory=4, spread=0.6)),
}
DIFFUSIVITY_SPREAD = 0.5
# A peak of 0.07 g/dL, reached in 1.5 h and halved 2.25 h later.
BOUTS = Student(
    np.r_[0, np.log([0.07, 1.5, 2.25]), USUAL_POWERS],
    np.diag([1, 0.55, 0.6, 0.45, *[0.25] * 4]),
    30,
)
ROUGHNESS, WIDTH, LETHAL = 0.2, 3.0, 0.4


def preset(name: PresetName, gain: float | None = None, spread: float = GAIN_SPREAD) -> Population:
    """A stated `gain` is in the readings' units per g/dL of breath."""
    diffusivity, own, noise = SENSORS[name]
    law = Student(np.log([diffusivity, gain or own]), np.diag([DIFFUSIVITY_SPREAD, spread]), 30)
    noise = replace(noise, floor=noise.floor * (gain or own) / own)
    return Population(
        Model(), 1 / 12, law, noise, 0.0, BOUTS, ROUGHNESS, WIDTH, knows_onset=False, ceiling=LETHAL
    )
