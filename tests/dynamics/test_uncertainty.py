import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from stochflow.dynamics.methods.bands import Bands
from stochflow.dynamics.methods.dispersion import frf_scatter, germ
from stochflow.dynamics.methods.takagi import RandomReceptance, takagi
from stochflow.dynamics.results import Sampling
from stochflow.numerics.resampling import in_turn, streams_from

ONE_LINE = {"start": 20, "stop": 20, "step": 1}


def sampled(model, rng, draws):
    settings = {"draws": draws, "level": 0.9, "probes": None}
    return Sampling(model, settings, streams_from(rng), in_turn).tables()


def assert_mean(samples, expected):
    assert np.all(
        abs(samples.mean(axis=0) - expected)
        <= 4.5 * samples.std(axis=0) / np.sqrt(len(samples)) + 1e-12 * abs(expected).max()
    )


@given(st.integers(0, 999), st.lists(st.sampled_from([0, 1e-9, 1, 1, 2]), min_size=1, max_size=7))
def test_takagi_factors_rebuild_their_matrix_with_repeated_values_too(seed, values):
    rng = np.random.default_rng(seed)
    unitary = np.linalg.qr(rng.normal(size=(len(values), 2 * len(values))).view(complex))[0]
    root = takagi(matrix := (unitary * values) @ unitary.T)
    np.testing.assert_allclose(root.T @ root, matrix, atol=1e-13)
    np.testing.assert_allclose(root @ root.conj().T, np.diag(sorted(values)), atol=1e-13)


@pytest.mark.parametrize("passive", [True, False])
def test_random_frfs_have_their_mean_and_scatter_and_only_the_thesis_are_active(
    rng, inverse, passive
):
    stiffness = 1e4 * np.array([[3, -2, 0], [-2, 3, -1], [0, -1, 1]])
    mean = inverse(stiffness * (1 + 0.02j), np.eye(3), [5, 15, 25])
    law = RandomReceptance.of(mean, passive)
    samples = law.sample(germ(3, 0.3, 8000, rng))
    assert_mean(samples, mean)
    scatter = frf_scatter(np.moveaxis(samples, 1, -1), np.moveaxis(mean, 0, -1))
    np.testing.assert_allclose(
        scatter, 0.3 * law.scatter_per_dispersion(), rtol=4.5 / np.sqrt(2 * 8000)
    )
    assert (np.linalg.eigvalsh(samples.imag).max() < 0) == passive


def test_drawn_matrices_have_their_mean_and_dispersion_and_stay_free(prepared, beam, rng):
    stiffness, mass = beam(np.linspace(0, 1, 3))
    part = {"stiffness": stiffness.tolist(), "mass": mass.tolist(), "damping": 0.01}
    part |= {"dispersion": {"stiffness": 0.3, "mass": 0.2, "damping": 0.4}}
    model = prepared({"p": part}, outputs=[{"part": "p", "dof": k} for k in range(1, 7)])
    sample = model.assembly().parts[0].draw(4000, rng)
    back = np.linalg.inv(sample.shapes)
    for diagonals, mean, dispersion, rank in (
        (sample.stiffness, stiffness, 0.3, 4),
        (sample.mass, mass, 0.2, 6),
    ):
        matrices = (back.mT * diagonals[:, None]) @ back
        assert_mean(matrices, mean)
        values, vectors = np.linalg.eigh(mean)
        whiten = vectors[:, -rank:] / np.sqrt(values[-rank:])
        assert_mean(
            np.sum((whiten.T @ matrices @ whiten - np.eye(rank)) ** 2, axis=(1, 2)),
            np.array(rank * dispersion**2),
        )
    rigid = np.array([[1, 0, 1, 0, 1, 0], [0, 1, 0.5, 1, 1, 1]]).T
    assert abs((back.mT * sample.stiffness[:, None]) @ back @ rigid).max() < 1e-10 * stiffness.max()
    receptance = model.assembly().parts[0].receptance(np.array([30.0, 3000]), 6, 20, rng)
    assert (
        np.linalg.eigvalsh(receptance.imag.transpose(2, 3, 0, 1)).max()
        < 1e-12 * abs(receptance).max()
    )


def test_a_spring_with_a_dispersion_has_gamma_quantiles(prepared, rng):
    model = prepared({"p": {"stiffness": 100, "dispersion": 0.3}}, frequencies=ONE_LINE)
    response, law = sampled(model, rng, 20_000)["response"], stats.invgamma(1 / 0.09, scale=1 / 9)
    assert abs(response["mean"] - law.mean()) < 4 * response["mean_error"]
    for name, chance in ("lower", 0.05), ("median", 0.5), ("upper", 0.95):
        assert abs(law.cdf(response[name]) - chance) < 4 * np.sqrt(chance * (1 - chance) / 20_000)


