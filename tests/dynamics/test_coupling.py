import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from stochflow.dynamics.methods import reduction
from stochflow.dynamics.methods.coupling import Coupling
from stochflow.runtime.files import EXAMPLES

HERTZ, LOSS = np.arange(1.0, 301), 0.01
LENGTHS = {"a": 1.0, "b": 1.3, "c": 0.8}


def point(part, dof, **more):
    return {"part": part, "dof": dof, **more}


@pytest.mark.parametrize("parts", ["ab", "abc"])
@pytest.mark.parametrize("source", ["built-in", "matrices", "receptance", "accelerance"])
def test_coupled_beams_equal_the_one_piece_model(
    prepared, beam, steel, inverse, uff, parts, source
):
    """The last node of the first beam is welded to the first node of each other one."""
    own = {name: beam(np.linspace(0, LENGTHS[name], 21)) for name in parts}
    whole = np.zeros((2, 2 + 40 * len(parts), 2 + 40 * len(parts)))
    for k, name in enumerate(parts):
        places = np.r_[40:42, 2 + 40 * k : 42 + 40 * k] if k else np.arange(42)
        whole[:, places[:, None], places] += own[name]
    exact = inverse(whole[0] * (1 + 1j * LOSS), whole[1], HERTZ)[:, [0, 41, 80], :][
        ..., [0, 81]
    ] @ [1, 0.5]

    def given_as(name):
        if source == "built-in":
            return {"beam": steel | {"length": LENGTHS[name], "elements": 20}, "loss_factor": LOSS}
        stiffness, mass = own[name]
        if source == "matrices":
            np.savez(f"{name}.npz", K=stiffness, M=mass)
            return {"stiffness": f"{name}.npz", "mass": f"{name}.npz", "structural_damping": LOSS}
        ends, is_plain = [0, 1, 40, 41], source == "receptance"
        frfs = inverse(stiffness * (1 + 1j * LOSS), mass, HERTZ)[:, ends][..., ends]
        frfs *= 1 if is_plain else -((2 * np.pi * HERTZ[:, None, None]) ** 2)
        return {
            "frf": uff(
                f"{name}.uff", HERTZ, frfs, [(k + 1, 3) for k in ends], 8 if is_plain else 12
            )
        }

    model = prepared(
        {name: given_as(name) for name in parts},
        joints=[[point("a", 40 + k), *(point(name, k) for name in parts[1:])] for k in (1, 2)],
        loads=[point("a", 1), point("b", 42, value=0.5)],
        outputs=[point("a", 1), point("a", 42), point("b", 41)],
    )
    np.testing.assert_allclose(model.assembly().nominal().T, exact, rtol=1e-7)


def test_the_thesis_frame_has_its_converged_frequencies(prepared):
    frame = yaml.safe_load((EXAMPLES / "frame.yaml").read_text("utf-8"))["studies"]["frame"]
    found = prepared(**frame).assembly().natural_frequencies() / (2 * np.pi)
    expected = [0, 0, 29.97, 30.22, 41.57, 105.16, 107.03, 112.96, 192.78, 195.19, 208.09]
    np.testing.assert_allclose(found[:11], expected, rtol=0.005)


