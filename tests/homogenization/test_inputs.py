import numpy as np
import pandas as pd
import pytest
from PIL import Image

from stochflow.config import validate_config
from stochflow.errors import InputError
from stochflow.homogenization.images import read_images
from stochflow.homogenization.materials import given_bounds, phase_stiffnesses
from stochflow.homogenization.measurements import read_matrices, read_pairs
from stochflow.homogenization.results import entry_columns
from stochflow.runtime.reading.table import read_table

SOLID = {"E": 70, "nu": 0.3}
LABELS = np.random.default_rng(0).integers(2, size=(20, 30), dtype=np.uint8)
VOLUME = np.random.default_rng(0).integers(2, size=(12, 5, 6), dtype=np.uint8)
RED_BLUE = np.array([[255, 0, 0], [0, 0, 255]], dtype=np.uint8)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(**keys):
    return validate_config({"studies": {"s": {"kind": "homogenization", **keys}}}).studies["s"]


def read(images, labels=(0, 1), **keys):
    settings = study(images=images, phases=dict.fromkeys(labels, SOLID), **keys)
    return list(read_images(settings).values())


def palette(colours):
    image = Image.fromarray(LABELS)
    image.putpalette(np.ravel(colours).tolist())
    return image


@pytest.mark.parametrize(
    ("name", "image", "labels"),
    [
        ("grey.png", Image.fromarray(255 * LABELS), (0, 255)),
        ("grey.BMP", Image.fromarray(255 * LABELS), ("black", "#FFFFFF")),
        ("bits.png", Image.fromarray(LABELS > 0), (False, True)),
        ("bits.tif", Image.fromarray(LABELS > 0), (0, 255)),
        ("deep.png", Image.fromarray(1000 * LABELS.astype(np.uint16)), (0, 1000)),
        ("float.tiff", Image.fromarray(LABELS.astype(np.float32)), (0, 1)),
        ("rgb.png", Image.fromarray(RED_BLUE[LABELS]), ("red", "#0000ff")),
        ("rgba.png", Image.fromarray(200 * LABELS).convert("RGBA"), (0, 200)),
        ("indexed.png", palette(RED_BLUE), (0, 1)),
        ("indexed.png", palette(RED_BLUE), ("red", "blue")),
        ("indexed.gif", palette([[255] * 3, [0] * 3]), (255, 0)),
    ],
)
def test_images_as_people_save_them(name, image, labels):
    image.save(name)
    np.testing.assert_array_equal(read(name, labels), [LABELS])


def test_a_tiff_whose_zero_is_white_keeps_its_stored_labels(tmp_path):
    Image.fromarray(LABELS).save("a.tif")
    black, white = (b"\x06\x01\x03\x00\x01\x00\x00\x00" + bytes([zero]) for zero in (1, 0))
    (tmp_path / "b.tif").write_bytes((tmp_path / "a.tif").read_bytes().replace(black, white))
    with Image.open("b.tif") as file:
        assert file.tag_v2[262] == 0
    np.testing.assert_array_equal(read("b.tif"), [LABELS])


def test_volumes_as_people_save_them(tmp_path):
    pages = list(map(Image.fromarray, VOLUME))
    pages[0].save("pages.tif", save_all=True, append_images=pages[1:], compression="tiff_lzw")
    (tmp_path / "slices").mkdir()
    for number, page in enumerate(pages):
        page.save(f"slices/z{number}.png")
    np.save("a.npy", np.asfortranarray(VOLUME, float))
    np.savez("b.npz", labels=VOLUME > 0, spacing=[1.0])
    VOLUME.astype("<u2").tofile("c.raw")
    for images, keys in [
        ("pages.tif", {}),
        ("slices", {"stack": True}),
        ("slices/*.png", {"stack": True}),
        ("a.npy", {}),
        ("b.npz", {"array": "labels"}),
        ("c.raw", {"shape": [12, 5, 6], "dtype": "uint16"}),
    ]:
        np.testing.assert_array_equal(read(images, **keys), [VOLUME])
    assert len(read("slices")) == 12


