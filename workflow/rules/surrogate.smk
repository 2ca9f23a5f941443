from stochflow.runtime.models.settings import Running
from stochflow.runtime.reading.settings import TableFormat
from stochflow.surrogate import costs as surrogate_costs
from stochflow.surrogate import settings as grid_keys


include: "surrogate_files.smk"


wildcard_constraints:
    surrogate=studies_of("surrogate"),


rule lay_grid:
    output:
        grid=f"{STAND_IN}/grid.csv",
    log:
        f"{STAND_IN}/logs/lay_grid.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("surrogate/lay_grid.py", grid_keys.Domain),
    shell:
        COMMAND


rule run_grid:
    input:
        unpack(grid_model_files),
        data=table_under("data"),
    output:
        **stand_in_tables(*STAND_IN_RUNS, folder=".staged/"),
    log:
        f"{STAND_IN}/logs/run_grid.log",
    wildcard_constraints:
        surrogate=surrogates_with_model(True),
    conda:
        ENVIRONMENT
    threads: threads_for(surrogate_costs.running)
    resources:
        **resources_for(surrogate_costs.running),
    params:
        **step(
            "surrogate/run_grid.py",
            grid_keys.Domain,
            Running,
            grid_keys.Evaluating,
            seeded=True,
        ),
        contents=grid_model_contents,
        data=content_under("data"),
    shell:
        COMMAND


rule read_grid_results:
    input:
        results=table_under("results"),
    output:
        **stand_in_tables(*STAND_IN_RUNS, folder=".staged/"),
    log:
        f"{STAND_IN}/logs/read_grid_results.log",
    wildcard_constraints:
        surrogate=surrogates_with_model(False),
    localrule: is_short(surrogate_costs.reading)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(surrogate_costs.reading),
    params:
        **step(
            "surrogate/read_grid_results.py",
            grid_keys.Domain,
            grid_keys.Returning,
            "rename",
            "units",
        ),
        contents=content_under("results"),
    shell:
        COMMAND


rule fit_surrogate:
    input:
        **stand_in_tables(*STAND_IN_RUNS, folder=".staged/"),
    output:
        **stand_in_tables(*STAND_IN_FITS, folder=".staged/"),
    log:
        f"{STAND_IN}/logs/fit_surrogate.log",
    conda:
        ENVIRONMENT
    threads: threads_for(surrogate_costs.fitting)
    resources:
        **resources_for(surrogate_costs.fitting),
    params:
        **step("surrogate/fit_surrogate.py", grid_keys.Domain, grid_keys.Fitting),
    shell:
        COMMAND


rule publish_surrogate:
    input:
        **stand_in_tables(*STAND_IN_RUNS, *STAND_IN_FITS, folder=".staged/"),
    output:
        **stand_in_tables(*STAND_IN_RUNS, *STAND_IN_FITS),
    log:
        f"{STAND_IN}/logs/publish_surrogate.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule vary_nodes:
    input:
        unpack(grid_model_files),
        **stand_in_tables("fits", "validation"),
        data=table_under("data"),
    output:
        **stand_in_tables("convergence"),
    log:
        f"{STAND_IN}/logs/vary_nodes.log",
    conda:
        ENVIRONMENT
    threads: threads_for(surrogate_costs.varying)
    resources:
        **resources_for(surrogate_costs.varying),
    params:
        **step(
            "surrogate/vary_nodes.py",
            grid_keys.Domain,
            Running,
            grid_keys.Evaluating,
            grid_keys.Fitting,
            "convergence",
        ),
        contents=grid_model_contents,
        data=content_under("data"),
    shell:
        COMMAND


rule predict_points:
    input:
        **stand_in_tables("model"),
        points=table_under("predict"),
    output:
        **stand_in_tables("predictions", folder=".staged/"),
    log:
        f"{STAND_IN}/logs/predict_points.log",
    localrule: is_short(surrogate_costs.reading)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(surrogate_costs.reading),
    params:
        **step("surrogate/predict_points.py", TableFormat, "rename"),
        contents=content_under("predict"),
    shell:
        COMMAND


rule publish_predictions:
    input:
        **stand_in_tables("predictions", folder=".staged/"),
    output:
        **stand_in_tables("predictions"),
    log:
        f"{STAND_IN}/logs/publish_predictions.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule draw_surrogate:
    input:
        wanted_tables("runs", *STAND_IN_FITS),
    output:
        figures=report(
            directory(f"{STAND_IN}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{surrogate}",
            subcategory="Figures",
        ),
    log:
        f"{STAND_IN}/logs/draw_surrogate.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step("surrogate/draw_surrogate.py", grid_keys.Domain, "choice"),
    shell:
        COMMAND


rule report_surrogate:
    input:
        wanted_tables(*STAND_IN_RUNS, "fits", "predictions", "convergence"),
        grid=f"{STAND_IN}/grid.csv",
        sources=source_summaries,
        figures=f"{STAND_IN}/figures",
    output:
        summary=f"{STAND_IN}/summary.json",
        report=report(
            f"{STAND_IN}/report.html",
            caption="../report/study.rst",
            category="{surrogate}",
            subcategory="Report",
        ),
    log:
        f"{STAND_IN}/logs/report_surrogate.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("surrogate/report_surrogate.py", grid_keys.SurrogateStudy, seeded=True),
    shell:
        COMMAND
