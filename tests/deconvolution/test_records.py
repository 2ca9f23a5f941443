import numpy as np
import pandas as pd
import pytest

from stochflow.config import validate_config
from stochflow.deconvolution.methods.kernels import Model
from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.methods.posterior import deconvolve
from stochflow.deconvolution.methods.presets import preset
from stochflow.deconvolution.methods.series import Series
from stochflow.deconvolution.methods.training import train
from stochflow.deconvolution.preparation import cleaned, training_pairs
from stochflow.deconvolution.records import read_records
from stochflow.deconvolution.settings import Reading, Signals, Training
from stochflow.errors import InputError
from stochflow.runtime.columns import grouped

BREATH = {"time": "h", "input": "g/dL", "output": "g/dL"}
TABLE = pd.DataFrame(
    {
        "episode": [*"aaaaabbbbb"],
        "time": [0, 0.5, 1, 2, 3] * 2,
        "output": [0, 0.01, 0.03, 0.02, 0.01] * 2,
    }
)
SCRAM = [
    "BK7610 CAM Results",
    "BU4707 CAM results",
    "CC6740 CAM Results",
    "DC6359 CAM Results",
    "DK3500 CAM Results",
    "HV0618 CAM Results",
]


@pytest.fixture
def read(tmp_path):
    def through_a_file(frame, name="data.csv", **keys):
        frame.to_csv(tmp_path / name, index=False)
        return read_records([tmp_path / name], Reading(**keys))

    return through_a_file


def episodes_of(record, population):
    rows = grouped(cleaned(record, Strata.of(population, {}), Signals()), "episode").values()
    return [
        Series(own["time"], own["output"] - own["baseline"])[own["state"] == "used"] for own in rows
    ]


@pytest.mark.parametrize(
    "frame",
    [
        TABLE[::-1].sort_values("episode", kind="stable"),
        TABLE.rename(columns={"episode": "Episode ID", "output": " TAC"}),
        TABLE.assign(episode=["a", *[None] * 4, "b", *[None] * 4]),
        TABLE.eval("time = 60 * time\noutput = 1000 * output").set_axis(
            ["episode", "Time (min)", "output (mg/dl)"], axis=1
        ),
        TABLE.assign(time=pd.Timestamp("2024-03-01 22:00") + pd.to_timedelta(TABLE["time"], "h")),
        TABLE.assign(time=["22:00", "22:30", "23:00", "0:00", "1:00"] * 2),
        TABLE.assign(
            date=["2024-03-01"] * 3 + ["2024-03-02"] * 2 + ["2024-03-05"] * 5,
            time=[
                "22:00",
                "22:30",
                "23:00",
                "0:00",
                "1:00",
                "8:00",
                "8:30",
                "9:00",
                "10:00",
                "11:00",
            ],
        ),
    ],
)
def test_tables_as_people_save_them(read, frame):
    records = [each.converted(BREATH) for each in read(frame)]
    assert [each.name for each in records] == ["a", "b"]
    for each in records:
        np.testing.assert_allclose(each.outputs.times - each.outputs.times[0], TABLE["time"][:5])
        np.testing.assert_allclose(each.outputs.values, TABLE["output"][:5])


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (
            TABLE.assign(time=[0, 1, 2, 3, 4, 0, 1, 1, 2, 3]),
            "episode b has repeated times, the first at 1;",
        ),
        (
            TABLE.assign(output=[1, 2, 3, 2, 1, *[None] * 5]),
            "episode b has no readings of the output",
        ),
        (TABLE.assign(time=[None, *range(9)]), "line 2, column 'time': '' is no time"),
        (TABLE.eval("time = 45352.8 + time / 24"), "episode a has times .* `time_unit: d`"),
        (TABLE.eval("time = 60 * time"), "episode a has readings 45 hours apart"),
        (TABLE.assign(output=["bo@example.org", *range(9)]), "'wearer 1' is not a number"),
        (TABLE.rename(columns={"output": "signal"}), "has no column 'output'; say which of"),
        (
            TABLE.rename(columns={"output": "output (ug/L)"}),
            "episode a: the output is in the units µg/L.*`gain`",
        ),
        (TABLE.eval("output = 1000 * output"), r"episode a: its readings are \d+ times .* units"),
    ],
)
def test_bad_tables_name_the_episode(read, frame, message):
    with pytest.raises(InputError, match=message):
        episodes_of(read(frame)[0].converted(BREATH), preset("scram"))


