import numpy as np
import pytest
import skfem
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import sparse
from scipy.sparse.linalg import splu

from stochflow.errors import ConvergenceError, InputError
from stochflow.homogenization.methods.apparent import apparent_stiffness, volume_fractions
from stochflow.homogenization.methods.classical import reuss, voigt
from stochflow.homogenization.methods.elasticity import VOIGT, in_plane, isotropic
from stochflow.homogenization.methods.inclusions import random_inclusions

BOUNDARIES = "subc", "periodic", "kubc"


def plane(*materials):
    return in_plane(np.array([isotropic(*material) for material in materials]))


def anisotropic(count, size, rng):
    factors = rng.normal(size=(count, size, 2 * size))
    return factors @ factors.mT * 10 ** rng.uniform(0, 1.5, (count, 1, 1))


def direct_solve(image, phases, boundary):
    """Assembled by scikit-fem and factored, sharing no code with the solver under test."""
    rows, columns = image.shape
    mesh = skfem.MeshQuad.init_tensor(np.arange(columns + 1.0), np.arange(rows + 1.0))
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementQuad1()), intorder=2)
    x, y = mesh.p[:, mesh.t].mean(axis=1).astype(int)
    own = phases[image[y, x]] + 1e-12 * phases.max() * np.eye(3)  # pores must not make it singular

    def strain(u):
        return np.array([u.grad[0, 0], u.grad[1, 1], u.grad[0, 1] + u.grad[1, 0]])

    form = skfem.BilinearForm(
        lambda u, v, _: np.einsum("eij,ieq,jeq->eq", own, strain(u), strain(v))
    )
    matrix, (x, y) = form.assemble(basis), basis.doflocs
    is_x = np.arange(basis.N) % 2 == 0
    if boundary == "subc":
        forms = [skfem.LinearForm(lambda v, _, k=k: strain(v)[k]) for k in range(3)]
        loads = np.transpose([each.assemble(basis) for each in forms])
        free = np.flatnonzero(~((y == 0) & ((x == 0) | ((x == columns) & ~is_x))))
        moved = splu(matrix[free][:, free].tocsc()).solve(loads[free])
        return np.linalg.inv(loads[free].T @ moved / image.size)
    if boundary == "kubc":
        spread = sparse.eye_array(basis.N).tocsc()[:, (x % columns > 0) & (y % rows > 0)]
    else:
        twin = (2 * (x % columns + columns * (y % rows)) + ~is_x).round().astype(int)
        spread = sparse.csc_array((np.ones(basis.N), (np.arange(basis.N), twin)))[:, 2:]
    uniform = np.transpose([x * is_x, y * ~is_x, y * is_x])
    reduced = splu(sparse.csc_array(spread.T @ matrix @ spread))
    total = uniform - spread @ reduced.solve(spread.T @ (matrix @ uniform))
    return total.T @ (matrix @ total) / image.size


def assert_agree(found, expected, tolerance):
    np.testing.assert_allclose(found, expected, atol=tolerance * expected.max(), rtol=0)


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize("contrast", [1e-3, 10, 1e4, "anisotropic"])
def test_images_agree_with_a_direct_solve(rng, boundary, contrast):
    image = random_inclusions((30, 41), 0.35, 3, rng)
    if contrast == "anisotropic":
        image, phases = image + random_inclusions((30, 41), 0.3, 5, rng), anisotropic(3, 3, rng)
    else:
        phases = plane((1, 0.33), (contrast, 0.15))
    found = apparent_stiffness(image, phases, boundary).stiffness
    assert_agree(found, direct_solve(image, phases, boundary), 1e-5)


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_pores_and_loose_grains_agree_with_a_direct_solve(rng, boundary):
    image = np.pad(random_inclusions((40, 40), 0.4, 2, rng), 1)
    image[5:14, 5:14], image[8:11, 8:11] = 1, 0
    phases = plane((95, 0.07), (0, 0))
    found = apparent_stiffness(image, phases, boundary).stiffness
    assert_agree(found, direct_solve(image, phases, boundary), 1e-5)


def test_the_sandstone_agrees_with_a_direct_solve(measured):
    with Image.open(measured("homogenization/berea.png")) as file:
        image = np.asarray(file)[:130, :150] // 255
    phases = plane((0, 0), (95, 0.07))
    assert_agree(
        apparent_stiffness(image, phases).stiffness, direct_solve(image, phases, "periodic"), 1e-5
    )


