import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stochflow.errors import InputError
from stochflow.runtime.reading.settings import TableFormat
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.reading.times import times
from stochflow.runtime.reading.values import numbers, readings

FRAME = pd.DataFrame(
    {
        "time": pd.date_range("2024-01-13", periods=6, freq="6h"),
        "T °C": [1.5, -2.25, np.nan, 1e-7, 12.0, 3.125],
        "depth": [1, 2, 3, 5, 8, 13],
    }
)
SECONDS = 1705104000 + 21600 * np.arange(6)


def assert_is_the_frame(path):
    table = read_table(path)
    np.testing.assert_array_equal(times(table, table.name("TIME")).values, SECONDS)
    for name in "T °C", "depth":
        np.testing.assert_array_equal(readings(table, name), FRAME[name])


@pytest.fixture
def read(tmp_path):
    def from_text(text, **keys):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "data.csv", TableFormat(**keys))

    return from_text


@given(
    marks=st.sampled_from(
        [(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", "."), ("|", ".")]
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    dates=st.sampled_from(
        [
            None,
            "%d.%m.%Y %H:%M",
            "%m/%d/%y %I:%M:%S %p",
            "%Y/%m/%d %H:%M",
            "%d %b %Y %H:%M",
            "%Y-%m-%dT%H:%M:%SZ",
        ]
    ),
    missing=st.sampled_from(["", "NA", "n/a", "#N/A", "-", "-9999", "NaN"]),
    above=st.sampled_from(["", "Lake survey\n\n", "# exported 2024, by hand\n"]),
    quoting=st.sampled_from([0, 1]),
)
def test_a_table_as_people_save_it(
    tmp_path_factory, marks, encoding, newline, dates, missing, above, quoting
):
    text = FRAME.to_csv(
        index=False,
        sep=marks[0],
        decimal=marks[1],
        date_format=dates,
        na_rep=missing,
        quoting=quoting,
    )
    path = tmp_path_factory.mktemp("reading") / "data.txt"
    path.write_text(above + text + "\n\n", encoding=encoding, newline=newline)
    assert_is_the_frame(path)


def test_parquet_workbooks_and_gzip(tmp_path):
    FRAME.to_parquet(tmp_path / "a.parquet")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"About": ["A survey"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, index=False, startrow=2, startcol=1)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(FRAME.to_csv().encode()))
    for name in "a.parquet", "a.xlsx", "a.csv.gz":
        assert_is_the_frame(tmp_path / name)


def test_dates_written_as_one_number(read):
    assert np.diff(times(read("t,x\n20240131,1\n20240201,2\n"), "t").values) == 86400
    assert np.diff(times(read("t,x\n202401310030,1\n202401310100,2\n"), "t").values) == 1800
    assert np.diff(times(read("t,x\n20000000,1\n20000050,2\n"), "t").values) == 50


def test_a_window_takes_a_whole_last_day_and_needs_the_files_zone(read):
    start, stop = times(read("t,x\n2024-01-01 00:00,1\n"), "t").window("2024-01-02", "2024-01-02")
    assert stop - start == pytest.approx(86400)
    zoned = times(read("t,x\n2024-01-01 10:00+10:00,1\n"), "t")
    assert zoned.window("2024-01-01 00:00Z", "2024-01-01 01:00Z")[0] == zoned.values[0]
    with pytest.raises(InputError, match="has a zone; add one"):
        zoned.window("2024-01-01 00:00", "2024-01-01 01:00")


def test_zones_and_midnight_written_as_a_date(read):
    zoned = read("t,x\n2024-10-27 02:30+02:00,1\n2024-10-27 02:00+01:00,2\n")
    assert np.diff(times(zoned, "t").values) == 1800
    assert np.diff(times(read("t,x\n14/01/2024,1\n14/01/2024 00:30,2\n"), "t").values) == 1800


@pytest.mark.parametrize(
    ("text", "keys", "columns"),
    [
        ("time,0.5,1\n1,2,3\n4,5,6\n", {}, {"time": [1, 4], "0.5": [2, 5], "1": [3, 6]}),
        ("0,1\n2.5,3\n4,5\n", {}, {"0": [2.5, 4], "1": [3, 5]}),
        ("7 8\n 2.5   3\n", {"header": 0}, {"column 1": [7, 2.5], "column 2": [8, 3]}),
        ("a,b\nm,s\n1,2\n3,4\n", {"header": 1}, {"a": [1, 3], "b": [2, 4]}),
        ("e\u0301,b\n1,2\n", {}, {"\xe9": [1], "b": [2]}),
        ("a,a\n1,2\n3,4\n", {}, {"a": [1, 3], "a (2)": [2, 4]}),
        ("a\n1,5\n2,25\n", {}, {"a": [1.5, 2.25]}),
        ('a,b\n"1,234",1\n"2,500",2\n', {"decimal": "."}, {"a": [1234, 2500], "b": [1, 2]}),
        ("a,b\n999,1\n1001,999\n998,2\n", {}, {"a": [999, 1001, 998], "b": [1, np.nan, 2]}),
        ("a,b\n99,999.9\n100,1000\n", {}, {"a": [99, 100], "b": [999.9, 1000]}),
        (
            "a,b\n-999,-999\n-500,-990\n600,5\n",
            {},
            {"a": [np.nan, -500, 600], "b": [-999, -990, 5]},
        ),
        ("a,b\nERR,1\n2,-1\n", {"missing": ["err", -1]}, {"a": [np.nan, 2], "b": [1, np.nan]}),
    ],
)
def test_layouts(read, text, keys, columns):
    table = read(text, **keys)
    np.testing.assert_equal({name: readings(table, name) for name in table.columns}, columns)


@pytest.mark.parametrize(
    ("text", "use", "message"),
    [
        ("", numbers, "no rows"),
        ("a,b\n", numbers, "no rows"),
        ("7,8\n2.5,3\n", numbers, "`header: 1` .* `header: 0`"),
        ("x,0.3\ny,0.5\n", numbers, "`header: 0`"),
        ("a,b\nm,s\n1,2\n", numbers, "lines 1 and 2"),
        ("a,b\n1,2\n\n3,4\n5\n6,7\n", numbers, "line 5 does not have the 2 fields"),
        ("a,b,c\n1,2\n3,4,5\n6,7,8\n", numbers, "line 2 does not have the 3 fields"),
        ("a,b\n\n1,2\nlow,3\n", numbers, "line 4, column 'a': 'low' is not a number"),
        ("a,b\n1,2\ninf,3\n", numbers, "line 3, column 'a': 'inf' is not finite"),
        ("a\tb\n1,234\t1\n2,500\t2\n", numbers, "`decimal"),
        ("a,b\n01/02/2024,1\n02/02/2024,2\n", times, "`day_first"),
        ("a,b\n2024-01-01,1\nsoon,2\n", times, "line 3, column 'a': 'soon' is not a time"),
        ("a,b\n1,\0\0\n", numbers, "not a text table"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, use, message):
    with pytest.raises(InputError, match=message):
        use(read(text), "a")


@pytest.mark.parametrize(("day_first", "days"), [(True, 1), (False, 31)])
def test_the_key_settles_an_ambiguous_date(read, day_first, days):
    table = read("a,b\n01/02/2024,1\n02/02/2024,2\n", day_first=day_first)
    assert np.diff(times(table, "a").values) == days * 86400


def test_greek_letters_and_minus_signs_stay_as_they_are(read):
    table = read("t,γxy [μstrain]\n1,−31.5\n2,4\n")
    assert table.unit("γxy [μstrain]") == "μstrain"
    assert readings(table, "γxy [μstrain]").tolist() == [-31.5, 4]


def test_a_caption_before_the_names_is_no_column(tmp_path):
    (path := tmp_path / "fit.dat").write_text(
        "Model: y = b x\n\nData:  y   x\n  1.5E0  2\n  3.0E0  4\n"
    )
    table = read_table(path, TableFormat(header=3))
    assert {name: column.to_pylist() for name, column in table.columns.items()} == {
        "y": [1.5, 3],
        "x": [2, 4],
    }


def test_a_spreadsheets_last_rows_of_totals_are_no_data(tmp_path):
    (path := tmp_path / "places.csv").write_text("name,x\ntotal,1\nb,2\n\nTotal:,3\nAverage,1.5\n")
    assert read_table(path).columns["x"].to_pylist() == [1, 2]
