from dataclasses import dataclass

import numpy as np
import pytest

from stochflow.design.methods.local import sensitivities
from stochflow.design.methods.noise import Noise
from stochflow.design.methods.priors import Given
from stochflow.design.methods.problem import Problem
from stochflow.numerics.distributions import Independent


@dataclass
class Linear:
    """Readings θ A and predictions θ B, with normal priors in very different units."""

    problem: Problem
    model: np.ndarray
    prediction: np.ndarray
    scales: np.ndarray
    errors: np.ndarray

    def covariance(self, design):
        own, rows = self.model[:, design] * self.scales[:, None], np.ix_(design, design)
        precision = np.eye(len(own)) + own @ np.linalg.solve(self.errors[rows], own.T)
        outputs = self.prediction * self.scales[:, None]
        return outputs.T @ np.linalg.solve(precision, outputs)

    @property
    def slopes(self):
        problem = self.problem
        mean = problem.prior.moments[0][None]
        pair = (sensitivities(f, problem.prior, mean) for f in (problem.model, problem.prediction))
        return *pair, problem.noise


@pytest.fixture(scope="session")
def linear():
    def make(noise=0.3, size=3, candidates=7, share=0.0, seed=0):
        rng, scales = np.random.default_rng(seed), np.logspace(-9, 9, size)
        model, prediction = (rng.normal(size=(size, n)) / scales[:, None] for n in (candidates, 2))
        std, places = noise * rng.uniform(1, 2, candidates), rng.random((candidates, 1))
        correlation = share * np.exp(-np.abs(places - places.T)) + (1 - share) * np.eye(candidates)
        laws = {f"p{k}": {"normal": [3 * scale, scale]} for k, scale in enumerate(scales)}
        problem = Problem(
            lambda points: points @ model,
            lambda points: points @ prediction,
            Given(Independent.of(laws)),
            Noise(std, share, places),
        )
        return Linear(problem, model, prediction, scales, correlation * np.outer(std, std))

    return make
