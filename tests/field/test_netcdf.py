import subprocess
import sys

import netCDF4
import numpy as np
import pytest

from stochflow.errors import InputError
from stochflow.field.preprocess import preprocess
from stochflow.field.settings import Preprocessing

VALUES = np.random.default_rng(0).normal(15, 1, (40, 3)).round(2)


def add(file, name, kind, dimensions, values, fill_value=None, **attributes):
    variable = file.createVariable(name, kind, dimensions, fill_value=fill_value)
    variable.setncatts(attributes)
    variable[:] = values


@pytest.fixture
def lake(tmp_path):
    """Packed temperatures with one gap, depth first, beside flags and the times' bounds."""

    def write(form="NETCDF4", units="hours since 2024-03-01 02:00 +02:00", **time):
        with netCDF4.Dataset(path := tmp_path / "lake.nc", "w", format=form) as file:
            for name, size in {"time": 40, "depth": 3, "ends": 2}.items():
                file.createDimension(name, size)
            add(file, "time", "f8", "time", np.arange(40) / 2, units=units, bounds="edges", **time)
            add(file, "edges", "f8", ("time", "ends"), VALUES[:, :2])
            add(file, "depth", "f4", "depth", [0.1, 2, 10])
            add(file, "quality", "i1", ("depth", "time"), VALUES.T > 15, flag_meanings="good bad")
            gappy = np.ma.array(VALUES.T, mask=np.arange(120) == 43)
            packing = {"scale_factor": 0.01, "add_offset": 10.0, "units": "degC"}
            add(file, "temp", "i2", ("depth", "time"), gappy, -1234, **packing)
        return path

    return write


@pytest.mark.parametrize("form", ["NETCDF4", "NETCDF3_CLASSIC"])
def test_packed_values_fills_times_and_units(lake, form):
    found = preprocess([lake(form)], Preprocessing(time="TIME", segment=2))
    assert (found.sensors, found.unit) == (["temp_0.1", "temp_2", "temp_10"], "degC")
    kept = np.delete(VALUES, [2, 3], axis=0).reshape(-1, 2, 3).swapaxes(1, 2)
    np.testing.assert_allclose(found.values, kept.reshape(-1, 6), atol=1e-9)
    assert found.origins["start"][:2] == ["2024-03-01 00:00:00", "2024-03-01 02:00:00"]
    assert found.excluded[1]["sensors"] == ["temp_2"]


def test_without_time_each_step_is_a_realization(lake):
    found = preprocess([lake()], Preprocessing())
    np.testing.assert_allclose(found.values, np.delete(VALUES, 3, axis=0), atol=1e-9)


@pytest.mark.parametrize(
    "time", [{"calendar": "360_day"}, {"units": "months since 2000-01-01"}, {"units": "s"}]
)
def test_times_that_are_no_real_dates_stay_numbers(lake, time):
    found = preprocess([lake(**time)], Preprocessing(time="time", segment=2))
    assert found.origins["start"][:2] == ["0", "2"]


def test_columns_choose_variables_and_land_is_left_out(tmp_path):
    with netCDF4.Dataset(path := tmp_path / "sea.nc", "w") as file:
        for name, size in {"member": 20, "y": 2, "x": 3}.items():
            file.createDimension(name, size)
        sea = np.ma.array(VALUES.reshape(20, 2, 3), mask=np.tile(np.arange(6) == 1, 20))
        add(file, "sst", "f8", ("member", "y", "x"), sea)
        add(file, "member", "f8", "member", VALUES[:20, 1])
        add(file, "wind", "f8", "member", VALUES[:20, 0], missing_value=VALUES[5, 0])
    assert preprocess([path], Preprocessing()).sensors[-2:] == ["sst_1_2", "wind"]
    found = preprocess([path], Preprocessing(columns="SST"))
    assert found.sensors == ["sst_0_0", "sst_0_2", "sst_1_0", "sst_1_1", "sst_1_2"]
    np.testing.assert_array_equal(found.values, np.delete(VALUES.reshape(20, 6), 1, axis=1))
    assert preprocess([path], Preprocessing(columns=["sst_1_2", "wind"])).values.shape == (19, 2)
    with pytest.raises(InputError, match="no variable 'winds'; write 'wind'"):
        preprocess([path], Preprocessing(columns=["sst", "winds"]))


def test_a_faulty_file_is_named(lake, tmp_path):
    with pytest.raises(InputError, match="'time' has the units 'hours since launch'"):
        preprocess([lake(units="hours since launch")], Preprocessing(time="time"))
    (path := tmp_path / "text.nc").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match=r"text\.nc cannot be read"):
        preprocess([path], Preprocessing())


def test_other_files_do_not_load_the_library():
    code = "import sys, stochflow.field.preprocess; sys.exit('netCDF4' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