@pytest.mark.parametrize(
    ("images", "keys", "message"),
    [
        ("photo.png", {}, "photo.png: it has 200 different values, as a photograph"),
        ("three.png", {}, "three.png: `phases` has no material for the label 2"),
        ("c.raw", {}, "c.raw: a raw file does not state its size"),
        ("c.raw", {"shape": [12, 5, 7]}, r"c.raw: it has 360 bytes, but `shape: \[12, 5, 7\]`"),
        ("two.npz", {}, "two.npz: it holds the arrays a, b; choose one with `array`"),
        ("objects.npy", {}, "objects.npy cannot be read"),
        ("cut.png", {}, "cut.png cannot be read"),
        ("colours.npy", {}, "colour channels"),
        (["a.png", "a.png"], {}, "twice"),
        (["a.png", "c.raw"], {"shape": [12, 5, 6]}, "c.raw is 12 × 5 × 6 and a.png is 20 × 30"),
        ("a.png", {"labels": ["ferrite", 1]}, "'ferrite' is neither a label nor a colour"),
        ("*.jpg", {}, r"there is no file \*.jpg"),
    ],
)
def test_bad_images_are_named(tmp_path, images, keys, message):
    Image.fromarray(LABELS).save("a.png")
    Image.fromarray(LABELS + LABELS[::-1]).save("three.png")
    Image.fromarray(np.arange(200, dtype=np.uint8).reshape(10, 20)).save("photo.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:80])
    VOLUME.tofile("c.raw")
    np.savez("two.npz", a=LABELS, b=LABELS)
    np.save("objects.npy", LABELS.astype(object))
    np.save("colours.npy", RED_BLUE[LABELS])
    with pytest.raises(InputError, match=message):
        read(images, **keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"phases": {0: SOLID, 1: {"E": 1, "nu": 0.5}}}, "key `phases.1`: `nu` is 0.5"),
        ({"phases": {0: SOLID, 1: {"E": 1}}}, "needs `E` and `nu`"),
        ({"phases": {0: SOLID, 1: {"e": 1, "nu": 0}}}, "no key `e`; write `E`"),
        ({"phases": {0: SOLID, 1: {"stiffness": [[1, 2], [3, 1]]}}}, "entries 1,2 and 2,1 differ"),
        ({"windw": 8}, "write `window`"),
        ({"inclusions": None}, "the key `images` is missing"),
        ({"inclusions": {"size": 10**5}}, "limited to"),
        ({"moments": {"mean": [[1]], "dispersion": 0.1}}, "exclude each other"),
        ({"inclusions": None, "moments": {"mean": [[1]]}}, "describe no law"),
        ({"inclusions": None, "parameters": {"a": 2, "b": 3}}, "`parameters` needs `bounds`"),
        ({"bounds": "hill"}, "key `bounds`: 'hill' will not do"),
        ({"bounds": {"fractions": {2: 0.1}}}, "names '2', which `phases` lacks"),
    ],
)
def test_config_mistakes_get_one_sentence(keys, message):
    with pytest.raises(InputError, match=message):
        study(**{"inclusions": {}, "phases": {0: SOLID, 1: "pore"}} | keys)


def test_materials_as_people_type_them(alloy, bounds):
    phases = {0: {"E": "73e9", "nu": "0.33"}, 1: {"stiffness": alloy[1].tolist()}}
    settings = study(
        inclusions={}, phases=phases, law="Kummer_Beta", bounds={"fractions": {1: [0.01, 0.05]}}
    )
    assert settings.law == "kummer-beta"
    np.testing.assert_allclose(phase_stiffnesses(settings, 2), alloy)
    np.testing.assert_allclose(given_bounds(settings, 3).lower, bounds.lower)


def pairs(frame, bounds, **keys):
    frame.to_csv("pairs.csv", index=False)
    sides = {"lower": bounds.lower.tolist(), "upper": bounds.upper.tolist()}
    settings = study(pairs="pairs.csv", bounds=sides, **keys)
    return read_pairs(read_table(settings.pairs), settings)


