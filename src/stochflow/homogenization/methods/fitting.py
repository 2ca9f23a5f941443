"""Fitting a law to specimens, and choosing among the bounded ones."""

from dataclasses import replace

import numpy as np

from stochflow.errors import ConvergenceError, InputError
from stochflow.homogenization.methods.beta import Beta, log_dets
from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.choices import MEAN_TOLERANCE, SPREAD_TOLERANCE, LawName
from stochflow.homogenization.methods.kummer_fit import fit_kummer_beta
from stochflow.homogenization.methods.laws import Bounded, Candidate, Law, UnitLaw
from stochflow.homogenization.methods.logit_fit import DRAWS, fit_logit_normal
from stochflow.numerics.arrays import Array
from stochflow.numerics.resampling import Mapper, Streams, in_turn
from stochflow.numerics.symmetric import is_positive_definite, log_det, pack
from stochflow.numerics.wishart import Wishart

BOUNDED: tuple[LawName, ...] = "logit-normal", "kummer-beta", "beta"
FOLDS, TRIAL_DRAWS = 5, 4096


def varying_entries(specimens: Array) -> Array:
    """Those that differ by more than a solve's error. Without any, there is no law to fit."""
    scales = np.sqrt(np.diagonal(specimens, axis1=1, axis2=2).mean(axis=0).clip(0))
    return np.asarray(np.ptp(pack(specimens), axis=0) > 1e-6 * pack(np.outer(scales, scales)))


def fit_law(
    name: LawName, specimens: Array, bounds: Bounds | None, rng: np.random.Generator
) -> Law:
    if name != "wishart" and bounds is not None:
        return Bounded(_fit_unit(name, bounds.interior(specimens), bounds, rng), bounds)
    if not (regular := is_positive_definite(specimens, 1e-6)).all():
        raise InputError(
            f"{np.sum(~regular)} of the specimens are singular, which no Wishart matrix is; "
            "use another `law`"
        )
    return Wishart.from_log_det(specimens.mean(axis=0), log_det(specimens).mean())


def _fit_unit(
    name: LawName, unit: Array, bounds: Bounds, rng: np.random.Generator, rough: bool = False
) -> UnitLaw:
    if name == "logit-normal":
        return fit_logit_normal(unit, bounds, rng, DRAWS // 8 if rough else DRAWS)
    means = log_dets(unit).mean(axis=0)
    if name == "beta":
        return Beta.from_log_dets(means, unit.shape[-1])
    return fit_kummer_beta(unit.mean(axis=0), means, rng, 1 if rough else 1e-3).law


def assess(name: LawName, law: Law, specimens: Array, rng: np.random.Generator) -> Candidate:
    stds = np.where(varying_entries(specimens), pack(specimens).std(axis=0, ddof=1), np.nan)
    entries = pack(law.sample(TRIAL_DRAWS, rng))
    mean_error = np.nanmax(np.abs(entries.mean(axis=0) - pack(specimens).mean(axis=0)) / stds)
    return Candidate(name, law, entries.std(axis=0) / stds, float(mean_error), np.nan)


def compare_laws(
    specimens: Array, bounds: Bounds, streams: Streams, mapper: Mapper = in_turn
) -> list[Candidate]:
    """The bounded laws, best first: by held-out likelihood, among those that have the specimens'
    mean and spread. On a few, likelihood alone favours a simple law that may be far too wide."""
    unit, folds = bounds.interior(specimens), np.arange(len(specimens)) % FOLDS
    rounds = min(len(specimens), FOLDS) if len(specimens) > 2 else 0

    def whole(number: int) -> Candidate:
        name, rng = BOUNDED[number], streams(number)
        try:
            return assess(name, fit_law(name, specimens, bounds, rng), specimens, rng)
        except ConvergenceError:
            return Candidate(name, None, np.full(pack(unit).shape[1], np.nan), np.inf, np.nan)

    def held_out(number: int) -> float:
        name, held = BOUNDED[number // rounds], folds == number % rounds
        if not varying_entries(specimens[~held]).any():
            return np.nan
        try:
            law = _fit_unit(name, unit[~held], bounds, streams(len(BOUNDED) + number), rough=True)
        except ConvergenceError:
            return np.nan
        return float(law.log_density(unit[held]).sum() / len(unit))

    fits, sums = list(mapper(whole, len(BOUNDED))), list(mapper(held_out, len(BOUNDED) * rounds))
    scores = np.reshape(sums, (len(BOUNDED), -1)).sum(axis=1) if rounds else [np.nan] * len(fits)
    candidates = [replace(fit, score=float(score)) for fit, score in zip(fits, scores, strict=True)]
    return sorted(candidates, key=_rank)


def _rank(candidate: Candidate) -> tuple[float, float]:
    score = -np.inf if np.isnan(candidate.score) else candidate.score
    return max(
        candidate.spread_error / SPREAD_TOLERANCE, candidate.mean_error / MEAN_TOLERANCE, 1
    ), -score
