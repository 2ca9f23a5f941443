import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stochflow.errors import InputError
from stochflow.runtime.reading.labels import group_names, why_not_readings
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


PREAMBLE = """\
Dataset:  Rust (lines 12 to 14)
          3 Observations
          Observed Data

  b1 =   500     250     2.38E+02  2.70E+00
Degrees of Freedom:    1

Data:   y        x
"""


@pytest.mark.parametrize(
    "text",
    [
        PREAMBLE + "  1.5E0   2\n  3.0D0   4\n   .5E1   7\n",
        "sep=;\ny;x\n1,5;2\n3;4\n5;7\nSource: the authors\n",
        "".join(f"key {k},{k}\n" for k in range(8)) + "y,x,z\n1.5,2,0\n3,4,0\n5,7,0\n",
        "Rate,100,\nGain,2,\nname,y,x\na,1.5,2\nb,3,4\nc,5,7\n",
        "# y x\n1.5 2\n3 4\n5 7\n",
        "y,x\n[m],(s)\n1.5,2\n3,4\ny,x\n5,7\n",
        "y,x\n-,-\n1.5,2\n# paused\n,\n3,4\n5,7",
        'n,y,x\n#1,1.5,2\n"two\n\nlines",3,4\n5" pipe,5,7\n',
        '"Gauge\nnumber",y,x\n1,1.5,2\n2,3,4\n3,5,7\n',
    ],
)
def test_the_table_is_found_among_other_text(read, text):
    table = read(text)
    assert [numbers(table, name).tolist() for name in "yx"] == [[1.5, 3, 5], [2, 4, 7]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,4\na,b,c\n1,2,3\n4,5,6\n7,8,9\n", "line 2 starts one table and line 4"),
        ('a,b\n1,"x\ny"\nlow,z\n2,z\n', "line 4, column 'a'"),
        ('a,b\n1,x\n2,"y\n3,z\n4,z\n', "line 3 has a lone quote"),
        ("a;b\n1.234;0,5\n987;2\n", "'1.234' could have a decimal or a thousands mark"),
        ("a,b\n10³,1\n2,2\n3,3\n", "'10³' is not a number"),
        ("a, m,b\n1,2\n3,4\n", "3 names and the rows have 2 fields"),
    ],
)
def test_nothing_is_dropped_or_guessed_silently(read, text, message):
    with pytest.raises(InputError, match=message):
        numbers(read(text), "a")


@pytest.mark.parametrize(
    ("cells", "keys"),
    [
        (["1.234,5", "2.000"], {}),
        (["1,234.5", "2,000"], {}),
        (["1\u202f234,5", "2 000"], {}),
        (["1'234.5", "2'000"], {}),
        (["1234,5", "2.000"], {"decimal": ","}),
    ],
)
def test_thousands_marks(read, cells, keys):
    assert numbers(read("a;b\n{};1\n{};2\n".format(*cells), **keys), "a").tolist() == [1234.5, 2000]


def test_the_number_of_a_repeated_name_is_no_unit(read):
    logged = '"Temp, °C (LGR S/N: 7)"'
    table = read(f"a,a,b (m),b (m),{logged},{logged}\n1,2,3,4,5,6\n")
    assert list(map(table.unit, table.columns)) == ["", "", "m", "m", "°C", "°C"]


def test_a_lone_column_with_thousands_commas(read):
    assert numbers(read('x\n"1,234.5"\n"2,000.5"\n'), "x").tolist() == [1234.5, 2000.5]


