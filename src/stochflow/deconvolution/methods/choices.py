"""Names and defaults that the methods and the config share. Planning imports this: no NumPy."""

from typing import Literal

ModelName = Literal["diffusion", "one-parameter", "advection-dispersion"]
PresetName = Literal["scram", "wristas"]
Family = Literal["bivariate-normal", "normal", "uniform", "exponential"]

LEVEL, DRAWS = 0.75, 1000
ELEMENTS, CELLS = 16, 8
FEWEST_EPISODES = 3
GAIN_SPREAD = 0.6  # of a preset's gain, in its logarithm
