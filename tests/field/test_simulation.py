import numpy as np
import pandas as pd
import pytest

from stochflow.field.example import write_simulated
from stochflow.field.settings import Simulation
from stochflow.runtime.step import Step
from stochflow.runtime.tables import parts, read_notes


@pytest.fixture
def simulated(tmp_path):
    def write(study, **keys):
        path = tmp_path / f"{study}.parquet"
        write_simulated(path, Simulation(**keys), Step(study, "any", {}, {}, {}, seed=1))
        return path

    return write


def test_records_are_independent_and_a_seed_shares_them_between_studies(simulated):
    keys = {"simulate": "shelf_chain", "rows": 300, "records": 2}
    one, same = (pd.read_parquet(simulated(study, seed=3, **keys)) for study in "ab")
    assert one.equals(same)
    assert not pd.read_parquet(simulated("c", **keys)).equals(
        pd.read_parquet(simulated("d", **keys))
    )
    steps = [pd.read_parquet(part)["T_36"].diff() for part in parts(simulated("e", **keys))]
    assert abs(steps[0].corr(steps[1])) < 4 / np.sqrt(300)


def test_solitary_waves_come_once_a_tide(simulated):
    table = pd.read_parquet(simulated("a", simulate="shelf_chain", rows=4 * 745))
    peaks = table["T_36"].to_numpy().reshape(4, 745).argmax(axis=1)
    assert np.all((peaks > 340) & (peaks < 430))


def test_matched_realizations_have_the_stored_populations_moments(simulated):
    path = simulated("a", simulate="lognormal_field", matched=True)
    population, table = read_notes(path)["population"], pd.read_parquet(path)
    # Unmatched, the means' standard error is 0.8%.
    np.testing.assert_allclose(table.mean(), population["mean"], rtol=0.002)
    np.testing.assert_allclose(table.std(), population["std"], rtol=0.05)


@pytest.mark.parametrize(
    "keys",
    [{"simulate": "lognormal_field", "records": 2}, {"simulate": "shelf_chain", "matched": True}],
)
def test_a_key_of_another_example_is_refused(keys):
    with pytest.raises(ValueError, match="remove"):
        Simulation(**keys)
