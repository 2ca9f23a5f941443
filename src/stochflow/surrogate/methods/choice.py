"""Choosing among the candidates."""

from dataclasses import dataclass, replace

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.surrogate.methods.families import Options
from stochflow.surrogate.methods.limits import NO_LIMITS, plausible_range
from stochflow.surrogate.methods.measures import Measures, Probe, measure, pareto_front, quotient
from stochflow.surrogate.methods.pade import Candidates, Pade
from stochflow.surrogate.methods.poles import is_positive

POLYNOMIAL_FAVOUR = 1.5
CLOSE_FIT = 0.15  # the band is itself approximate, so a far closer fit excuses some excursion
CLOSEST = 1e-7  # symmetry can empty half the equations, and so make a fit closer than it deserves
PROBES = {1: (12, 48), 2: (9, 64)}  # points per node, for all candidates and for the front
OTHER_PROBES = 8, 64
PAPERS_PROBES = 2000  # points at least


@dataclass(frozen=True)
class Choice:
    row: int
    front: Array
    """Rows, from the most accurate to the smoothest."""
    measures: Measures
    limits: Array


def choose(pade: Pade, candidates: Candidates, rough: list[bool], options: Options) -> Choice:
    points, closer = (pade.values.size * each for each in PROBES.get(sum(rough), OTHER_PROBES))
    if options.is_automatic and any(rough):
        limits = plausible_range(pade.grid, pade.values, rough) if options.limit else NO_LIMITS
        first, second = (Probe.of(pade, pade.grid.refined(n, rough)) for n in (points, closer))
        measures = _examined(
            pade, candidates, measure(pade, candidates, first, limits), second, limits
        )
        return _balanced(candidates, measures, limits, options.smoother)
    probe = Probe.of(
        pade, pade.grid.refined(max(points, PAPERS_PROBES), odd=options.choice == "paper")
    )
    measures = measure(pade, candidates, probe, NO_LIMITS)
    for row in np.flatnonzero(measures.poles != 1).tolist():
        measures.poles[row] = _has_pole(pade, candidates, row)
    if options.choice == "paper":
        front = pareto_front(measures.residual, measures.indicator, measures.poles >= 0)
    elif not (front := np.flatnonzero(measures.poles == 0)[:1]).size:  # the least damped
        raise InputError(
            "these `orders` give a pole in the domain; choose others, or accept it with "
            "`choice: paper`"
        )
    return Choice(_further(front, options.smoother), front, measures, NO_LIMITS)


def _has_pole(pade: Pade, candidates: Candidates, row: int) -> bool:
    return not is_positive(pade.series(candidates, np.array([row]))[1][0])


def _further(front: Array, place: int) -> int:
    return int(front[min(place, len(front) - 1)])


def _front(measures: Measures) -> Array:
    return pareto_front(measures.misfit, measures.excursion, measures.poles != 1)


def _examined(
    pade: Pade, candidates: Candidates, measures: Measures, closer: Probe, limits: Array
) -> Measures:
    """Each candidate that reaches the front is probed more closely and then proved to have no
    pole. Either may take it off again."""
    excursion = np.where(measures.is_exact, 0, measures.excursion)
    measures = replace(measures, poles=measures.poles.copy(), excursion=excursion)
    is_probed = measures.is_exact.copy()
    while np.isnan(measures.poles[front := _front(measures)]).any():
        if (fresh := front[~is_probed[front]]).size:
            for row in fresh[:, None]:
                values = quotient(closer.bases, *pade.series(candidates, row))
                excursion[row], is_probed[row] = closer.excursion(values, limits), True
        else:
            for row in front[np.isnan(measures.poles[front])]:
                measures.poles[row] = _has_pole(pade, candidates, row)
    return measures


def _balanced(candidates: Candidates, measures: Measures, limits: Array, smoother: int) -> Choice:
    """The member with the least sum of misfit and excursion."""
    front = _front(measures)
    favour = np.where(candidates.orders[front, 2] == 0, POLYNOMIAL_FAVOUR, 1)
    misfit, excursion = measures.misfit[front], measures.excursion[front]
    best = int(np.argmin((misfit + excursion) * (misfit + CLOSEST) ** CLOSE_FIT / favour))
    row = _further(front, best + smoother)
    return Choice(row, front, measures, NO_LIMITS if measures.is_exact[row] else limits)
