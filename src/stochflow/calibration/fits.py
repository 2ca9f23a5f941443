"""From specimens and settings to the likelihoods that are fitted: one, or one per specimen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stochflow.calibration.methods.likelihood import Likelihood, default_noise
from stochflow.calibration.methods.series import Series
from stochflow.calibration.settings import MOST_UNKNOWNS, Fitting
from stochflow.calibration.specimens import Specimen
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent
from stochflow.runtime.columns import Columns, floats, stacked

FITTED, HELD_OUT, MISSING = "fitted", "held out", "missing"
ROW_KINDS = {
    "specimen": str,
    "output": str,
    "row": int,
    "role": str,
    **floats("position", "observed"),
}


@dataclass(frozen=True)
class Fit:
    specimens: Sequence[Specimen]
    arguments: list[dict[str, str]]
    """For each specimen, the unknown that fills each of the model's uncertain parameters."""
    priors: dict[str, Any]
    likelihood: Likelihood
    rows: Columns
    """What each of a run's outputs stands for."""


def _lengths(specimens: Sequence[Specimen]) -> list[float]:
    """From well below the usual gap between positions to well beyond their span."""
    gaps = np.concatenate([np.diff(np.sort(each.positions)) for each in specimens])
    span = max(np.ptp(each.positions) for each in specimens) or 1
    return [float(np.median(gaps)) / 10 if len(gaps) else 0.1, 10 * float(span)]


def _noise_prior(settings: Fitting, specimens: Sequence[Specimen], column: str) -> Any:
    own = [
        each.readings[each.label if settings.columns_are_specimens else column]
        for each in specimens
    ]
    prior = default_noise(np.concatenate(own), settings.noise_model.get(column) == "multiplicative")
    low, high = prior["uniform"]
    if settings.correlation.get(column) == "random-walk":  # its noise is per √position
        shortest, longest = _lengths(specimens)
        low, high = low / longest**0.5, high / shortest**0.5
    match given := settings.noise.get(column):
        case {"uniform": [0, top]}:  # without a floor, exact data would have no posterior
            return {"uniform": [min(low, 1e-8 * top), top]}
        case {"halfnormal": [scale]}:
            return {"truncnormal": [0, scale, min(low, 1e-8 * scale), 1e300]}
    return given or {"uniform": [low, high]}


def _roles(readings: Array, order: Array, holdout: float) -> Array:
    known = order[~np.isnan(readings[order])]
    roles = np.where(np.isnan(readings), MISSING, FITTED).astype("U8")
    roles[known[max(len(known) - round(holdout * len(known)), 1) :]] = HELD_OUT
    return roles


class _Builder:
    def __init__(self, settings: Fitting, specimens: Sequence[Specimen]) -> None:
        self.settings, self.specimens = settings, specimens
        self.priors: dict[str, Any] = {}
        self.noises: dict[str, Any] = {}
        self.lengths = _lengths(specimens)
        self.meanings: dict[str, tuple[str, ...]] = {}

    def is_separate(self, key: str) -> bool:
        return bool({key, "all"} & {*(self.settings.separate or [])})

    def unknown(self, key: str, prior: Any, specimen: Specimen, column: str = "") -> str:
        """Declares it, under a name that tells it from those of other columns and specimens."""
        parts = key, column, specimen.label * self.is_separate(key)
        name = "_".join(filter(None, parts))
        if self.meanings.setdefault(name, parts) != parts:
            raise InputError(f"two unknowns would be called `{name}`; rename the parameter")
        if self.priors.setdefault(name, prior) != prior:
            raise InputError(f"the specimens share `{key}`; give one, or list it under `separate`")
        return name

    def noise_prior(self, specimen: Specimen, column: str) -> Any:
        is_wide = self.settings.columns_are_specimens
        if is_wide and self.is_separate("noise"):
            return _noise_prior(self.settings, [specimen], column)
        key = repr(self.settings.noise.get(column)) if is_wide else column
        if key not in self.noises:
            self.noises[key] = _noise_prior(self.settings, self.specimens, column)
        return self.noises[key]

    def nuisances(self, specimen: Specimen, column: str) -> dict[str, str]:
        """The names of a series' bias, correlation length and noise."""
        settings, names = self.settings, {}
        tag = column if len(specimen.readings) > 1 else ""
        if column in settings.bias:
            names["bias"] = self.unknown("bias", settings.bias[column], specimen, tag)
        if settings.correlation.get(column) == "exponential":
            length = settings.correlation_length.get(column) or {"loguniform": self.lengths}
            names["length"] = self.unknown("correlation_length", length, specimen, tag)
        noise = self.noise_prior(specimen, column)
        return names | {"noise": self.unknown("noise", noise, specimen, tag)}

    def series(self, specimen: Specimen, column: str, start: int) -> tuple[Series, Columns]:
        settings, order = self.settings, np.argsort(specimen.positions, kind="stable")
        readings = specimen.readings[column]
        roles = _roles(readings, order, settings.holdout)
        fitted, positions = np.where(roles == FITTED, readings, np.nan), specimen.positions
        series = Series(
            start + order,
            fitted[order],
            positions[order],
            multiplicative=settings.noise_model.get(column) == "multiplicative",
            correlation=settings.correlation.get(column, "independent"),
            **self.nuisances(specimen, column),
        )
        output = "" if settings.columns_are_specimens else column
        own = specimen.label, output, specimen.rows, roles, positions, readings
        return series, dict(zip(ROW_KINDS, own, strict=True))

    def fit(self) -> Fit:
        laws = {key: law for key, law in self.settings.parameters.items() if isinstance(law, dict)}
        arguments = [
            {key: self.unknown(key, law, each) for key, law in laws.items()}
            for each in self.specimens
        ]
        pairs, start = [], 0
        for specimen in self.specimens:
            for column in specimen.readings:
                pairs.append(self.series(specimen, column, start))
                start += len(specimen.rows)
        prior, rows = Independent.of(self.priors), stacked([each for _, each in pairs], ROW_KINDS)
        if len(prior.names) > MOST_UNKNOWNS:
            raise InputError(
                f"there are {len(prior.names):,} unknowns, and one fit takes {MOST_UNKNOWNS}; fix "
                "some, or fit each specimen alone with `separate: all`"
            )
        likelihood = Likelihood(prior, [series for series, _ in pairs])
        return Fit(self.specimens, arguments, self.priors, likelihood, rows)


def plan_fits(settings: Fitting, specimens: Sequence[Specimen]) -> list[Fit]:
    if "all" not in (settings.separate or []):
        return [_Builder(settings, specimens).fit()]
    for specimen in specimens:
        for column, readings in specimen.readings.items():
            if np.isnan(readings).all():
                raise InputError(
                    f"specimen '{specimen.label}' has no reading of '{column}'; remove its rows"
                )
    return [_Builder(settings, [each]).fit() for each in specimens]
