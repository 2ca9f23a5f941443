"""From values on a grid to an approximant, its error, and an account of the candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.numerics.rational import Box, Surrogate
from stochflow.surrogate.methods import spectrum
from stochflow.surrogate.methods.band import line_band
from stochflow.surrogate.methods.choice import Choice, choose
from stochflow.surrogate.methods.families import Options, propose
from stochflow.surrogate.methods.gaps import filled
from stochflow.surrogate.methods.grid import Cdfs, Grid, as_chebyshev, masses
from stochflow.surrogate.methods.measures import Probe, quotient
from stochflow.surrogate.methods.pade import Candidates, Orders, Pade

MEAN_AND_PEAK: Array = np.array([1.0, 4.0])  # of an error that is spread over the domain
EXACT_MARGINS: Array = np.array([4.0, 250.0])  # rounding grows where the denominator is small


@dataclass(frozen=True)
class Fit:
    """offset + P/Q, as Legendre series, kept within the limits."""

    offset: float
    numerator: Array
    denominator: Array
    limits: Array
    candidates: dict[str, Array]
    """Columns, with a row for each."""
    roughness: float
    mean_error: float
    largest_error: float
    """Estimates, in the unit of the values."""

    @property
    def chosen(self) -> dict[str, float]:
        row = self.candidates["chosen"].argmax()
        return {name: column[row].item() for name, column in self.candidates.items()}


def fit(values: Array, options: Options | None = None, cdfs: Cdfs = None) -> Fit:
    """`values` has an axis per variable, along its Gauss-Lobatto nodes. NaN marks a failed run.

    The variables' distributions weigh the mean error, and have no part in the approximant.
    """
    options = options or Options()
    grid = Grid(values.shape, options.norms == "exact")
    values, doubts = filled(grid, values)
    spread, size = float(np.ptp(values)), float(np.abs(values).max())
    offset = 0.0 if options.choice == "paper" and spread else float(values.min() + spread / 2)
    scale = spread or size or 1.0
    unit, rounding = (values - offset) / scale, spectrum.ROUNDING * max(size / scale, 1)
    rough = spectrum.rough_axes(grid, unit, rounding)
    pade, candidates = propose(grid, unit, rough, options)
    choice = choose(pade, candidates, rough, options)
    numerator, denominator = (each[0] for each in pade.series(candidates, np.array([choice.row])))
    floor = rounding * np.array([2, 4 * sum(grid.shape)])
    mean, largest = _errors(pade, candidates, choice, rough, cdfs) + floor
    norm = np.sqrt(np.sum(grid.weights * (values / scale) ** 2)) or 1.0
    return Fit(
        offset,
        scale * numerator,
        denominator,
        offset + scale * choice.limits,
        _table(candidates, choice, norm),
        spectrum.roughness(unit),
        float(scale * mean + np.sum(masses(grid.axes, cdfs) * doubts)),
        float(scale * largest + 2 * doubts.max()),
    )


def _errors(
    pade: Pade, candidates: Candidates, choice: Choice, rough: list[bool], cdfs: Cdfs
) -> Array:
    """The mean and the largest. Along smooth variables they follow from the series' tail, and
    along rough ones from the band, since the data cannot tell where in a gap a jump lies."""
    grid, row = pade.grid, choice.row
    spread = float(choice.measures.misfit[row])
    if choice.measures.is_exact[row]:
        return spread * EXACT_MARGINS
    sizes = spectrum.sizes_by_degree(grid, pade.values)
    unseen = [spectrum.beyond(each) for each, own in zip(sizes, rough, strict=True) if not own]
    if not any(rough) and pade.is_collocation(candidates.orders[row]):
        return float(sum(unseen)) * MEAN_AND_PEAK
    probe = Probe.of(pade, grid.refined(8 * pade.values.size, rough), line_band, cdfs)
    fitted = quotient(probe.bases, *pade.series(candidates, np.array([row]))).clip(*choice.limits)
    return np.asarray(probe.error(fitted) + (spread + sum(unseen)) * MEAN_AND_PEAK)


def _table(candidates: Candidates, choice: Choice, norm: float) -> dict[str, Array]:
    measures, place = choice.measures, np.zeros(len(candidates.orders), dtype=int)
    place[choice.front] = np.arange(len(choice.front)) + 1
    return dict(zip(Orders._fields, candidates.orders.T, strict=True)) | {
        "damping": candidates.dampings,
        "e_L2": measures.residual / norm,
        "e_SI": measures.indicator,
        "misfit": measures.misfit,
        "excursion": measures.excursion,
        "pole": measures.poles,
        "front": place,
        "chosen": np.arange(len(place)) == choice.row,
    }


def as_surrogate(
    fits: Sequence[Fit],
    variables: Sequence[str],
    outputs: Sequence[str],
    box: Box,
    constants: Mapping[str, float] | None = None,
) -> Surrogate:
    return Surrogate(
        list(variables),
        list(outputs),
        box,
        np.array([each.offset for each in fits]),
        _stacked([each.numerator for each in fits]),
        _stacked([each.denominator for each in fits]),
        np.transpose([each.limits for each in fits]),
        dict(constants or {}),
    )


def _stacked(series: list[Array]) -> Array:
    """As Chebyshev series along a last axis, without the degrees that none of them has."""
    trimmed = [each[*map(slice, np.argwhere(each).max(axis=0, initial=0) + 1)] for each in series]
    stack = np.zeros((*np.max([each.shape for each in trimmed], axis=0), len(series)))
    for k, each in enumerate(trimmed):
        stack[..., k][tuple(map(slice, each.shape))] = as_chebyshev(each)
    return stack
