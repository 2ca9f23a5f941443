"""The law that a config's `moments` or `parameters` describe."""

import numpy as np

from stochflow.errors import InputError
from stochflow.homogenization.given_settings import Moments, Parameters
from stochflow.homogenization.methods import given
from stochflow.homogenization.methods.beta import Beta
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.kummer_beta import KummerBeta
from stochflow.homogenization.methods.laws import Bounded, Law
from stochflow.numerics.symmetric import is_positive_definite, pack, symmetrize
from stochflow.numerics.wishart import Wishart


def given_law(
    description: Moments | Parameters, bounds: Bounds | None, rng: np.random.Generator
) -> Law:
    if isinstance(description, Parameters):
        return _from_parameters(description, bounds, rng)
    moments, mean = description, np.array(description.mean, dtype=float)
    if moments.family == "wishart" or bounds is None:
        return _wishart(moments)
    sides = np.array([moments.lower_log_det, moments.upper_log_det])
    if moments.family == "beta":
        return given.beta_from_moments(sides, bounds)
    if moments.family == "kummer-beta":
        return given.kummer_beta_from_moments(symmetrize(mean), sides, bounds, rng)
    covariance = (
        np.diag(pack(np.array(moments.std)) ** 2) if moments.std else np.array(moments.covariance)
    )
    if len(covariance) != (count := len(pack(mean))) or not is_positive_definite(
        covariance, -1e-10
    ):
        raise InputError(
            f"this `mean` needs a `std` of its size, or a positive semi-definite {count} × {count} "
            "`covariance`; correct it"
        )
    return given.logit_normal_from_moments(symmetrize(mean), symmetrize(covariance), bounds, rng)


def _wishart(moments: Moments) -> Wishart:
    if not is_positive_definite(mean := symmetrize(np.array(moments.mean))):
        raise InputError("the `mean` is not positive definite; correct it")
    if moments.log_det is not None:
        return given.wishart_from_moments(mean, moments.log_det)
    law = Wishart.from_dispersion(mean, moments.dispersion or 0)
    if 2 * law.shape <= len(mean) - 1:
        most = np.sqrt((len(mean) + 1) / (len(mean) - 1))
        raise InputError(
            f"no Wishart law of this size has a `dispersion` of {most:.3g} or more; lower it"
        )
    return law


def _from_parameters(
    parameters: Parameters, bounds: Bounds | None, rng: np.random.Generator
) -> Law:
    tilt = symmetrize(np.array(parameters.tilt or [[0.0]]))
    size = len(bounds.upper if bounds else tilt)
    a, *others = shapes = [shape for shape in (parameters.a, parameters.b) if shape is not None]
    if min(shapes) <= (size - 1) / 2:
        raise InputError(
            f"`a` and `b` must exceed {(size - 1) / 2:g} for {size} × {size} matrices; raise them"
        )
    if bounds and others:
        if parameters.tilt:
            return Bounded(KummerBeta.from_parameters(a, others[0], tilt, rng), bounds)
        return Bounded(Beta(a, others[0], size), bounds)
    if not is_positive_definite(tilt):
        raise InputError("a Wishart law needs a positive-definite `tilt`; correct it, or add `b`")
    return Wishart(a, symmetrize(a * np.linalg.inv(tilt)))