def test_too_few_training_episodes_are_named(read):
    with pytest.raises(InputError, match=r"too few training episodes: .* only a and b"):
        training_pairs(read(TABLE.eval("input = output")), Model(), Training(), is_pooled=False)
    with pytest.raises(InputError, match="episode a has no input"):
        training_pairs(read(TABLE), Model(), Training(), is_pooled=False)


def test_addresses_are_replaced(read):
    frame = TABLE.assign(episode=["ann@example.org"] * 5 + ["night of bo@example.org"] * 5)
    assert [each.name for each in read(frame)] == ["wearer 1", "night of wearer 2"]
    records = read(frame.rename(columns={"episode": "Email"}))
    assert len(records) == 2
    assert "@" not in str([(each.name, each.place) for each in records])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "need a population"),
        ({"population": "skyn"}, "'skyn' will not do"),
        ({"population": "scram", "training": __file__}, "remove one"),
        ({"population": "scram", "method": "pooled"}, "need `training`"),
        ({"training": __file__, "model": "advection_dispersion"}, "`distance` go together"),
        ({"training": __file__, "columns": {"outpt": "x"}}, "write `output`"),
    ],
)
def test_config_mistakes_get_one_sentence(keys, message):
    with pytest.raises(InputError, match=message):
        validate_config({"studies": {"s": {"kind": "deconvolution", "signals": __file__, **keys}}})


@pytest.mark.parametrize("name", SCRAM)
def test_scram_exports_give_believable_peaks_and_keep_the_area(rng, measured, name):
    [record] = read_records([measured(f"deconvolution/scram/{name}.xlsx")], Reading())
    [outputs] = episodes_of(record.converted(BREATH), preset("scram"))
    found = deconvolve(outputs, preset("scram"), rng)
    peak, lower, upper = found.statistics[:, 0]
    assert 0.05 < peak < 0.25
    assert 2 * lower < upper < 0.4
    assert np.trapezoid(found.output, found.times) == pytest.approx(
        np.trapezoid(outputs.values, outputs.times), rel=0.2
    )


@pytest.mark.parametrize("gain", [300, 3000, 10_000])
@pytest.mark.parametrize(
    ("name", "counts"), [("5001_032_Non", [0]), ("5003_001_Alc", [1]), ("portal_2025", [0, 0])]
)
def test_skyn_exports_need_a_gain_and_sober_ones_have_no_episode(measured, name, counts, gain):
    records = read_records([measured(f"deconvolution/skyn/{name}.csv")], Reading())
    assert [min(len(episodes_of(each, preset("wristas", gain))), 1) for each in records] == counts
    with pytest.raises(InputError, match="units µg/L"):
        records[0].converted(BREATH)


def test_the_dye_record_gives_its_published_fit_and_its_upstream_trace(rng, measured):
    model, columns = (
        Model("advection-dispersion", 4.4),
        {"input": "Upstream (V)", "output": "Downstream (V)"},
    )
    records = read_records([measured("deconvolution/pipe_dye.csv")], Reading(columns=columns))
    [pair] = training_pairs(records, model, Training(), is_pooled=False)
    population = train([pair], model)[0].overall
    velocity, dispersion, _ = np.exp(population.parameters.mean)
    assert velocity == pytest.approx(0.47, rel=0.05)
    assert 0.004 < dispersion < 0.006
    for outputs in *episodes_of(records[0], population), pair.outputs.less(population.baseline):
        found = deconvolve(outputs, population, rng)
        miss = np.interp(pair.inputs.times, found.times, found.curve[0], 0, 0) - pair.inputs.values
        assert np.linalg.norm(miss) < 0.15 * np.linalg.norm(pair.inputs.values)


def test_a_clock_that_is_set_back_needs_its_zone(read):
    moments = pd.date_range("2024-11-03 04:45Z", periods=5, freq="35min")
    frame = TABLE[:5].assign(time=moments.tz_convert("America/New_York").tz_localize(None))
    with pytest.raises(InputError, match=r"line 5.* follows a clock change; set `time_zone`"):
        read(frame)
    [record] = read(frame, time_zone="America/New_York")
    np.testing.assert_allclose(record.outputs.times, np.arange(5) * 35 / 60)
