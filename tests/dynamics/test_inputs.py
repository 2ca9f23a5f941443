from pathlib import Path

import numpy as np
import pytest
from scipy import io, sparse

from stochflow.dynamics.matrix_files import read_matrices
from stochflow.dynamics.methods.natural import peaks
from stochflow.dynamics.part_settings import Matrix
from stochflow.errors import InputError

CHAIN = [[2e4, -1e4], [-1e4, 1e4]]
FREE = [[1e4, -1e4], [-1e4, 1e4]]
HARWELL_BOEING = """\
A chain                                                                 CHAIN
             3             1             1             1             0
RSA                        2             2             3             0
(3I1)           (3I1)           (1P3D10.3)
134
122
 2.000D+04-1.000D+04 1.000D+04
"""


@pytest.mark.parametrize(
    ("stiffness", "mass", "eigenvalues"),
    [
        ("bcsstk01.rsa", "bcsstm01.mtx", [27.2705, 69.6738, 77.5222]),
        ("bcsstk04.mtx", "bcsstm04.mat", [43.265, 43.8497, 49.4537]),
    ],
)
def test_real_matrices_with_singular_masses(prepared, measured, stiffness, mass, eigenvalues):
    files = {
        "stiffness": str(measured(f"dynamics/{stiffness}")),
        "mass": str(measured(f"dynamics/{mass}")),
    }
    np.testing.assert_allclose(
        prepared({"p": files}).assembly().natural_frequencies()[:3] ** 2, eigenvalues, rtol=1e-5
    )


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("k.mtx", lambda path: io.mmwrite(path, sparse.coo_array(CHAIN), symmetry="symmetric")),
        ("K.MTX", lambda path: io.mmwrite(path.open("wb", buffering=0), np.array(CHAIN))),
        ("k.rsa", lambda path: path.write_text(HARWELL_BOEING)),
        ("k.rua", lambda path: io.hb_write(path, sparse.csc_array(CHAIN))),
        ("k.mat", lambda path: io.savemat(path, {"K": sparse.csc_array(CHAIN), "M": np.eye(2)})),
        ("k.npz", lambda path: sparse.save_npz(path, sparse.csr_array(CHAIN))),
        ("k.txt", lambda path: path.write_text("2e4,-1e4,\n-1e4,1e4,\n")),
        ("k.csv", lambda path: path.write_text("2e4;-1e4\r\n-10000,0;1e4\r\n")),
    ],
)
def test_each_matrix_format(tmp_path, name, write):
    write(tmp_path / name)
    [matrix] = read_matrices(Matrix.model_validate(str(tmp_path / name)), "stiffness")
    assert matrix.toarray().tolist() == CHAIN


def test_mobility_in_a_table_and_signed_directions_in_g(prepared, inverse, uff):
    hertz = np.arange(1.0, 31)
    frfs, factors = inverse(np.multiply(CHAIN, 1 + 0.01j), np.eye(2), hertz), 2j * np.pi * hertz
    rows = [
        f"{f},{i + 1},1,{h.real!s},{h.imag!s}"
        for i in (1, 0)
        for f, h in zip(hertz, factors * frfs[:, i, 0], strict=True)
    ]
    Path("frf.csv").write_text(
        "\n".join(["Frequency (Hz),Response,Reference,Real,Imaginary", *rows[::-1]])
    )
    in_g = frfs * factors[:, None, None] ** 2 * [[1, -1], [-1, 1]] / 9.80665
    for part, dofs in [
        ({"frf": "frf.csv", "quantity": "Mobility"}, [{"dof": 1}, {"dof": 2}]),
        (
            {"frf": uff("a.unv", hertz, in_g, [(7, 3), (9, -1)], 12, ordinate_axis_units_lab="g")},
            [{"node": 7, "dof": 3}, {"node": 9}],
        ),
    ]:
        first, second = ({"part": "p", **each} for each in dofs)
        model = prepared({"p": part}, loads=first, outputs=second, frequencies=None)
        np.testing.assert_allclose(model.assembly().nominal()[0], frfs[:, 1, 0], rtol=1e-10)