def test_a_random_joint_agrees_with_remeshed_one_piece_models(prepared, beam, steel, inverse, rng):
    """A mass somewhere on a cantilever. Each one-piece model has a node just there."""
    model = prepared(
        {
            "b": {"beam": steel | {"length": 1, "ends": ["clamped", "free"]}, "loss_factor": 0.05},
            "m": {"mass": 6},
        },
        joints=[{"part": "b", "at": {"uniform": [0.4, 0.8]}}, {"part": "m"}],
        loads={"part": "b", "at": 1},
        outputs={"part": "m"},
        frequencies={"start": 10, "stop": 210, "step": 20},
    )
    exact = []
    for place in 0.4 + 0.4 * (np.arange(100) + 0.5) / 100:
        stiffness, mass = beam(np.r_[np.linspace(0, place, 7), np.linspace(place, 1, 5)[1:]])
        mass[12, 12] += 6
        exact.append(
            abs(
                inverse(stiffness[2:, 2:] * (1 + 0.05j), mass[2:, 2:], model.frequencies)[:, 10, -2]
            )
        )
    response = sampled(model, rng, 3000)["response"]
    assert np.all(
        abs(response["mean"] - np.mean(exact, axis=0))
        < 4 * response["mean_error"] + 1e-3 * response["mean"]
    )
    np.testing.assert_allclose(response["std"], np.std(exact, axis=0), rtol=0.08)


def test_shares_of_the_scatter_and_the_scatter_of_modes(prepared, rng):
    """Two springs side by side, of which one scatters twice as much, carry a mass."""
    springs = {
        name: {"stiffness": {"normal": [1e6, 1e6 * std]}}
        for name, std in [("a", 0.01), ("b", 0.02)]
    }
    model = prepared(
        springs | {"m": {"mass": 2}},
        joints=[{"part": name} for name in "abm"],
        frequencies=ONE_LINE,
    )
    tables = sampled(model, rng, 600)
    np.testing.assert_allclose(tables["contributions"]["share"], [0.2, 0.8, 0], atol=0.06)
    assert tables["modes"]["frequency"] == pytest.approx([1000 / (2 * np.pi)])
    assert tables["modes"]["std"] / tables["modes"]["mean"] == pytest.approx(
        [0.05**0.5 / 40], rel=4 / np.sqrt(400)
    )


def test_dispersions_are_estimated_from_specimens(prepared, inverse, uff, rng):
    stiffness, hertz = 1e4 * np.array([[3, -2, 0], [-2, 3, -1], [0, -1, 1]]), [5, 15, 25]
    root, germs = np.linalg.cholesky(stiffness), germ(3, 0.2, 60, rng)
    for k, each in enumerate(germs):
        np.save(f"k{k}.npy", root @ each @ root.T)
    model = prepared({"p": {"stiffness": [f"k{k}.npy" for k in range(60)], "mass": [1, 1, 1]}})
    assert model.prepared[0].estimated == pytest.approx(
        {"stiffness": 0.2}, rel=4 / np.sqrt(2 * 6 * 60)
    )
    frfs = RandomReceptance.of(inverse(stiffness * (1 + 0.02j), np.eye(3), hertz)).sample(germs)
    files = [uff(f"{k}.uff", hertz, each, [(1, 1), (1, 2), (2, 1)]) for k, each in enumerate(frfs)]
    model = prepared({"p": {"specimens": files}}, frequencies=None)
    assert model.prepared[0].dispersion == pytest.approx(0.2, rel=4 / np.sqrt(2 * 60))


def test_bands_beyond_the_held_draws_are_far_within_their_errors(rng):
    x = rng.uniform(-1, 1, 30_000)
    draws, bands = (
        np.c_[1 / abs(x + 0.01j), np.exp(x), rng.lognormal(size=len(x)), 3 + 0 * x, 0 * x],
        Bands(5),
    )
    for block in np.split(draws, 300):
        bands.add(block)
    np.testing.assert_allclose(
        [bands.mean, bands.std], [draws.mean(axis=0), draws.std(axis=0, ddof=1)], rtol=1e-10
    )
    for chance, found in zip(chances := [0.025, 0.5, 0.975], bands.quantiles(chances), strict=True):
        error = np.sqrt(chance * (1 - chance) / len(x))
        low, high = np.quantile(draws, [chance - error / 2, chance + error / 2], axis=0)
        assert np.all((low <= found) & (found <= high))


def test_dispersed_damping_has_its_mean_and_dispersion(prepared, rng):
    part = {"stiffness": [1e4, 4e4, 9e4], "mass": [1, 1, 1], "damping": 0.01}
    (modal,) = prepared({"p": part | {"dispersion": {"damping": 0.4}}}).assembly().parts
    factor = modal.draw(4000, rng).viscous_factor / np.sqrt(modal.draw().viscous)
    assert_mean(germs := factor.mT @ factor, np.eye(3))
    assert_mean(np.sum((germs - np.eye(3)) ** 2, axis=(1, 2)), np.array(3 * 0.4**2))


def test_default_probes_are_peaks_of_the_first_output_that_moves(prepared, rng):
    part = {"stiffness": [1, (2 * np.pi * 50) ** 2], "mass": [1, 1], "damping": 0.01, "fixed": 1}
    held, free = ({"part": "p", "dof": dof} for dof in (1, 2))
    model = prepared({"p": part}, loads=free, outputs=[held, free])
    assert set(sampled(model, rng, 10)["samples"]["frequency"]) == {50}


def test_the_coherent_response_is_the_magnitude_of_the_complex_mean(prepared, rng):
    part = {"stiffness": {"uniform": [14_000, 18_000]}, "mass": 1, "loss_factor": 0.05}
    found = sampled(prepared({"a": part}, frequencies=ONE_LINE), rng, 4000)["response"]
    exact = 1 / (np.linspace(14_000, 18_000, 10_001) * (1 + 0.05j) - (40 * np.pi) ** 2)
    error = 4.5 * exact.std() / np.sqrt(4000)
    assert found["coherent"].item() == pytest.approx(abs(exact.mean()), abs=error)
    assert found["mean"].item() > found["coherent"].item() + error