@given(st.integers(0, 9999), st.integers(1, 5), st.integers(0, 9))
def test_any_joints_equal_a_constrained_solve(seed, count, joined):
    """Joints may repeat, close loops, lie within a part or join dofs that move alike anyway."""
    rng = np.random.default_rng(seed)
    points = [(part, k) for part in range(count) for k in range(4)]
    joints = [
        [points[k] for k in rng.choice(len(points), rng.integers(2, 4))] for _ in range(joined)
    ]
    shapes = [
        rng.normal(size=(4, rng.integers(2, 6))) * 10.0 ** rng.integers(-1, 2) for _ in range(count)
    ]
    springs = [rng.normal(size=(each.shape[1], 3)) + 0.1j for each in shapes]
    parts = [
        np.einsum("im,jm,mf->ijf", own, own, 1 / k)[:, :, None]
        for own, k in zip(shapes, springs, strict=True)
    ]
    forces = rng.normal(size=len(points))
    found = Coupling(joints, list(zip(points, forces, strict=True)), points).response(parts)[:, 0]

    rows = dict(zip(points, linalg.block_diag(*shapes), strict=True))
    gaps = [
        0 * rows[0, 0],
        *(rows[first] - rows[other] for first, *others in joints for other in others),
    ]
    allowed = linalg.null_space(np.array(gaps))
    moved = np.array(list(rows.values())) @ allowed
    exact = [
        moved @ np.linalg.solve((allowed.T * k) @ allowed, forces @ moved)
        for k in np.vstack(springs).T
    ]
    np.testing.assert_allclose(found.T, exact, atol=1e-5 * max(abs(each).max() for each in parts))


def test_a_cantilever_converges_to_its_closed_forms(prepared, steel):
    def error(kind, elements, exact):
        member = steel | {"length": 2, "ends": ["clamped", "free"], "elements": elements}
        return prepared({"p": {kind: member}}).assembly().natural_frequencies()[0] / exact - 1

    wave = np.sqrt(steel["E"] / steel["density"])
    for kind, exact, order in (
        ("beam", 1.8751040687**2 * wave * 0.0125 / 4, 4),
        ("rod", np.pi * wave / 4, 2),
    ):
        assert np.log2(error(kind, 8, exact) / error(kind, 16, exact)) == pytest.approx(
            order, abs=0.05
        )


def test_a_free_part_on_a_support_has_a_static_response(prepared, steel):
    half = steel | {"length": 1}
    model = prepared(
        {"root": {"beam": half | {"ends": ["clamped", "free"]}}, "tip": {"beam": half}},
        joints=[[point("root", k, at=1), point("tip", k, at=0)] for k in (1, 2)],
        loads=point("tip", 1, at=1),
        outputs=[point("tip", 1, at=1), point("tip", 2, at=0.37)],
        frequencies={"start": 0, "stop": 10, "step": 10},
    )
    rigidity = steel["E"] * np.pi * steel["radius"] ** 4 / 4
    np.testing.assert_allclose(
        model.assembly().nominal()[:, 0] * rigidity, [8 / 3, 1.37 * (2 - 1.37 / 2)], rtol=1e-6
    )


@pytest.mark.parametrize("kind", ["matrix", "rayleigh", "modal", "structural"])
def test_each_damping_equals_a_direct_solve(prepared, inverse, kind):
    stiffness = 1e5 * np.array([[3, -2, 0], [-2, 3, -1], [0, -1, 1]])
    mass, damper = np.diag([2.0, 0 if kind == "matrix" else 3, 1]), np.diag([0, 40.0, 0])
    root = np.sqrt(mass)
    keys, viscous = {
        "matrix": lambda: ({"damping": damper.tolist()}, damper),
        "rayleigh": lambda: ({"rayleigh": [3, 1e-4]}, 3 * mass + 1e-4 * stiffness),
        "modal": lambda: (
            {"damping": 0.02},
            0.04 * root @ linalg.sqrtm(linalg.solve(root, linalg.solve(root, stiffness).T)) @ root,
        ),
        "structural": lambda: ({"structural_damping": (100 * damper).tolist()}, 0),
    }[kind]()
    model = prepared(
        {"p": {"stiffness": stiffness.tolist(), "mass": mass.diagonal().tolist(), **keys}},
        outputs=point("p", 2),
    )
    exact = inverse(stiffness + 100j * damper * (kind == "structural"), mass, HERTZ, viscous)
    np.testing.assert_allclose(model.assembly().nominal()[0], exact[:, 1, 0], rtol=1e-9)


