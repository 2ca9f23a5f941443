"""Names and defaults that the methods and the config share. Planning imports this: no NumPy."""

from typing import Literal

Boundary = Literal["periodic", "kubc", "subc"]
LawName = Literal["logit-normal", "kummer-beta", "beta", "wishart"]
LAW_TITLES = {
    "logit-normal": "logit-normal",
    "kummer-beta": "Kummer-beta",
    "beta": "matrix beta",
    "wishart": "Wishart",
}

TOLERANCE = 1e-7
MOST_ITERATIONS = 20_000
SPREAD_TOLERANCE = 0.15  # of a law's standard deviations from the specimens'
MOST_SIZE = 9  # entries are named by two digits
MEAN_TOLERANCE = 0.1  # of its means, in standard deviations
