"""From a study's settings to the fit of one output."""

from collections.abc import Mapping
from typing import Any

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.surrogate.layout import Layout
from stochflow.surrogate.methods.families import Options
from stochflow.surrogate.methods.fit import Fit, fit
from stochflow.surrogate.settings import Fitting


def fit_output(name: str, values: Array, layout: Layout, settings: Mapping[str, Any]) -> Fit:
    options = Options(**{key: settings[key] for key in Fitting.model_fields})
    try:
        return fit(values.reshape(layout.grid.shape), options, layout.cdfs)
    except InputError as error:
        raise InputError(f"output '{name}': {error}") from None