@pytest.mark.parametrize("band_bytes", [1e9, 0])
@pytest.mark.parametrize("is_free", [True, False])
def test_a_large_part_keeps_its_response(prepared, monkeypatch, rng, is_free, band_bytes):
    """A shuffled membrane with massless nodes and a damper, by the band and by SuperLU."""
    monkeypatch.setattr(reduction, "BAND_BYTES", band_bytes)
    steps, order, size = (
        sparse.diags_array([1.0, -1.0], offsets=[0, 1], shape=(29, 30)),
        rng.permutation(900),
        900,
    )
    stiffness = 4e7 * sparse.csr_array(sparse.kronsum(*[steps.T @ steps] * 2))[order][:, order]
    mass, damper = (
        sparse.diags_array(each) for each in (rng.integers(0, 3, size) * 1.0, 3e3 * (order == 5))
    )
    for name, matrix in {"k": stiffness, "m": mass, "c": damper}.items():
        sparse.save_npz(f"{name}.npz", matrix)
    part = {
        "stiffness": "k.npz",
        "mass": "m.npz",
        "damping": "c.npz",
        "loss_factor": LOSS,
        "fixed": None if is_free else size,
    }
    model = prepared(
        {"p": part},
        outputs=[point("p", 1), point("p", 77)],
        frequencies={"start": 5, "stop": 300, "step": 15},
    )
    own = slice(None if is_free else -1)
    for omega, found in zip(
        2 * np.pi * model.frequencies, model.assembly().nominal().T, strict=True
    ):
        whole = (stiffness * (1 + 1j * LOSS) - omega**2 * mass + 1j * omega * damper).tocsc()[
            own, own
        ]
        exact = sparse.linalg.spsolve(whole, np.eye(whole.shape[0])[0])[[0, 76]]
        np.testing.assert_allclose(found, exact, atol=3e-4 * abs(exact).max())
    assert len(model.prepared[0].modal.mass) < 100
    assert np.count_nonzero(model.prepared[0].modal.stiffness == 0) == is_free


@pytest.mark.parametrize("spring", [0, 1e3, 1e9])
def test_a_massless_connector_between_two_masses(prepared, inverse, rng, spring):
    link = np.array([[1, -1], [-1, 1]])
    connector = {"damping": (2 * link).tolist()}
    connector |= {"stiffness": (spring * link).tolist(), "dispersion": 1e-9} if spring else {}
    model = prepared(
        {"a": {"stiffness": 1e4, "mass": 1}, "link": connector, "b": {"mass": 2}},
        joints=[[point("a", 1), point("link", 1)], [point("link", 2), point("b", 1)]],
        outputs=point("link", 2),
    )
    stiffness, mass, assembly = spring * link + np.diag([1e4, 0]), np.diag([1, 2]), model.assembly()
    exact = inverse(stiffness, mass, HERTZ, 2 * link)[:, 1, 0]
    np.testing.assert_allclose(assembly.nominal()[0], exact, rtol=1e-7)
    drawn = assembly.sample(3, rng.spawn(3), explain=True).magnitudes[:, 0]
    np.testing.assert_allclose(drawn, [abs(exact)] * 3, rtol=1e-5)
    squares = linalg.eigvalsh(stiffness, mass)
    np.testing.assert_allclose(assembly.natural_frequencies() ** 2, squares, rtol=1e-7)


@pytest.mark.parametrize(
    ("stiffness", "mass", "damping"),
    [
        pytest.param([[1e4, 0], [0, 0]], [1, 0], [[5, -5], [-5, 10]], id="a dof between dampers"),
        pytest.param([[1e4, -1e4], [-1e4, 1e30]], [1, 1], [1, 0], id="a penalty spring"),
    ],
)
def test_odd_matrices_equal_a_direct_solve(prepared, inverse, stiffness, mass, damping):
    model = prepared({"p": {"stiffness": stiffness, "mass": mass, "damping": damping}})
    viscous = np.diag(damping) if np.ndim(damping) == 1 else np.array(damping)
    exact = inverse(np.array(stiffness), np.diag(mass), HERTZ, viscous)[:, 0, 0]
    np.testing.assert_allclose(model.assembly().nominal()[0], exact, rtol=1e-9)


