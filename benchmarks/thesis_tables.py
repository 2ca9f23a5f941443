"""Tables 7.1 and 7.2 of Sirlanci 2018: a population from the mean of simulated outputs.

The thesis averages 100 random draws. Here that is done too, and also with the exact mean, which
leaves only the error of the method.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import stats

from benchmarks.measure import Result
from stochflow.deconvolution.methods.calibration import Experiment, Pair
from stochflow.deconvolution.methods.kernels import Model, convolve
from stochflow.deconvolution.methods.pooled_fit import Scheme, fit_pooled
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.methods.training import train

STEP = 0.1
TIMES = STEP * np.arange(201)
INPUT = np.abs(np.cos(TIMES)) * (TIMES <= 2)
LAWS = {
    "uniform": stats.uniform(2, 2),
    "exponential": stats.expon(0, 3),
    "normal": stats.norm(4, 0.25),
}
TRUE = {"uniform": "a 2, b 4", "exponential": "rate 0.333", "normal": "mean 4, std 0.25"}
JOINT_MEAN, JOINT_COVARIANCE = [12, 10], [[9, 3], [3, 5]]


def fitted(q1, q2, schemes):
    model = Model("one-parameter" if schemes[0].held else "diffusion")
    fine = replace(schemes[0], elements=128)
    kernel = np.mean(q2[:, None] * fine.taps(q1, STEP, len(TIMES)), axis=0)
    pair = Pair("mean", Series(TIMES, INPUT), Series(TIMES, convolve(INPUT, kernel)))
    start = replace(train([pair], model)[0].overall, baseline=0)
    for scheme in schemes:
        values = fit_pooled([Experiment.of(pair, STEP)], start, scheme)
        cut = scheme.cut(values)
        mean = np.sum(cut.shares * cut.q1)
        yield (
            scheme,
            mean,
            ", ".join(f"{n} {v:.3g}" for n, v in zip(scheme.names, values, strict=True)),
        )


def results() -> Iterator[Result]:
    rng = np.random.default_rng(0)
    for family, law in LAWS.items():
        samples = {"100 draws": law.rvs(100, rng), "exact": law.ppf((np.arange(2000) + 0.5) / 2000)}
        for name, q1 in samples.items():
            schemes = [Scheme(family, size, size, held=True) for size in (4, 8, 16, 32, 64)]
            yield Result(
                f"{family}, {name} ({TRUE[family]}): mean of q",
                q1.mean(),
                detail=f"std {q1.std():.3g}",
            )
            for scheme, mean, values in fitted(q1, np.ones(len(q1)), schemes):
                yield Result(f"  fitted with n = m = {scheme.cells}", mean, detail=values)
    joint = stats.qmc.MultivariateNormalQMC(JOINT_MEAN, JOINT_COVARIANCE, rng=rng).random(2048)
    for name, q in {
        "100 draws": rng.multivariate_normal(JOINT_MEAN, JOINT_COVARIANCE, 100),
        "exact": joint,
    }.items():
        q = q[q[:, 0] > 0]
        detail = f"mean of q₂ {q[:, 1].mean():.3g}, covariance {np.cov(q.T).round(2).tolist()}"
        yield Result(f"bivariate normal, {name}: mean of q₁", q[:, 0].mean(), detail=detail)
        for scheme, mean, values in fitted(
            *q.T, [Scheme(elements=size) for size in (4, 8, 16, 64)]
        ):
            yield Result(f"  fitted with n = {scheme.elements}, m = 8", mean, detail=values)
