import numpy as np
import pytest
from scipy import stats

from stochflow.numerics import distributions
from stochflow.runtime.models import priors

SPREAD = np.sqrt(np.log(1.25))
PEERS = {
    "uniform": ([-1, 3], stats.uniform(-1, 4)),
    "normal": ([2, 3], stats.norm(2, 3)),
    "loguniform": ([1e-9, 1e-3], stats.loguniform(1e-9, 1e-3)),
    "lognormal": ([2, 1], stats.lognorm(SPREAD, scale=2 * np.exp(-(SPREAD**2) / 2))),
    "truncnormal": ([0, 2, 18, 19], stats.truncnorm(9, 9.5, 0, 2)),
    "halfnormal": ([2], stats.halfnorm(0, 2)),
    "triangular": ([1, 2, 5], stats.triang(0.25, 1, 4)),
    "beta": ([0.7, 3, 1, 5], stats.beta(0.7, 3, 1, 4)),
    "gamma": ([2.5, 3], stats.gamma(2.5, scale=3)),
    "weibull": ([1.5, 3], stats.weibull_min(1.5, scale=3)),
    "exponential": ([4], stats.expon(0, 4)),
    "gumbel": ([1, 2], stats.gumbel_r(1, 2)),
}


@pytest.mark.parametrize("family", priors.FAMILIES)
def test_each_family_agrees_with_scipy(family):
    arguments, peer = PEERS[family]
    law, chances = distributions.marginal({family: arguments}), np.linspace(1e-4, 1 - 1e-4, 41)
    values = peer.ppf(chances)
    np.testing.assert_allclose(law.quantile(chances), values, rtol=1e-9, atol=1e-14)
    np.testing.assert_allclose(law.from_normal(stats.norm.ppf(chances)), values, 1e-9, 1e-14)
    np.testing.assert_allclose(law.cdf(values), chances, rtol=1e-7)
    wider = np.append(values, [-7, 25])
    np.testing.assert_allclose(law.log_density(wider), peer.logpdf(wider), rtol=1e-8, atol=1e-10)
    assert law.support == pytest.approx(peer.support())


def test_a_lognormal_has_the_mean_and_std_that_are_written():
    assert (PEERS["lognormal"][1].mean(), PEERS["lognormal"][1].std()) == pytest.approx((2, 1))
