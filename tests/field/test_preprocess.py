import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from stochflow.errors import InputError
from stochflow.field.methods.glitches import find_glitches
from stochflow.field.methods.segments import segment_rows, split_trend, with_trend
from stochflow.field.preprocess import preprocess
from stochflow.field.settings import Preprocessing

SERIES = {"time": "time", "segment": 5}


@pytest.fixture
def record(rng):
    values = np.round(15 + signal.lfilter([0.1], [1, -0.9], rng.normal(size=(300, 3)), axis=0), 3)
    frame = pd.DataFrame(values, columns=["T2", "T5", "T10"])
    frame.insert(0, "time", pd.date_range("2024-03-13", periods=300, freq="min"))
    return frame


@pytest.fixture
def cut(tmp_path):
    def run(*frames, **keys):
        paths = [tmp_path / f"{number}.csv" for number in range(len(frames))]
        for frame, path in zip(frames, paths, strict=True):
            frame.to_csv(path, index=False)
        return preprocess(paths, Preprocessing(**keys))

    return run


@given(
    st.lists(st.sampled_from([1, 1, 1, 1, 1, 2, 0]), min_size=2, max_size=80),
    st.integers(1, 5),
    st.data(),
)
def test_segments_are_unbroken_disjoint_and_as_many_as_fit(steps, length, data):
    times = np.cumsum([1] * 100 + steps).astype(float)
    usable = np.array([True] * 100 + [data.draw(st.integers(0, 9)) > 0 for _ in steps])
    rows = segment_rows(times, usable, length)
    assert usable[rows].all()
    assert np.all(np.diff(times[rows]) == 1)
    assert len(np.unique(rows)) == rows.size
    left = np.setdiff1d(np.flatnonzero(usable), rows)
    for first in left:
        window = np.arange(first, first + length)
        assert not (np.isin(window, left).all() and np.all(np.diff(times[window]) == 1))


def test_detrending_is_scipys_and_leaves_a_steady_sensor_exactly_zero(rng):
    series = rng.normal(20, 1, (6, 3, 11))
    series[:, 2] = 20.1 + 0.3 * np.arange(11)
    fluctuations = split_trend(series, "linear")[1]
    np.testing.assert_allclose(fluctuations, signal.detrend(series), atol=1e-12)
    assert not fluctuations[:, 2].any()


def test_glitches_go_while_bursts_and_jumps_stay(rng):
    readings = 0.02 * rng.normal(size=(2000, 2))
    readings[500:530, 0] += 2 * rng.normal(size=30)
    readings[700:705, 1] += [0.5, 2, 3, 2, 0.5]
    readings[1000:, 0] += 5
    readings[1499] = np.nan
    planted = [[0, 1], [100, 0], [1200, 1], [1201, 1], [1500, 1]]
    readings[tuple(np.transpose(planted))] += 30
    assert np.argwhere(find_glitches(readings)).tolist() == planted


def test_rare_real_events_are_not_glitches(rng):
    rain = rng.exponential(5, 5000) * (rng.random(5000) < 0.03)
    flicker = np.where(np.arange(5000) % 2000 == 50, 4.01, 4)
    assert not find_glitches(np.column_stack([rain**3, flicker])).any()


def test_everything_left_out_is_accounted_for(cut, record):
    record.loc[12, "T5"], record.loc[100, "T2"], record.loc[200:204, "T10"] = np.nan, 40, -999
    result = cut(record.drop(index=[50, 51]), **SERIES)
    named = [
        (run["first"][11:16], run["reason"], run["sensors"])
        for run in result.excluded
        if run["sensors"]
    ]
    assert named == [
        ("00:12", "missing value", ["T5"]),
        ("01:40", "glitch", ["T2"]),
        ("03:20", "missing value", ["T10"]),
    ]
    assert 5 * len(result.values) + sum(run["rows"] for run in result.excluded) == 298
    assert result.points[4:6] == ["T2@4", "T5@0"]
    np.testing.assert_array_equal(result.values[0, 5:10], record["T5"][:5])
    assert cut(record, glitches="keep", **SERIES).values.max() == 40


def test_normalized_fluctuations_give_the_readings_back(cut, record):
    result = cut(record, detrend="linear", normalize=True, **SERIES)
    np.testing.assert_allclose(
        with_trend(result.trends, result.values, True), cut(record, **SERIES).values
    )


def test_windows_include_both_ends(cut, record):
    windows = [["2024-03-13 00:10", "2024-03-13 00:29"], ["2024-03-13 02:00", "2024-03-13 02:14"]]
    starts = cut(record, windows=windows, **SERIES).origins["start"]
    assert [start[11:16] for start in starts] == [
        "00:10",
        "00:15",
        "00:20",
        "00:25",
        "02:00",
        "02:05",
        "02:10",
    ]


