"""The local approach and the search, against the closed form for linear normal models."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stochflow.design.methods.local import Local, sensitivities
from stochflow.design.methods.measures import measure_of
from stochflow.design.methods.noise import Noise
from stochflow.design.methods.priors import Given, draw
from stochflow.design.methods.ranking import Goal, rank_locally
from stochflow.errors import InputError
from stochflow.numerics.distributions import Independent

MEASURES = {"trace": np.trace, "determinant": np.linalg.det}


@pytest.mark.parametrize("noise", [1, 1e-3])
@pytest.mark.parametrize("share", [0, 0.8])
@pytest.mark.parametrize("criterion", MEASURES)
def test_every_design_matches_the_closed_form(linear, noise, share, criterion):
    case = linear(noise, share=share)
    ranked = rank_locally(*case.slopes, Goal(3, criterion)).ranked
    exact = [MEASURES[criterion](case.covariance(design)) for design in ranked.designs]
    assert sorted(ranked.designs) == list(combinations(range(7), 3))
    assert ranked.values == pytest.approx(exact, rel=1e-6, abs=0)
    assert np.all(np.diff(ranked.values) >= 0)


def test_weights_are_given_or_follow_the_prior(linear):
    case = linear()
    before, after = (case.covariance(design).diagonal() for design in ([], [1, 4]))
    for weights, exact in (np.array([2.0, 5]), after @ [2, 5]), (None, (after / before).sum()):
        ranked = rank_locally(*case.slopes, Goal([(4, 1)], "weighted", weights)).ranked
        assert ranked.values == pytest.approx([exact], rel=1e-6)


@given(st.integers(0, 999), st.sampled_from([0, 0.5, 1]), st.sampled_from(list(MEASURES)))
def test_gains_are_those_of_inverting_again(linear, seed, share, criterion):
    case = linear(share=share, seed=seed)
    prior = case.covariance([])
    measure = measure_of(criterion, prior if criterion == "determinant" else prior.diagonal())
    gains = Local(*case.slopes, measure).gains((0, 1))[2:]
    before = MEASURES[criterion](case.covariance([0, 1]))
    after = np.array([MEASURES[criterion](case.covariance([0, 1, k])) for k in range(2, 7)])
    exact = (before - after) / (before if criterion == "determinant" else 1)
    assert gains == pytest.approx(exact, rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_exchanges_come_close_to_trying_every_design(linear, seed):
    slopes = linear(size=5, candidates=16, seed=seed).slopes
    found, best = (rank_locally(*slopes, Goal(4, search=how)) for how in ("greedy", "exhaustive"))
    assert found.tried < best.tried / 5
    assert found.ranked.values[0] <= 1.1 * best.ranked.values[0]


def test_each_added_sensor_gains_most_and_the_last_gives_the_best_design(linear):
    case = linear()
    ranking = rank_locally(*case.slopes, Goal(4))
    alone = {sensor: np.trace(case.covariance([sensor])) for sensor in ranking.order}
    assert ranking.order[0] == min(alone, key=alone.get)
    assert ranking.steps.designs[-1] == ranking.ranked.designs[0]
    exact = [np.trace(case.covariance(ranking.order[:count])) for count in range(5)]
    assert ranking.steps.values == pytest.approx(exact, rel=1e-6)


def test_averaging_over_a_bounded_prior_stays_inside_it(rng):
    """For √θ on (0, 1), the mean of 1 / (12 + 1 / (4 σ² θ)) has a closed form."""
    prior = Given(Independent.of({"a": {"uniform": [0, 1]}}))
    points = draw(prior, 2000, rng)
    slopes = (sensitivities(f, prior, points) for f in (np.sqrt, np.copy))
    ranked = rank_locally(*slopes, Noise(np.array([0.5])), Goal(1)).ranked
    assert ranked.values[0] == pytest.approx((1 - np.log(13) / 12) / 12, rel=1e-3)


@pytest.mark.parametrize(
    ("goal", "factor", "message"),
    [
        (Goal(2), [0, 0], "does not vary"),
        (Goal(2, "determinant"), [1, 0], "follow from the others"),
        (Goal(2, "determinant"), [1e-100, 1e-100], "range of floating point"),
        (Goal(20, search="exhaustive"), [1, 1], "one by one"),
    ],
)
def test_hopeless_goals_are_refused(linear, goal, factor, message):
    model, prediction, noise = linear(candidates=60).slopes
    with pytest.raises(InputError, match=message):
        rank_locally(model, prediction * factor, noise, goal)


@pytest.mark.parametrize("how", ["greedy", "exhaustive"])
def test_repeated_candidates_count_once(linear, how):
    model, prediction, noise = linear(candidates=4).slopes
    kinds = np.repeat(np.arange(4), 3)
    repeated = model[..., kinds], prediction, Noise(noise.std[kinds])
    every = rank_locally(*repeated, Goal(2, search="exhaustive")).ranked
    found = rank_locally(*repeated, Goal(2, search=how, places=kinds[:, None])).ranked
    assert len({tuple(kinds[[*design]]) for design in found.designs}) == len(found.designs)
    assert found.values[:2] == pytest.approx(np.unique(every.values.astype(np.float32))[:2])
