import numpy as np

from stochflow.numerics.hypercube import latin_hypercube, sliced_hypercube


def fills_every_stratum(points):
    return (np.sort((len(points) * points).astype(int).T) == np.arange(len(points))).all()


def test_a_latin_hypercube_fills_every_stratum(rng):
    assert fills_every_stratum(latin_hypercube(50, 3, rng))


def test_each_slice_of_a_hypercube_is_within_two_strata_of_being_one(rng):
    points = sliced_hypercube([200] * 4, 3, rng)
    assert fills_every_stratum(points)
    for part in np.split(points, 4):
        assert np.abs(200 * np.sort(part.T) - np.arange(200) - 0.5).max() < 2
