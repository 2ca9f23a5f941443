import numpy as np
import pytest
from scipy import stats

from stochflow.numerics.student import Student
from stochflow.numerics.tempering import temper


def test_student_is_scipys(rng):
    law = Student.of(np.array([1.0, -2]), np.array([[2, 0.6], [0.6, 1]]), 5)
    draws = law.sample(20_000, rng)
    np.testing.assert_allclose(
        law.log_density(draws), stats.multivariate_t(law.mean, law.scale, 5).logpdf(draws)
    )
    assert stats.kstest(draws[:, 0], stats.t(5, 1, np.sqrt(2)).cdf).pvalue > 1e-4


def test_a_linear_model_has_its_posterior_and_evidence(rng):
    design = rng.normal(size=(8, 6))
    data = design @ rng.normal(size=6) + 0.05 * rng.normal(size=8)
    covariance = np.linalg.inv(np.eye(6) + design.T @ design / 0.05**2)
    runs = [
        temper(
            rng.normal(size=(1000, 6)),
            lambda x: -np.sum(x**2, axis=1) / 2,
            lambda x: stats.norm.logpdf(data, x @ design.T, 0.05).sum(axis=1),
            rng,
        )
        for _ in range(10)
    ]
    evidence = stats.multivariate_normal(cov=design @ design.T + 0.05**2 * np.eye(8)).logpdf(data)
    found = np.array(
        [[run.log_evidence, *run.points.mean(axis=0), *run.points.std(axis=0)] for run in runs]
    )
    exact = [evidence, *(covariance @ design.T @ data / 0.05**2), *np.sqrt(covariance.diagonal())]
    assert np.all(np.abs(found.mean(axis=0) - exact) < 6 * stats.sem(found))


def test_two_modes_keep_their_weights(rng):
    def log_likelihood(x):
        return np.logaddexp(
            stats.norm.logpdf(x[:, 0], -1, 0.05), np.log(3) + stats.norm.logpdf(x[:, 0], 1, 0.05)
        )

    found = temper(
        rng.normal(size=(4000, 2)), lambda x: -np.sum(x**2, axis=1) / 2, log_likelihood, rng
    )
    assert np.mean(found.points[:, 0] > 0) == pytest.approx(
        0.75, abs=4 * np.sqrt(0.75 * 0.25 / 1000)
    )
