from stochflow.field import costs as field_costs
from stochflow.field import settings as field_keys


include: "field_files.smk"


wildcard_constraints:
    field=studies_of("field"),


PREPROCESSED = "realizations", "trends", "origins", "excluded", "excerpt"
FIT = field_tables("realizations", "reduction", "comparison", "density", "model")


rule simulate_field:
    output:
        table=f"{FIELD}/simulated.parquet",
    log:
        f"{FIELD}/logs/simulate_field.log",
    localrule: is_short(field_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.fitting),
    params:
        **step("field/simulate_field.py", "data", seeded=True),
    shell:
        COMMAND


rule simulate_records:
    output:
        table=directory(f"{FIELD}/simulated_records.parquet"),
    log:
        f"{FIELD}/logs/simulate_records.log",
    localrule: is_short(field_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.fitting),
    params:
        **step("field/simulate_field.py", "data", seeded=True),
    shell:
        COMMAND


rule preprocess_field:
    input:
        wanted_tables("simulated_records"),
        data=field_data,
    output:
        **field_tables(*PREPROCESSED, folder=".staged/"),
    log:
        f"{FIELD}/logs/preprocess_field.log",
    localrule: is_short(field_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.fitting),
    params:
        **step("field/preprocess_field.py", field_keys.Preprocessing),
        contents=contents,
    shell:
        COMMAND


rule publish_realizations:
    input:
        **field_tables(*PREPROCESSED, folder=".staged/"),
    output:
        **field_tables(*PREPROCESSED),
    log:
        f"{FIELD}/logs/publish_realizations.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule reduce_field:
    input:
        **field_tables("realizations"),
    output:
        **field_tables("reduction"),
    log:
        f"{FIELD}/logs/reduce_field.log",
    localrule: is_short(field_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.fitting),
    params:
        **step("field/reduce_field.py", field_keys.Reduction),
    shell:
        COMMAND


rule choose_density:
    input:
        **field_tables("realizations", "reduction"),
    output:
        **field_tables("comparison"),
    log:
        f"{FIELD}/logs/choose_density.log",
    localrule: is_short(field_costs.choosing)
    conda:
        ENVIRONMENT
    threads: threads_for(field_costs.choosing)
    resources:
        **resources_for(field_costs.choosing),
    params:
        **step("field/choose_density.py", field_keys.Choice, seeded=True),
    shell:
        COMMAND


rule estimate_density:
    input:
        **field_tables("realizations", "reduction", "comparison"),
    output:
        **field_tables("density"),
    log:
        f"{FIELD}/logs/estimate_density.log",
    localrule: is_short(field_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.fitting),
    params:
        **step("field/estimate_density.py"),
    shell:
        COMMAND


rule expand_density:
    input:
        **field_tables("realizations", "reduction", "comparison", "density"),
    output:
        **field_tables("model", "terms"),
    log:
        f"{FIELD}/logs/expand_density.log",
    localrule: is_short(field_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.fitting),
    params:
        **step("field/expand_density.py"),
    shell:
        COMMAND


rule estimate_intervals:
    input:
        **FIT,
    output:
        **field_tables("coefficients", "components", "moments", "shrinkage"),
    log:
        f"{FIELD}/logs/estimate_intervals.log",
    localrule: is_short(field_costs.intervals)
    conda:
        ENVIRONMENT
    threads: threads_for(field_costs.intervals)
    resources:
        **resources_for(field_costs.intervals),
    params:
        **step("field/estimate_intervals.py", field_keys.Uncertainty, seeded=True),
    shell:
        COMMAND


rule sample_field:
    input:
        **field_tables("model"),
    output:
        samples=directory(f"{FIELD}/samples.parquet"),
    log:
        f"{FIELD}/logs/sample_field.log",
    localrule: is_short(field_costs.sampling)
    conda:
        ENVIRONMENT
    threads: threads_for(field_costs.sampling)
    resources:
        **resources_for(field_costs.sampling),
    params:
        **step("field/sample_field.py", "draws", seeded=True),
    shell:
        COMMAND


rule restore_trend:
    input:
        **field_tables("samples", "trends"),
    output:
        restored=directory(f"{FIELD}/restored.parquet"),
    log:
        f"{FIELD}/logs/restore_trend.log",
    localrule: is_short(field_costs.sampling)
    conda:
        ENVIRONMENT
    threads: threads_for(field_costs.sampling)
    resources:
        **resources_for(field_costs.sampling),
    params:
        **step("field/restore_trend.py", seeded=True),
    shell:
        COMMAND


rule sample_ensemble:
    input:
        **FIT,
    output:
        ensemble=directory(f"{FIELD}/ensemble.parquet"),
    log:
        f"{FIELD}/logs/sample_ensemble.log",
    localrule: is_short(field_costs.ensemble)
    conda:
        ENVIRONMENT
    threads: threads_for(field_costs.ensemble)
    resources:
        **resources_for(field_costs.ensemble),
    params:
        **step("field/sample_ensemble.py", "draws", "replicates", seeded=True),
    shell:
        COMMAND


rule interpolate_field:
    input:
        **field_tables("realizations", "model", "samples"),
    output:
        coefficients=f"{FIELD}/interpolated_coefficients.parquet",
        samples=f"{FIELD}/interpolated_samples.parquet",
    log:
        f"{FIELD}/logs/interpolate_field.log",
    localrule: is_short(field_costs.interpolating)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.interpolating),
    params:
        **step("field/interpolate_field.py", field_keys.Interpolation),
    shell:
        COMMAND


rule cross_check_maxent:
    input:
        **FIT,
    output:
        **field_tables("cross_checks", "routes"),
    log:
        f"{FIELD}/logs/cross_check_maxent.log",
    localrule: is_short(field_costs.cross_checking)
    conda:
        ENVIRONMENT
    threads: threads_for(field_costs.cross_checking)
    resources:
        **resources_for(field_costs.cross_checking),
    params:
        **step("field/cross_check_maxent.py", "chains", seeded=True),
    shell:
        COMMAND


rule validate_field:
    input:
        **field_tables("realizations", "samples"),
    output:
        **field_tables("validation"),
    log:
        f"{FIELD}/logs/validate_field.log",
    localrule: is_short(field_costs.fitting)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(field_costs.fitting),
    params:
        **step("field/validate_field.py", seeded=True),
    shell:
        COMMAND


rule draw_field:
    input:
        **field_tables("realizations", "reduction", "comparison", "samples", "moments", "shrinkage"),
        **field_tables("excerpt"),
    output:
        figures=report(
            directory(f"{FIELD}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{field}",
            subcategory="Figures",
        ),
    log:
        f"{FIELD}/logs/draw_field.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step("field/draw_field.py", "data"),
    shell:
        COMMAND


rule report_field:
    input:
        wanted_tables(),
        **FIT,
        **field_tables(
            "origins",
            "excluded",
            "moments",
            "validation",
            "coefficients",
            "components",
            "terms",
            "trends",
        ),
        figures=f"{FIELD}/figures",
    output:
        summary=f"{FIELD}/summary.json",
        report=report(
            f"{FIELD}/report.html",
            caption="../report/study.rst",
            category="{field}",
            subcategory="Report",
        ),
    log:
        f"{FIELD}/logs/report_field.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("field/report_field.py", field_keys.FieldStudy, seeded=True),
    shell:
        COMMAND
