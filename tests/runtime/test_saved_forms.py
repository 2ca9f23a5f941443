"""Each kind reads the same from its sample table, however that is saved."""

import csv
import gzip
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stochflow.calibration.settings import Readings
from stochflow.calibration.specimens import read_specimens
from stochflow.config import validate_config
from stochflow.deconvolution.records import read_records
from stochflow.deconvolution.settings import Reading
from stochflow.design import candidates
from stochflow.dynamics.frf_files import read_curves
from stochflow.dynamics.part_settings import Substructure
from stochflow.errors import InputError
from stochflow.field.preprocess import preprocess
from stochflow.field.settings import Preprocessing
from stochflow.homogenization.measurements import read_matrices, read_pairs
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.step import Step
from stochflow.surrogate import reading as surrogate
from stochflow.surrogate.layout import Layout

RNG = np.random.default_rng(0)
TIMES = pd.date_range("2024-10-26 21:00", periods=24, freq="30min")  # as UTC, over a clock change


def study(**keys):
    return validate_config({"studies": {"s": keys}}).studies["s"]


def noisy(mean, count):
    return (mean * RNG.uniform(0.8, 1.2, count)).round(4)


def field(path, **keys):
    found = preprocess([path], Preprocessing(time="time", segment=2, **keys))
    return {name.lower(): own for name, own in zip(found.points, found.values.T, strict=True)}


def episodes(path):
    return {
        each.name: [each.inputs.times, each.inputs.values, each.outputs.times, each.outputs.values]
        for each in read_records([path], Reading())
    }


def pairs(path):
    bounds = {"lower": (1e3 * np.eye(3)).tolist(), "upper": (1e6 * np.eye(3)).tolist()}
    keys = study(kind="homogenization", pairs=str(path), bounds=bounds)
    return read_pairs(read_table(path), keys).matrices


def frfs(path):
    curves = read_curves([path], Substructure(frf=str(path)))
    return {pair: [each.frequencies, each.values] for pair, each in curves.items()}


GRID = study(
    kind="surrogate", parameters={"a": {"uniform": [-3, 5]}, "k": {"uniform": [1, 2]}}, nodes=4
).model_dump()


def grid_results(path):
    return surrogate.read_runs(surrogate.user_table(path, GRID), Layout.of(GRID), GRID)[0].values


def points(path):
    table = surrogate.user_table(path, GRID)
    return surrogate.read_points(table, surrogate.columns_of(table, ["a", "k"], {}))


def line(path):
    (source := path.parent / "model.py").write_text("def line(a, x): return a * x")
    keys = study(kind="propagation", model=f"{source}:line", parameters={"a": {"normal": [0, 1]}})
    return UserModel(Step("s", "run", keys.model_dump(mode="json"), {}, {}))


def model_data(path):
    return line(path).data(read_table(path), ["a"])


def calibration(path):
    keys = Readings(data=str(path), observed="y", specimen="specimen")
    found = read_specimens(read_table(path), keys, model_data(path))[1]
    return {each.label: [each.positions, each.readings] for each in found}


def design(path):
    data = candidates.arguments(line(path), table := read_table(path), ["a"])
    return [data, candidates.noise_of("std", None, table, data).std]


@dataclass(frozen=True)
class Sample:
    frame: pd.DataFrame
    read: Callable
    number: str
    """A column that is read."""
    has_own_order: bool = False


def with_gap(values):
    return np.where(np.arange(len(values)) == 3, np.nan, values)