def test_a_named_encoding(tmp_path):
    (path := tmp_path / "a.csv").write_text("глубина,x\n1,2\n", encoding="cp1251")
    assert list(read_table(path, TableFormat(encoding="Windows-1251")).columns) == ["глубина", "x"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("start", ["2024-10-26 23:30", "2024-03-30 23:30"])
@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M %Z"])
def test_local_times_over_a_clock_change(read, start, order, form):
    moments = pd.date_range(start, periods=9, freq="20min", tz="UTC")[::order]
    text = "t,x\n" + "".join(moments.tz_convert("Europe/Berlin").strftime(f"{form},1\n"))
    clock = times(read(text, time_zone="europe/berlin"), "t")
    assert clock.values.tolist() == [each.timestamp() for each in moments]
    local = f"{moments.min().tz_convert('Europe/Berlin'):%Y-%m-%d %H:%M}"
    assert clock.window(local, local)[0] == clock.values.min()
    if "%Z" in form:
        with pytest.raises(InputError, match="follows a clock change; set `time_zone`"):
            times(read(text), "t")


@pytest.mark.parametrize(
    "rows",
    [
        "date,t\n13.01.2024,11:59:30 PM\n14.01.2024,12:00 AM\n",
        "t x\n13/01/2024 23:59:30 1\n14/01/2024 00:00 2\n",
        "t,x\n13/01/2024 23:59:30,1\n14/01/2024 00:00,2\n",
        "t,x\n2024-01-13 11:59:30 PM,1\n2024-01-14 12:00:00 AM,2\n",
        "t;x\n13.01.2024 23:59:30,000;1\n14.01.2024 00:00:00,000;2\n",
        't,x\n"Jan 13, 2024 23:59:30",1\n"Jan 14, 2024 00:00:00",2\n',
        "t,x\n2024-01-13 23:59:30 UTC,1\n2024-01-14 00:00:00 UTC,2\n",
        "t,x\n2024-01-13 23:59:30 EST,1\n2024-01-14 00:00:00 EST,2\n",
    ],
)
def test_more_spellings_of_times(read, rows):
    assert (times(read(rows), "t").values - SECONDS[0]).tolist() == [86370, 86400]


def test_dates_of_earlier_centuries(read):
    clock = times(read("t,x\n13.01.1659,1\n14.01.1659,2\n"), "t")
    assert clock.text(clock.values[1]) == "1659-01-14 00:00:00"


def test_times_with_and_without_a_zone_do_not_mix(read):
    with pytest.raises(InputError, match=r"line 3.*has no zone"):
        times(read("t,x\n2024-01-13 10:00+01:00,1\n2024-01-13 11:00,2\n"), "t")


@pytest.mark.parametrize("fill", [-99.9, -999, -9999.9, 9999, 65535, 1e20, -3.4e38, 9.96921e36])
def test_fill_values_in_single_precision_and_in_long_columns(tmp_path, rng, fill):
    values = rng.uniform(0, 30, 50_000).astype(np.float32)
    values[[1, 40_001]] = fill
    pd.DataFrame({"x": values}).to_parquet(path := tmp_path / "a.parquet")
    assert np.flatnonzero(np.isnan(readings(read_table(path), "x"))).tolist() == [1, 40_001]
    assert not np.isnan(readings(read_table(path, TableFormat(fill_values="keep")), "x")).any()


def test_large_values_are_no_fill_values_among_their_like(read):
    assert readings(read("mass\n2e30\n3e30\n4e31\n"), "mass").tolist() == [2e30, 3e30, 4e31]
    assert numbers(read("x\n1\n2\n999\n"), "x").tolist() == [1, 2, 999]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Anno", [1990, 1991, 1994, 1994, 2003, 2010], "holds times"),
        ("StationID", [17, 4, 4, 230, 8, 9], "labels the rows"),
        ("Unnamed: 0", [0, 3, 4, 9, 11, 20], "labels the rows"),
        ("t", [0.1, 0.2, 0.3, 0.4, 0.5, 0.9], "counts the rows"),
        ("k", [3, 9, 1, 0, 5, 2, 7, 8, 4, 6], "counts the rows"),
        ("spare", [-999] * 6, "is empty"),
        ("humid", [17, 4, 4, 23, 8, 9], None),
        ("load", [1990, 1985, 2003, 1994, 2010, 1999], None),
    ],
)
def test_which_columns_are_sensors(read, name, values, reason):
    table = read(pd.DataFrame({name: values, "x": 0.5}).to_csv(index=False))
    assert why_not_readings(table, name) == reason


def test_labels_stay_as_written_and_near_twins_are_refused(read):
    assert group_names(read("k,x\n007,1\n1.10,2\n2.0,3\n"), "k").tolist() == ["007", "1.10", "2"]
    with pytest.raises(InputError, match="line 4, column 'k': 'north' is nearly 'North'"):
        group_names(read("k,x\nNorth,1\nSouth,2\nnorth,3\n"), "k")


@pytest.mark.parametrize("name", ["BoxBOD", "Chwirut1", "Eckerle4", "Hahn1", "Kirby2", "Misra1a"])
def test_nists_files_as_they_are(measured, name):
    table = read_table(path := measured(f"calibration/nist/{name}.dat"))
    found = np.transpose([numbers(table, "y"), numbers(table, "x")])
    np.testing.assert_array_equal(found, np.loadtxt(path, skiprows=60))


@pytest.mark.parametrize(
    ("name", "time", "rows", "sensors", "step"),
    [
        ("field/elnino.csv", "YEAR", 61, 12, 1),
        ("field/Sparkling.wtr", "datetime", 9565, 20, 1800),
        ("calibration/hymod.csv", "date", 1827, 3, 86400),
        ("deconvolution/streambed_035.csv", "Date Heure, GMT+01:00", 2115, 4, 900),
    ],
)
def test_real_records_as_they_are(measured, name, time, rows, sensors, step):
    table = read_table(measured(name))
    found = [each for each in table.columns if not why_not_readings(table, each)]
    assert (len(table), len(found)) == (rows, sensors)
    assert np.median(np.diff(times(table, table.name(time)).values)) == step
