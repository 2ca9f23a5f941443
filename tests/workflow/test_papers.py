"""Exhibits from a trimmed config/paper.yaml. The whole takes minutes, and is a benchmark."""

import pandas as pd
import yaml


def test_one_figure_by_name_then_the_comparison_and_nothing_stale(project, root):
    whole = yaml.safe_load((root / "config" / "paper.yaml").read_text("utf-8"))
    results = project.folder / "results" / "paper"

    def run(study, *targets):
        config = whole | {"studies": {study: whole["studies"][study]}}
        (project.folder / "config.yaml").write_text(yaml.safe_dump(config))
        output = project.run("--", *(f"results/paper/exhibits/{name}" for name in targets))
        return output, {path.name for path in (results / "exhibits").glob("[!.]*.*")}

    _, made = run("pade_slopes", "chantrasmi_figure_8.pdf")
    assert made == {"chantrasmi_figure_8.pdf", "chantrasmi_figure_8.png"}

    output, made = run("pade_slopes")
    assert "Comparison: results/paper/comparison.html (agrees: " in output
    assert "chantrasmi_table_1.parquet" in made
    rows = pd.read_parquet(results / "comparison.parquet").set_index("quantity")
    assert rows.loc["DR, δ = 0.2, N = 4", ["published", "verdict"]].tolist() == ["1.698", "agrees"]
    assert "unexplained" not in set(rows["verdict"])
    page = (results / "comparison.html").read_text("utf-8")
    assert 'src="exhibits/chantrasmi_figure_8.png"' in page
    assert "The config lacks its studies" in page

    _, made = run("das_wishart", "das_table_wishart_sampler.parquet")
    assert made == {"das_table_wishart_sampler.parquet"}
    assert not (results / "comparison.html").exists()