RECORD = pd.DataFrame({"time": TIMES, "Tø (°C)": with_gap(noisy(9, 24)), "p": noisy(1500, 24)})
PAIRED = {"input": with_gap(noisy(0.05, 24)), "output": noisy(0.03, 24)}
STRESSES = 1200.5 * np.tile(np.eye(3) - 0.25, (2, 1))
SAMPLES = {
    "field": Sample(RECORD, field, "p", True),
    "long field": Sample(
        RECORD.melt("time", var_name="probe"),
        lambda path: field(path, sensor="probe", value="value"),
        "value",
        True,
    ),
    "signals": Sample(
        pd.DataFrame({"episode": "007", "time": TIMES, "output": PAIRED["input"]}),
        episodes,
        "output",
        True,
    ),
    "training": Sample(
        pd.DataFrame(
            {"episode": np.repeat(["Zoë", "Al"], 12), "time": np.arange(24) / 2, **PAIRED}
        ),
        episodes,
        "output",
        True,
    ),
    "pairs": Sample(
        pd.DataFrame(
            np.hstack([STRESSES, STRESSES / [5e4, 4e4, 2e4]]),
            columns=["sxx (MPa)", "syy (MPa)", "sxy (MPa)", "exx", "eyy", "gxy"],
        ).assign(specimen=np.repeat(["North", "South"], 3)),
        pairs,
        "exx",
    ),
    "matrices": Sample(
        pd.DataFrame({"c11": noisy(1500, 5), "c12": noisy(-30, 5), "c22": noisy(90, 5)}),
        lambda path: read_matrices(read_table(path)).matrices,
        "c12",
    ),
    "frfs": Sample(
        pd.DataFrame(
            {"frequency (Hz)": [0.5, 2, 1200.5] * 2, "response": np.repeat([1, 2], 3)}
        ).assign(reference=1, real=noisy(2, 6), imag=noisy(-0.1, 6)),
        frfs,
        "real",
        True,
    ),
    "grid results": Sample(
        pd.DataFrame(Layout.of(GRID).points, columns=["a", "k"]).assign(lift=noisy(1500, 16)),
        grid_results,
        "lift",
        True,
    ),
    "points": Sample(pd.DataFrame({"a": noisy(-2, 5), "k": noisy(1.5, 5)}), points, "k"),
    "calibration": Sample(
        pd.DataFrame({"specimen": np.repeat(["1.1", "1.10"], 4), "x": noisy(1500, 8)}).assign(
            y=with_gap(noisy(-3, 8))
        ),
        calibration,
        "y",
    ),
    "design": Sample(
        pd.DataFrame({"name": [*"ABCD"], "x": noisy(1500, 4), "std": noisy(0.1, 4)}), design, "x"
    ),
    "propagation": Sample(pd.DataFrame({"x": noisy(1500, 5)}), model_data, "x"),
}
DATES = ["%d.%m.%Y %H:%M", "%m/%d/%y %I:%M:%S %p", "%Y/%m/%d %H:%M", "%d-%b-%y %H:%M", "%Y%m%d%H%M"]
ABOVE = ["", "Survey of the lake\n\n", "# exported 2024, by hand\n", "Logger: 7\nRate: 2 Hz\n\n"]
TEXT_FORMS = st.fixed_dictionaries(
    {
        "marks": st.sampled_from([",.", ";,", ";.", "\t,", "\t.", ",,"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "above": st.sampled_from(ABOVE),
        "na_rep": st.sampled_from(["", "NA", "n/a", "#N/A", "-", "NULL", "-999", "-9999.9"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "is_packed": st.booleans(),
    }
)


def save_text(frame, folder, marks, encoding, newline, above, is_packed, **options):
    text = above + frame.to_csv(index=False, sep=marks[0], decimal=marks[1], **options)
    content = text.replace("\n", newline).encode(encoding)
    path = folder / ("table.CSV.GZ" if is_packed else "table.csv")
    path.write_bytes(gzip.compress(content) if is_packed else content)
    return path


def retyped(frame, draw, sample):
    if sample.has_own_order and draw(st.booleans()):
        frame = frame[::-1]
    if "time" in frame.select_dtypes("datetime"):
        local = frame["time"].dt.tz_localize("UTC").dt.tz_convert("Europe/Berlin").astype(str)
        written = [frame["time"], local, *map(frame["time"].dt.strftime, DATES)]
        frame = frame.assign(time=written[draw(st.integers(0, len(written) - 1))])
    frame = frame.rename(columns=draw(st.sampled_from([str, str.upper, " {} ".format])))
    return frame.assign(**{"": np.nan}) if draw(st.booleans()) else frame


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    def read(sample):
        sample.frame.to_csv(path := tmp_path_factory.mktemp("clean") / "table.csv", index=False)
        return sample.read(path)

    return {kind: read(sample) for kind, sample in SAMPLES.items()}


def assert_same(found, expected):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys()
        found, expected = [found[key] for key in expected], list(expected.values())
    if isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-9)


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=12)
@given(form=TEXT_FORMS, data=st.data())
def test_text_gives_the_clean_result(tmp_path_factory, clean, kind, form, data):
    frame = retyped(SAMPLES[kind].frame, data.draw, SAMPLES[kind])
    path = save_text(frame, tmp_path_factory.mktemp("text"), **form)
    assert_same(SAMPLES[kind].read(path), clean[kind])


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=4)
@given(is_text=st.booleans(), corner=st.integers(0, 2), data=st.data())
def test_workbooks_and_parquet_give_the_clean_result(
    tmp_path_factory, clean, kind, is_text, corner, data
):
    sample, folder = SAMPLES[kind], tmp_path_factory.mktemp("binary")
    frame = retyped(sample.frame.astype({sample.number: str} if is_text else {}), data.draw, sample)
    frame.to_parquet(folder / "table.parquet")
    frame.to_excel(folder / "table.xlsx", index=False, startrow=corner, startcol=corner)
    for name in "table.parquet", "table.xlsx":
        assert_same(sample.read(folder / name), clean[kind])


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_word_among_numbers_is_named(tmp_path, kind):
    sample = SAMPLES[kind]
    for row in 0, 2:
        spoilt = sample.frame[sample.number].astype(object).mask(sample.frame.index == row, "low")
        sample.frame.assign(**{sample.number: spoilt}).to_csv(tmp_path / "a.csv", index=False)
        with pytest.raises(InputError, match=f"(line|lines 1 and) {row + 2}"):
            sample.read(tmp_path / "a.csv")


@pytest.mark.parametrize("kind", ["pairs", "matrices", "grid results", "design"])
def test_a_fill_value_is_refused_where_a_gap_is(tmp_path, kind):
    frame = SAMPLES[kind].frame.copy()
    frame.loc[2, SAMPLES[kind].number] = -999
    frame.to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match=r"line 4.*looks like a fill value.*`fill_values: keep`"):
        SAMPLES[kind].read(tmp_path / "a.csv")
