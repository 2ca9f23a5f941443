"""The logit-normal law whose matrices have a given mean and covariance."""

import numpy as np
from scipy import optimize, special

from stochflow.homogenization.methods.bounds import Bounds
from stochflow.homogenization.methods.logit_normal import LogitNormal, expit_differences
from stochflow.numerics.arrays import Array, centre, spread
from stochflow.numerics.symmetric import from_spectrum, matrix_function, pack, power, unpack

SHRINKAGES = np.geomspace(1e-6, 1, 25)
FREEDOM = 3
LEAST_SPREAD = 1e-7  # of an entry that does not vary, in shares of the gap between the bounds
DRAWS = 8192
CORRELATION_WEIGHT, START_WEIGHT = 0.1, 2e-3


def fit_logit_normal(
    unit: Array, bounds: Bounds, rng: np.random.Generator, draws: int = DRAWS
) -> LogitNormal:
    """Start from the logits' own mean and covariance, then match those of the matrices.

    Matching matters when specimens lie near a bound, where their logits are far from normal.
    """
    logits, entries = pack(matrix_function(special.logit, unit)), pack(bounds.from_unit(unit))
    shrinkage = _shrinkage(entries / bounds.entry_ranges)
    factor = np.linalg.cholesky(_covariance(logits, shrinkage, LEAST_SPREAD))
    covariance = _covariance(entries, shrinkage, LEAST_SPREAD * bounds.entry_ranges)
    start = LogitNormal(logits.mean(axis=0), factor)
    return match_moments(start, entries.mean(axis=0), covariance, bounds, rng, draws)


def _covariance(values: Array, shrinkage: float, floor: Array | float) -> Array:
    """With the correlations shrunk, so that it is regular for few specimens."""
    _, deviations = centre(values)
    covariance = (1 - shrinkage) * deviations.T @ deviations / (len(values) - 1)
    np.fill_diagonal(covariance, np.maximum(spread(deviations), floor) ** 2)
    return np.asarray(covariance)


def _shrinkage(values: Array) -> float:
    """The one under which held-out rows are likeliest, by Student's law. By the normal one, a
    single odd row would call for enough to wipe out a correlation of 0.999."""
    if len(values) < 3:
        return 0.5
    folds, scores = np.arange(len(values)) % 10, np.zeros(len(SHRINKAGES))
    for fold in np.unique(folds):
        kept = values[folds != fold]
        deviations = values[folds == fold] - kept.mean(axis=0)
        roots = np.linalg.cholesky([_covariance(kept, each, LEAST_SPREAD) for each in SHRINKAGES])
        squares = np.sum(np.linalg.solve(roots, deviations.T) ** 2, axis=1)
        scores += (FREEDOM + values.shape[1]) / 2 * np.log1p(squares / FREEDOM).sum(axis=1)
        scores += len(deviations) * np.linalg.slogdet(roots).logabsdet
    return float(SHRINKAGES[np.argmin(scores)])


def match_moments(
    start: LogitNormal,
    mean: Array,
    covariance: Array,
    bounds: Bounds,
    rng: np.random.Generator,
    draws: int = DRAWS,
) -> LogitNormal:
    """Least squares on fixed draws, with exact gradients.

    The entries' means and variances come first. Their correlations count less, since the bounds
    may not allow them. What remains is settled by the divergence from the start, which for a start
    fitted to specimens is their negative log-likelihood.
    """
    count, stds = len(mean), np.sqrt(np.diag(covariance))
    varies = stds > 10 * LEAST_SPREAD * bounds.entry_ranges
    scales = varies / stds
    correlation = covariance * np.outer(scales, scales)
    weights = np.where(np.eye(count), 0.25, CORRELATION_WEIGHT / count)
    half = rng.standard_normal((draws // 2, count))
    half = half @ power(half.T @ half / len(half), -0.5)
    normals = np.column_stack([np.ones(draws), np.vstack([half, -half])])
    doubled = 2 - np.eye(len(bounds.root))

    def moved(change: Array) -> Array:
        """The mean, and beside it the factor."""
        own = start.factor @ change.reshape(count, -1)
        return np.asarray(np.column_stack([start.mean, start.factor]) + own)

    def loss(change: Array) -> tuple[float, Array]:
        logits, vectors = np.linalg.eigh(unpack(normals @ moved(change).T))
        entries = pack(bounds.from_unit(from_spectrum(special.expit(logits), vectors)))
        offset, deviations = centre((entries - mean) * scales)
        miss = deviations.T @ deviations / draws - correlation
        by_entry = (2 * offset + 4 * deviations @ (weights * miss)) * scales / draws
        frames = bounds.root @ vectors
        by_logit = frames.mT @ (unpack(by_entry) / doubled) @ frames * expit_differences(logits)
        gradient = start.factor.T @ pack(vectors @ by_logit @ vectors.mT * doubled).T @ normals
        divergence, pull = _divergence(change.reshape(count, -1))
        value = offset @ offset + np.sum(weights * miss**2) + START_WEIGHT * divergence
        return value, np.ravel(gradient + START_WEIGHT * pull)

    result = optimize.minimize(
        loss,
        np.zeros(count * (count + 1)),
        jac=True,
        method="L-BFGS-B",
        options={"ftol": 1e-5, "maxiter": 60},
    )
    parameters = moved(result.x)
    return LogitNormal(parameters[:, 0], parameters[:, 1:])


def _divergence(change: Array) -> tuple[float, Array]:
    """Kullback-Leibler, from N(0, I) to N(δ, A Aᵀ) where change = [δ, A − I], and its gradient."""
    inverse = np.linalg.inv(np.eye(len(change)) + change[:, 1:])
    offset = inverse @ change[:, 0]
    moments = inverse @ inverse.T + np.outer(offset, offset)
    value = (np.trace(moments) - len(change)) / 2 - np.linalg.slogdet(inverse).logabsdet
    return value, inverse.T @ np.column_stack([offset, np.eye(len(change)) - moments])
