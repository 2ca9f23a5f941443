"""The box that a surrogate covers, from its variables' distributions."""

from collections.abc import Mapping

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.distributions import Marginal
from stochflow.numerics.rational import Box

TAIL = 1e-9  # left out at an unbounded end: six standard deviations of a normal distribution
UNBOUNDED = 1e300


def covering_box(marginals: Mapping[str, Marginal]) -> Box:
    ends, logarithmic = [], [each.family.startswith("log") for each in marginals.values()]
    for (name, each), is_log in zip(marginals.items(), logarithmic, strict=True):
        support = np.array(each.support, dtype=float)
        is_open = (np.abs(support) >= UNBOUNDED) | (is_log & (support == 0))
        low, high = np.where(is_open, each.quantile(np.array([TAIL, 1 - TAIL])), support)
        if not high - low > 1e-11 * max(abs(low), abs(high)):
            raise InputError(
                f"the range of `{name}`, {low:.17g} to {high:.17g}, leaves no digits for nodes; "
                "make it a constant, or measure it from a nearer origin"
            )
        ends.append((low, high))
    lower, upper = np.transpose(ends)
    return Box(lower, upper, np.array(logarithmic))