@pytest.mark.parametrize(
    ("part", "keys", "words"),
    [
        ({"dispersion": 0.66}, {}, "'p': the dispersion of its .* size 2 allows less than 0.6547"),
        ({"stiffness": [[2, -1], [0, 1]]}, {}, r"not symmetric: entry \(1, 2\)"),
        ({"stiffness": [[1, 2], [2, 1]]}, {}, "its stiffness is indefinite"),
        ({"stiffness": [1e9, -1e9]}, {}, "its stiffness is indefinite"),
        ({"mass": [1, -1e-3]}, {}, "its mass is indefinite"),
        ({"damping": [1, -1]}, {}, "its damping is indefinite"),
        ({"stiffness": FREE, "mass": None}, {}, "join each bare spring"),
        ({"mass": [1, 1, 1]}, {}, "a stiffness of 2 dof and a mass of 3 dof"),
        ({"damping": {"normal": [0.01, 0.01]}}, {}, "its `damping` can be -0.05"),
        ({"dispersion": {"damping": 0.1}}, {}, "no damping for a dispersion"),
        ({}, {"outputs": {"part": "p", "dof": 3}}, "no dof 3; choose from 1 to 2"),
        ({}, {"outputs": {"part": "q"}}, "no substructure 'q'"),
        ({}, {"outputs": {"part": "p", "at": 1}}, "`at` is for a beam or rod"),
        (
            {"stiffness": FREE},
            {"frequencies": {"start": 0, "stop": 9, "step": 1}},
            "no response at 0 Hz",
        ),
        ({}, {"frequencies": {"start": 0, "stop": 1e9, "step": 1}}, "100,000 frequencies"),
    ],
)
def test_faulty_matrices_are_named(prepared, part, keys, words):
    with pytest.raises(InputError, match=words):
        prepared({"p": {"stiffness": CHAIN, "mass": [1, 1]} | part}, **keys).assembly().nominal()


@pytest.mark.parametrize(
    ("member", "place", "words"),
    [
        ({}, {"at": {"uniform": [0.9, 1.1]}}, "`at` reaches 1.09998, off its length of 1"),
        ({}, {"at": 1, "dof": 3}, "no dof 3"),
        ({}, {"dof": 3}, "give `at`, or `elements`"),
        ({"area": 1}, {"at": 1}, "the section has area, radius"),
    ],
)
def test_faulty_members_are_named(prepared, steel, member, place, words):
    point = {"part": "p", **place}
    with pytest.raises(InputError, match=words):
        prepared(
            {"p": {"beam": steel | {"length": 1} | member}}, loads=point, outputs=point
        ).assembly()


@pytest.mark.parametrize(
    ("sign", "keys", "words"),
    [
        (1, {"frequencies": {"start": 1, "stop": 5, "step": 0.5}}, "a.uff has no line at 1.5 Hz"),
        (1, {"outputs": {"part": "p", "dof": 5}}, "its FRFs have no dof 5"),
        (-1, {}, "create energy"),
    ],
)
def test_faulty_frfs_are_named(prepared, inverse, uff, sign, keys, words):
    frfs = inverse(np.multiply(CHAIN, 1 + sign * 0.01j), np.eye(2), hertz := np.arange(1.0, 9))
    with pytest.raises(InputError, match=words):
        prepared(
            {"p": {"frf": uff("a.uff", hertz, frfs, [(1, 3), (2, 3)])}},
            **{"frequencies": None} | keys,
        )


def test_few_digits_blur_rigid_body_modes_but_never_hide_another(prepared, beam):
    def frequencies(elements):
        shifts = np.random.default_rng(0).uniform(-0.2, 0.2, elements - 1)
        nodes = np.r_[0, np.arange(1, elements) + shifts, elements] * 2.1 / elements
        rounded = [np.char.mod("%.5e", (each + each.T) / 2).astype(float) for each in beam(nodes)]
        part = {"stiffness": rounded[0].tolist(), "mass": rounded[1].tolist()}
        return prepared({"p": part}).assembly().natural_frequencies() / (2 * np.pi)

    np.testing.assert_allclose(frequencies(10)[:3], [0, 0, 50.945], rtol=1e-3)
    with pytest.raises(InputError, match="too few digits"):
        frequencies(40)


def test_noise_in_a_valley_is_no_peak(inverse, rng):
    hertz = np.arange(1, 40, 0.05)
    clean = inverse(np.multiply(CHAIN, 1 + 0.02j), np.eye(2), hertz)[:, 0, 0]
    noisy = abs(clean + 1e-5 * rng.normal(size=2 * len(hertz)).view(complex))
    exact = np.sqrt(np.linalg.eigvalsh(CHAIN)) / (2 * np.pi)
    np.testing.assert_allclose(hertz[peaks(noisy[None])], exact, atol=0.1)
