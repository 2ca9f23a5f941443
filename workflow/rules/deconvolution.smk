from stochflow.deconvolution import costs as deconvolution_costs
from stochflow.deconvolution import settings as sensor_keys


include: "deconvolution_files.smk"


wildcard_constraints:
    deconvolution=studies_of("deconvolution"),


rule simulate_episodes:
    output:
        **sensor_tables("simulated_training", "simulated_signals"),
    log:
        f"{SENSOR}/logs/simulate_episodes.log",
    localrule: is_short(deconvolution_costs.reading)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(deconvolution_costs.reading),
    params:
        **step("deconvolution/simulate_episodes.py", "simulate", "model", seeded=True),
    shell:
        COMMAND


rule fit_population:
    input:
        tables=training_tables,
    output:
        **sensor_tables("model", "pairs", "parameters", "fits", folder=".staged/"),
    log:
        f"{SENSOR}/logs/fit_population.log",
    localrule: is_short(deconvolution_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(deconvolution_costs.fitting),
    params:
        **step("deconvolution/fit_population.py", sensor_keys.Training, "method"),
        contents=training_contents,
    shell:
        COMMAND


rule prepare_signals:
    input:
        **sensor_tables("model", folder=".staged/"),
        tables=signal_tables,
    output:
        **sensor_tables("readings", folder=".staged/"),
    log:
        f"{SENSOR}/logs/prepare_signals.log",
    localrule: is_short(deconvolution_costs.reading)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(deconvolution_costs.reading),
    params:
        **step("deconvolution/prepare_signals.py", sensor_keys.Signals),
        contents=contents,
    shell:
        COMMAND


rule publish_readings:
    input:
        **sensor_tables("model", "pairs", "parameters", "fits", "readings", folder=".staged/"),
    output:
        **sensor_tables("model", "pairs", "parameters", "fits", "readings"),
    log:
        f"{SENSOR}/logs/publish_readings.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule fit_pooled:
    input:
        **sensor_tables("model", "pairs", folder=".staged/"),
    output:
        **sensor_tables("pooled"),
    log:
        f"{SENSOR}/logs/fit_pooled.log",
    localrule: is_short(deconvolution_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(deconvolution_costs.fitting),
    params:
        **step("deconvolution/fit_pooled.py", sensor_keys.Tuning),
    shell:
        COMMAND


rule refine_pooled:
    input:
        **sensor_tables("model", "pairs", folder=".staged/"),
    output:
        **sensor_tables("convergence", "convergence_fits"),
    log:
        f"{SENSOR}/logs/refine_pooled.log",
    localrule: is_short(deconvolution_costs.refining)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(deconvolution_costs.refining),
    params:
        **step("deconvolution/refine_pooled.py", "family", "resolutions", "level"),
    shell:
        COMMAND


rule deconvolve_episodes:
    input:
        wanted_tables("model", "readings", "pooled"),
    output:
        **sensor_tables("estimates", "statistics", "episodes", "peaks"),
    log:
        f"{SENSOR}/logs/deconvolve_episodes.log",
    localrule: is_short(deconvolution_costs.deconvolving)
    conda:
        ENVIRONMENT
    threads: threads_for(deconvolution_costs.deconvolving)
    resources:
        **resources_for(deconvolution_costs.deconvolving),
    params:
        **step("deconvolution/deconvolve_episodes.py", "level", "draws", seeded=True),
    shell:
        COMMAND


rule cross_validate:
    input:
        **sensor_tables("model", "pairs", folder=".staged/"),
    output:
        **sensor_tables("validation"),
    log:
        f"{SENSOR}/logs/cross_validate.log",
    localrule: is_short(deconvolution_costs.validating)
    conda:
        ENVIRONMENT
    threads: threads_for(deconvolution_costs.validating)
    resources:
        **resources_for(deconvolution_costs.validating),
    params:
        **step(
            "deconvolution/cross_validate.py",
            sensor_keys.Pooling,
            "step",
            "training_baseline",
            "folds",
            "level",
            seeded=True,
        ),
    shell:
        COMMAND


rule describe_population:
    input:
        wanted_tables("model", "pooled"),
    output:
        **sensor_tables("population", "kernel", "sensors"),
    log:
        f"{SENSOR}/logs/describe_population.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("deconvolution/describe_population.py", "level", seeded=True),
    shell:
        COMMAND


rule draw_deconvolution:
    input:
        wanted_tables(*SENSOR_RESULTS, "fits", "kernel", "estimates", "pairs"),
    output:
        figures=report(
            directory(f"{SENSOR}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{deconvolution}",
            subcategory="Figures",
        ),
    log:
        f"{SENSOR}/logs/draw_deconvolution.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step(
            "deconvolution/draw_deconvolution.py",
            "simulate",
            "simulated",
            "signals",
            "level",
            "method",
        ),
    shell:
        COMMAND


rule report_deconvolution:
    input:
        wanted_tables(*SENSOR_RESULTS, "pooled", "population", "convergence"),
        figures=f"{SENSOR}/figures",
    output:
        summary=f"{SENSOR}/summary.json",
        report=report(
            f"{SENSOR}/report.html",
            caption="../report/study.rst",
            category="{deconvolution}",
            subcategory="Report",
        ),
    log:
        f"{SENSOR}/logs/report_deconvolution.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("deconvolution/report_deconvolution.py", sensor_keys.DeconvolutionStudy, seeded=True),
    shell:
        COMMAND
