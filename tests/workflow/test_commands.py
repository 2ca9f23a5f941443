import numpy as np
import pandas as pd
import pytest
from scipy import stats


def test_a_users_config_replaces_the_examples(project, root):
    project.configure(
        data={"simulate": "lognormal_field", "rows": 300},
        density="maxent",
        intervals="fisher",
        draws=2000,
    )
    flags = "--cores", 2, "--snakefile", root / "Snakefile", "--configfile", "config.yaml"
    result = project.command("snakemake", *flags, "--config", "results_dir=out put")
    assert result.returncode == 0, result.stdout
    assert [path.parent.name for path in project.folder.glob("*/*/report.html")] == ["study"]
    assert "Fisher" in (project.folder / "out put" / "study" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"segmnt": 3}, "no key `segmnt`; write `segment`"),
        ({"data": "absent.csv"}, "no file absent.csv; give its path"),
        ({}, "data.csv, line 5, column 'b': 'oops' is not a number; correct it"),
        ({"columns": "a", "segment": 10}, "too few rows, as 40 give 4"),
        (
            {"columns": "a", "segment": 4, "detrend": "linear", "normalize": True},
            "column 'a' passes through or near zero",
        ),
    ],
)
def test_bad_input_ends_with_one_sentence_and_no_output(project, rng, keys, words):
    frame = pd.DataFrame(rng.normal(size=(40, 2)), columns=["a", "b"]).astype(object)
    frame.loc[3, "b"] = "oops"
    frame.to_csv(project.folder / "data.csv", index=False)
    project.configure(**{"data": "data.csv"} | keys)
    output = project.run(succeeds=False)
    assert [line for line in output.splitlines() if "Error" in line] == output.splitlines()[-1:]
    assert output.splitlines()[-1].startswith("Error: study 'study'")
    assert words in output
    assert "Traceback" not in output
    assert project.stamps() == {}


def test_el_nino_from_the_least_config(project, measured):
    project.configure(data=str(measured("field/elnino.csv")))
    project.run()
    assert project.table("realizations").shape == (61, 12)
    assert project.summary()["passed"]


def test_the_default_beats_both_thesis_approaches_on_mendota(project, measured):
    path = str(measured("field/mendota.wtr"))
    project.configure(data=path, time="DateTime", segment=11, detrend="linear", draws=30_000)
    project.run()
    data, samples = project.table("realizations"), project.table("samples")

    def error(statistic):
        return (
            100 * np.sum((statistic(samples) - statistic(data)) ** 2) / np.sum(statistic(data) ** 2)
        )

    assert error(lambda x: np.cov(x.T)) <= 1
    assert error(lambda x: stats.spearmanr(x).statistic) <= 8
    np.testing.assert_allclose(samples.std(), data.std(), rtol=0.1)
    comparison = project.table("comparison")
    assert (
        comparison.query("chosen")["score"].item()
        <= comparison.query("density != 'mixture'")["score"].min()
    )
    assert "2009-07-25 03:43" in project.report()
