"""What `stochflow check` says of a calibration study."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from stochflow.calibration.running import Calibration
from stochflow.calibration.settings import CalibrationStudy
from stochflow.errors import listed
from stochflow.numerics.arrays import Array
from stochflow.runtime import describing
from stochflow.runtime.describing import law, span
from stochflow.runtime.step import Step
from stochflow.runtime.words import counted

PRIOR_DRAWS = 256


def describe(study: CalibrationStudy, step: Step) -> Iterator[str]:
    calibration = Calibration(step)
    table, fits = calibration.table, calibration.fits
    uses = describing.argument_columns(table, calibration.data, study.rename)
    keys = {"specimens' names": study.specimen, "positions": study.along}
    uses = {table.name(column): use for use, column in keys.items() if column} | uses
    yield from describing.describe_table(
        table, uses | dict.fromkeys(map(table.name, study.observed), "observed")
    )
    observed = np.concatenate([fit.rows["observed"] for fit in fits])
    roles = Counter(role for fit in fits for role in fit.rows["role"].tolist())
    yield f"  readings: {span(observed[~np.isnan(observed)])}; " + ", ".join(
        f"{n:,} {key}" for key, n in roles.items()
    )
    if study.is_correlated:
        yield f"  the noise is correlated along: {calibration.along}"
    if study.test:
        yield f"{study.test}: {counted(len(calibration.fresh_cases().table), 'fresh case')}"
    if len(labels := [each.label for fit in fits for each in fit.specimens]) > 1:
        yield f"  {counted(len(labels), 'specimen')}: {listed(labels)}"
    yield from describing.describe_model(calibration.runner(), study.parameters)
    unknowns = fits[0].likelihood.prior.names
    priors = {name: each for fit in fits for name, each in fit.priors.items()}
    others = [
        f"{name} = {law(each)}" for name, each in priors.items() if name not in study.parameters
    ]
    yield f"also: {listed(others, 4)}"
    size = f"{counted(len(fits), 'fit')} of {counted(len(unknowns), 'unknown')}"
    yield f"{size}; method: {study.method}; draws: {study.draws:,}"

    columns: dict[str, Array] = {}
    for prior in (fit.likelihood.prior for fit in fits):
        columns |= dict(zip(prior.names, prior.sample(PRIOR_DRAWS, step.rng()).T, strict=True))
    for fit in fits:
        for name in (each.noise for each in fit.likelihood.series if each.noise not in columns):
            columns[name] = np.full(PRIOR_DRAWS, fit.likelihood.prior.constants[name])
    describing.hand_on(step, list(columns), np.transpose([*columns.values()]), study.draws)
