import numpy as np
import yaml

from stochflow.runtime.tables import read_notes, read_units

UNITS = {
    "thermistors": ("T_16", "°C", "realizations model samples restored moments coefficients"),
    "alloy": ("c12", "Pa", "specimens bounds law samples moments"),
    "nights": ("area", "(g/dL)·h", "estimates statistics"),
    "wall": ("flux", "W/m²", "samples statistics distributions"),
    "queue": ("value", "1", "runs model"),
    "building": ("first storey", "mm", "components"),
    "crack": ("bias", "m", "samples parameters predictions"),
    "cantilever": ("tip", "m", "response samples"),
}


def test_plain_snakemake_runs_the_examples(project, root):
    result = project.command("snakemake", "--cores", 2, "--snakefile", root / "Snakefile")
    assert result.returncode == 0, result.stdout
    for flags in ["--dry-run"], ["--report", "all.html"]:  # these need no --cores
        result = project.command("snakemake", "--snakefile", root / "Snakefile", *flags)
        assert result.returncode == 0, result.stdout
    assert "spectrum.png" in (project.folder / "all.html").read_text(encoding="utf-8")
    lognormal = project.summary("lognormal")
    assert (lognormal["reduction"]["modes"], lognormal["model"]["matched_moments"]) == (3, 22)
    for study in yaml.safe_load((root / "config" / "config.yaml").read_text("utf-8"))["studies"]:
        assert project.summary(study)["passed"], study
    for study in "lognormal", "thermistors", "alloy", "nights", "wall", "crack":
        assert "Simulated data" in project.report(study)

    for table in project.folder.glob("results/*/*.parquet"):
        read_notes(table)  # fails without a format
    for study, (name, unit, tables) in UNITS.items():
        for table in tables.split():
            path = project.folder / "results" / study / f"{table}.parquet"
            assert read_units(path)[name] == unit, path

    # The flux out of a face is the source times the distance to the centre of resistance.
    wall = project.table("samples", "wall")
    resistance = 1 / project.table("samples", "lognormal").to_numpy()[: len(wall)]
    centre = resistance @ np.linspace(0.001, 0.199, 100) / resistance.sum(axis=1)
    np.testing.assert_allclose(wall["flux"], wall["source"] * centre)