def test_quiescent_spells_leave_out_the_storm(cut, record, rng):
    record.loc[100:149, "T5"] += 3 * rng.normal(size=50)
    record["pressure"] = 1e5 + 100 * rng.normal(size=300)
    starts = pd.to_datetime(cut(record, quiescent=True, **SERIES).origins["start"])
    assert not starts.isin(record["time"][100:150]).any()
    assert len(starts) >= 45


def test_other_arrangements_of_a_record_give_the_same_realizations(cut, record):
    clean = cut(record, **SERIES).values
    long = record.melt("time", var_name="probe", value_name="reading").sample(
        frac=1, random_state=0
    )
    for other in (
        cut(record[::-1], **SERIES),
        cut(pd.concat([record[:120], record[100:]]), **SERIES),
        cut(record[:150], record[150:].iloc[:, ::-1], **SERIES),
        cut(long, sensor="probe", value="reading", **SERIES),
    ):
        np.testing.assert_array_equal(other.values, clean)


def test_a_segment_spans_neither_two_files_nor_a_clock_change(cut, record):
    expected = cut(record.drop(index=[150, 151, 297, 298, 299]), **SERIES).values
    np.testing.assert_array_equal(cut(record[:152], record[152:], **SERIES).values, expected)
    record.loc[152:, "time"] -= pd.Timedelta(hours=1)
    np.testing.assert_array_equal(cut(record, **SERIES).values, expected)


def test_records_that_do_not_belong_together_are_refused(cut, record):
    with pytest.raises(InputError, match="time steps of 60 and 120"):
        cut(record[:100], record[100::2], **SERIES)
    with pytest.raises(InputError, match="share 20 rows"):
        cut(record[:120], record[100:], **SERIES)
    assert "T20" in cut(record[:100], record[100:].assign(T20=0.5), **SERIES).ignored


def test_a_sensor_stuck_at_zero_is_no_error_under_normalize(cut, record):
    assert (
        not cut(record.assign(T2=0.0), detrend="mean", normalize=True, **SERIES).values[:, :5].any()
    )


def test_labels_are_not_sensors_unless_asked_for(cut, record):
    frame = record.assign(
        Year=2000 + np.arange(300) // 7, n=np.arange(300), site="A", heat_index=0.5, blank=np.nan
    )
    assert cut(frame).sensors == ["T2", "T5", "T10", "heat_index"]
    assert cut(frame, columns=["t2", "N"]).sensors == ["T2", "n"]


@pytest.mark.parametrize(
    ("change", "keys", "message"),
    [
        (lambda r: r, {"columns": ["T20"]}, r"no column 'T20'; write 'T2'"),
        (lambda r: r, {"segment": 5}, "add `time: time`"),
        (lambda r: r, {"columns": "T2", "detrend": "linear"}, "add `time` and `segment`"),
        (lambda r: r[r.index % 4 > 0], SERIES, "unevenly spaced"),
        (lambda r: r.melt("time").assign(variable=1.5), SERIES, "`sensor` and `value`"),
        (lambda r: r[:20], SERIES, r"too few rows, as 20 give 4 .* lower `segment`"),
        (lambda r: r.assign(T5=r.T5.where(r.index % 4 > 0)), SERIES, "leave out 'T5'"),
        (
            lambda r: r.assign(T5=r.T5.astype(str).mask(r.index == 7, "err")),
            {},
            r"line 9, column 'T5': 'err'",
        ),
        (
            lambda r: r.assign(T5=r.T5 - 15),
            SERIES | {"detrend": "linear", "normalize": True},
            r"column 'T5' passes through",
        ),
        (lambda r: r.melt("time").sort_values("time"), SERIES, "`sensor` and `value`"),
        (lambda r: r, SERIES | {"windows": ["noon", "night"]}, "'noon' in `windows`"),
        (lambda r: r.assign(T2=1.5, T5=1.5, T10=1.5), {}, "no point varies"),
    ],
)
def test_bad_records_are_refused_by_name(cut, record, change, keys, message):
    with pytest.raises(InputError, match=message):
        cut(change(record), **keys)


def test_mendota_loses_its_one_corrupt_row(measured):
    settings = Preprocessing(time="DateTime", segment=11, detrend="linear")
    result = preprocess([measured("field/mendota.wtr")], settings)
    assert result.values.shape == (841, 253)
    assert [run["first"] for run in result.excluded if run["reason"] == "glitch"] == [
        "2009-07-25 03:43:00"
    ]


def test_the_excerpt_keeps_the_readings_and_marks_those_used(record, cut):
    windows = [["2024-03-13 00:20", "2024-03-13 00:54"], ["2024-03-13 02:00", "2024-03-13 02:39"]]
    excerpt = cut(record, time="time", segment=10, windows=windows).excerpt
    np.testing.assert_allclose(excerpt.readings, record.iloc[:, 1:])
    assert excerpt.time_unit == "min"
    assert [excerpt.times[rows[[0, -1]]].tolist() for rows in excerpt.spells()] == [
        [20, 49],
        [120, 159],
    ]