@pytest.mark.parametrize(("dampers", "size"), [(2, 1e3), (40, 20), (40, 1e5)])
def test_many_modes_that_damping_couples(prepared, inverse, rng, dampers, size):
    """Few dampers, weak ones that iteration solves, and strong ones that it leaves open."""
    stiffness = 1e6 * (2 * np.eye(40) - np.eye(40, k=1) - np.eye(40, k=-1))
    damper = size * rng.lognormal(0, 2, 40) * (np.arange(40) < dampers)
    part = {"stiffness": stiffness.tolist(), "mass": [1] * 40, "damping": damper.tolist()}
    part["structural_damping"] = (10 * damper).tolist()
    exact = inverse(stiffness + 10j * np.diag(damper), np.eye(40), HERTZ, np.diag(damper))
    found = prepared({"p": part}, outputs=point("p", 2)).assembly().nominal()[0]
    np.testing.assert_allclose(found, exact[:, 1, 0], rtol=1e-7)


def test_an_undamped_part_exactly_at_its_own_resonance(prepared):
    tuned = (2 * np.pi * 10) ** 2
    model = prepared(
        {"a": {"stiffness": tuned, "mass": 1}, "b": {"stiffness": 1e3, "mass": 2}},
        joints=[point("a", 1), point("b", 1)],
    )
    exact = 1 / (tuned + 1e3 - 3 * (2 * np.pi * HERTZ) ** 2)
    np.testing.assert_allclose(model.assembly().nominal()[0], exact, rtol=1e-7)


@pytest.mark.parametrize(("count", "stop"), [(2, 1e-4), (16, 10)])
def test_the_static_response_of_a_chain_of_free_beams(prepared, steel, count, stop):
    free = steel | {"length": 1, "elements": 2}
    parts = {
        str(k): {"beam": free | ({} if k else {"ends": ["clamped", "free"]})} for k in range(count)
    }
    tip = point(str(count - 1), 1, at=1)
    model = prepared(
        parts,
        joints=[
            [point(str(k), dof, at=1), point(str(k + 1), dof, at=0)]
            for k in range(count - 1)
            for dof in (1, 2)
        ],
        loads=tip,
        outputs=tip,
        frequencies={"start": 0, "stop": stop, "step": stop},
    )
    rigidity = steel["E"] * np.pi * steel["radius"] ** 4 / 4
    assert model.assembly().nominal()[0, 0] * rigidity == pytest.approx(count**3 / 3, rel=1e-4)


@pytest.mark.parametrize("modes", [None, 24])
def test_a_large_part_keeps_every_copy_of_a_repeated_mode(prepared, modes):
    steps = sparse.diags_array([1.0, -1.0], offsets=[0, 1], shape=(49, 50))
    sparse.save_npz("k.npz", sparse.block_diag([1e8 * steps.T @ steps] * 12, "csr"))
    part = {"stiffness": "k.npz", "mass": [1] * 600, "modes": modes}
    model = prepared({"p": part}, frequencies={"start": 60, "stop": 60, "step": 1})
    exact = np.repeat([0, 2e4 * np.sin(np.pi / 100)], 12)
    np.testing.assert_allclose(model.assembly().natural_frequencies()[:24], exact, rtol=1e-8)


def test_a_force_close_to_a_clamp(prepared, steel):
    near, line = point("p", 1, at=0.024), {"start": 0, "stop": 0, "step": 1}
    part = {"beam": steel | {"length": 1, "ends": ["clamped", "free"]}}
    found = prepared({"p": part}, loads=near, outputs=near, frequencies=line).assembly().nominal()
    rigidity = steel["E"] * np.pi * steel["radius"] ** 4 / 4
    assert found[0, 0] * rigidity == pytest.approx(0.024**3 / 3, rel=2e-3)