def laminate(fractions, phases, normal):
    """Exact: the tractions on the layers, and the strains within them, are uniform."""
    dimension = 2 + (phases.shape[-1] == 6)
    across = [k for k, pair in enumerate(VOIGT[dimension]) if normal in pair]
    jumps = np.zeros_like(phases)
    jumps[:, *np.ix_(across, across)] = np.linalg.inv(phases[:, *np.ix_(across, across)])
    softening, coupling, compliance = (
        np.tensordot(fractions, each, 1)
        for each in (phases - phases @ jumps @ phases, phases @ jumps, jumps)
    )
    return softening + coupling @ np.linalg.pinv(compliance) @ coupling.T


@given(st.integers(0, 10**6), st.lists(st.integers(2, 9), min_size=2, max_size=3), st.data())
def test_laminates_are_exact(seed, shape, data):
    rng, normal = np.random.default_rng(seed), data.draw(st.integers(0, len(shape) - 1))
    phases = anisotropic(3, len(VOIGT[len(shape)]), rng)
    layers = rng.integers(3, size=shape[-1 - normal])
    image = np.broadcast_to(layers.reshape(-1, *[1] * normal), shape)
    expected = laminate(volume_fractions(image, 3), phases, normal)
    assert_agree(apparent_stiffness(image, phases).stiffness, expected, 1e-6)


@given(st.integers(0, 10**6), st.lists(st.integers(2, 8), min_size=2, max_size=3))
def test_the_bounds_are_in_order(seed, shape):
    rng = np.random.default_rng(seed)
    image, phases = rng.integers(3, size=shape), anisotropic(3, len(VOIGT[len(shape)]), rng)
    fractions = volume_fractions(image, 3)[None]
    solved = [apparent_stiffness(image, phases, boundary).stiffness for boundary in BOUNDARIES]
    ladder = np.array([*reuss(fractions, phases), *solved, *voigt(fractions, phases)])
    assert np.linalg.eigvalsh(np.diff(ladder, axis=0)).min() > -1e-6 * ladder.max()


def test_an_extruded_image_is_in_plane_strain(rng):
    image = random_inclusions((12, 15), 0.3, 2, rng)
    phases = np.array([isotropic(1, 0.35), isotropic(20, 0.2)])
    volume = apparent_stiffness(np.stack([image] * 3), phases).stiffness
    assert_agree(
        in_plane(volume, "strain"),
        direct_solve(image, in_plane(phases, "strain"), "periodic"),
        1e-6,
    )


def test_a_cut_specimen_keeps_only_its_stiffness_along_the_cut():
    image = np.zeros((10, 12), dtype=int)
    image[:, 3:6] = 1
    found = apparent_stiffness(image, plane((8, 0.3), (0, 0))).stiffness
    np.testing.assert_allclose(found, np.diag([0, 0.75 * 8, 0]))


def test_cast_iron_has_its_published_stiffness(measured):
    volume = np.fromfile(measured("homogenization/ggg40_100.raw"), np.uint8).reshape(100, 100, 100)
    phases = np.array([isotropic(39.7, 0.2225), isotropic(210, 0.3)])
    found = apparent_stiffness(volume // 182, phases).stiffness
    np.testing.assert_allclose(found[1, :3], [94.196, 233.161, 92.879], atol=5e-4)


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_iterations_do_not_grow_with_the_resolution(rng, boundary):
    image, phases = random_inclusions((24, 24), 0.3, 3, rng), plane((1, 0.3), (10, 0.3))
    coarse, fine = (
        apparent_stiffness(image.repeat(k, 0).repeat(k, 1), phases, boundary).iterations
        for k in (2, 8)
    )
    assert fine <= 1.2 * coarse


def test_what_cannot_be_solved_is_refused(rng):
    image = random_inclusions((20, 20), 0.3, 2, rng)
    with pytest.raises(ConvergenceError, match="did not converge in 3 iterations"):
        apparent_stiffness(image, plane((1, 0.3), (10, 0.3)), iterations=3)
    with pytest.raises(InputError, match="pores meet its edge"):
        apparent_stiffness(image, plane((1, 0.3), (0, 0)), "subc")


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_a_refined_pixel_is_several_elements(rng, alloy, boundary):
    image = random_inclusions((5, 7), 0.3, 0, rng)
    exact = direct_solve(np.kron(image, np.ones((3, 3), int)), alloy, boundary)
    found = apparent_stiffness(image, alloy, boundary, refine=3).stiffness
    np.testing.assert_allclose(found, exact, atol=1e-6 * exact.max())