@pytest.fixture
def readings(specimens):
    stresses = 1e6 * np.tile(np.eye(3) + 0.2, (2, 1))
    strains = np.linalg.solve(specimens[:2].repeat(3, axis=0), stresses[..., None])[..., 0]
    frame = pd.DataFrame(
        np.hstack([stresses, strains]), columns=["sxx", "syy", "sxy", "exx", "eyy", "gxy"]
    )
    return frame.assign(Specimen=["A", None, None, "B", "B", "B"])


def test_pairs_give_back_their_specimens_in_any_spelling(readings, specimens, bounds):
    names = ["Sigma_11 (Pa)", "σ22", "tau_xy", "eps_11 [%]", "strain yy (µε)", "e12", "sample id"]
    other = readings.eval("exx = 100 * exx\neyy = 1e6 * eyy\ngxy = gxy / 2").set_axis(names, axis=1)
    for frame, keys in (readings, {}), (other, {"shear": "tensor"}):
        found = pairs(frame, bounds, **keys)
        np.testing.assert_allclose(found.matrices, specimens[:2], atol=1e-9 * specimens.max())
    with pytest.raises(InputError, match="'e12' could be the engineering shear strain or half"):
        pairs(other, bounds)


def test_bad_pairs_are_named(readings, bounds):
    with pytest.raises(InputError, match="has no column 'eyy'"):
        pairs(readings.drop(columns="eyy"), bounds)
    readings.loc[3:, ["exx", "eyy", "gxy"]] *= 100
    with pytest.raises(InputError, match=r"pairs\.csv, specimen B lies outside the bounds"):
        pairs(readings, bounds)


def test_tables_of_matrices(tmp_path, specimens):
    frame, path = pd.DataFrame(entry_columns(specimens[:4])), tmp_path / "c.csv"

    def through_a_file(table):
        table.to_csv(path)
        return read_matrices(read_table(path)).matrices

    np.testing.assert_allclose(through_a_file(frame.assign(C21=frame["c12"])), specimens[:4])
    for broken, message in [
        (frame.drop(columns="c23"), "no column 'c23'"),
        (frame.assign(c21=2 * frame["c12"]), "line 2, column 'c21'.* differs from 'c12'"),
        (frame.assign(c33=[1e10, 1e10, -1, 1e10]), "line 4: the matrix is not positive definite"),
    ]:
        with pytest.raises(InputError, match=message):
            through_a_file(broken)


def test_a_palette_image_of_one_phase_is_read_like_the_others():
    for index in 0, 1:
        image = Image.fromarray(np.full((4, 4), index, dtype=np.uint8))
        image.putpalette([255] * 3 + [0] * 3)
        image.save("flat.png")
        assert read("flat.png", (0, 1))[0].tolist() == read("flat.png", (255, 0))[0].tolist()
        assert np.all(read("flat.png", (0, 1))[0] == index)


def test_strain_units_are_applied_or_refused(tmp_path, readings, specimens, bounds):
    strains = ["exx", "eyy", "gxy"]
    micro = readings.assign(**1e6 * readings[strains]).rename(columns={"Specimen": "Coupon #"})
    below = pd.DataFrame(
        [dict.fromkeys(strains, "(um/m)") | dict.fromkeys(["sxx", "syy", "sxy"], "Pa")]
    )
    for frame in (
        micro.rename(columns={name: f"{name} [μstrain]" for name in strains}),
        pd.concat([micro[:0], below, micro]),
    ):
        np.testing.assert_allclose(
            pairs(frame, bounds).matrices, specimens[:2], atol=1e-9 * specimens.max()
        )
    with pytest.raises(InputError, match="unknown unit 'mm'"):
        pairs(readings.rename(columns={"exx": "exx (mm)"}), bounds)


def test_exact_pairs_just_outside_the_bounds_and_summary_rows_are_refused(readings, bounds):
    stresses = readings[["exx", "eyy", "gxy"]].to_numpy() @ (1.04 * bounds.upper)
    with pytest.raises(InputError, match="specimen A lies outside the bounds"):
        pairs(readings.assign(**dict(zip(["sxx", "syy", "sxy"], stresses.T, strict=True))), bounds)
    with pytest.raises(InputError, match=r"line 7.*'Mean' is no specimen"):
        pairs(readings.assign(Specimen=[*"AAABB", "Mean"]), bounds)
