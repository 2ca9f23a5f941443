from stochflow.propagation import costs as propagation_costs
from stochflow.propagation import settings as run_keys


include: "propagation_files.smk"


wildcard_constraints:
    propagation=studies_of("propagation"),


rule run_model:
    input:
        unpack(model_files),
        samples_under("inputs"),
    output:
        **run_tables("failures", folder=".staged/"),
        samples=directory(f"{RUNS}/.staged/samples.parquet"),
    log:
        f"{RUNS}/logs/run_model.log",
    conda:
        ENVIRONMENT
    threads: threads_for(propagation_costs.running)
    resources:
        **resources_for(propagation_costs.running),
    params:
        **step("propagation/run_model.py", run_keys.Runs, seeded=True),
        contents=contents,
    shell:
        COMMAND


rule publish_runs:
    input:
        **run_tables("samples", "failures", folder=".staged/"),
    output:
        **run_tables("failures"),
        samples=directory(f"{RUNS}/samples.parquet"),
    log:
        f"{RUNS}/logs/publish_runs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule fit_chaos:
    input:
        **run_tables("samples", "failures"),
    output:
        **run_tables("chaos", "sensitivity"),
    log:
        f"{RUNS}/logs/fit_chaos.log",
    localrule: is_short(propagation_costs.expanding)
    conda:
        ENVIRONMENT
    threads: threads_for(propagation_costs.expanding)
    resources:
        **resources_for(propagation_costs.expanding),
    params:
        **step("propagation/fit_chaos.py", "parameters"),
    shell:
        COMMAND


rule summarize_runs:
    input:
        wanted_tables("samples", "failures", "chaos"),
    output:
        **run_tables("statistics", "distributions"),
    log:
        f"{RUNS}/logs/summarize_runs.log",
    localrule: is_short(propagation_costs.summarizing)
    conda:
        ENVIRONMENT
    threads: threads_for(propagation_costs.summarizing)
    resources:
        **resources_for(propagation_costs.summarizing),
    params:
        **step("propagation/summarize_runs.py", run_keys.Statistics),
    shell:
        COMMAND


rule draw_propagation:
    input:
        wanted_tables("samples", "failures", "statistics", "distributions", "sensitivity"),
    output:
        figures=report(
            directory(f"{RUNS}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{propagation}",
            subcategory="Figures",
        ),
    log:
        f"{RUNS}/logs/draw_propagation.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step("propagation/draw_propagation.py", "level"),
    shell:
        COMMAND


rule report_propagation:
    input:
        wanted_tables("failures", "statistics", "chaos", "sensitivity"),
        sources=source_summaries,
        figures=f"{RUNS}/figures",
    output:
        summary=f"{RUNS}/summary.json",
        report=report(
            f"{RUNS}/report.html",
            caption="../report/study.rst",
            category="{propagation}",
            subcategory="Report",
        ),
    log:
        f"{RUNS}/logs/report_propagation.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("propagation/report_propagation.py", run_keys.PropagationStudy, seeded=True),
    shell:
        COMMAND
